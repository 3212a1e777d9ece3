"""Time the Tree-LSTM's engines against plain recursion: batching, forward and backward.

    python benchmarks/treelstm_speed.py [--trees sick.npz] [--device cuda]

docs/treelstm.md shows how to write sick.npz.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import torch
from torch import Tensor

from treesim.errors import ConfigError
from treesim.treelstm.batch import make_batch
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import ENGINES, Settings
from treesim.treelstm.trees import Tree, TreePairs

LOW, HIGH = 1.0, 5.0
Loss = Callable[[list[int]], Tensor]


def stored_pairs(path: Path) -> TreePairs:
    with np.load(path) as arrays:
        ends = arrays["sizes"].cumsum()[:-1]
        trees = list(map(Tree, np.split(arrays["words"], ends), np.split(arrays["heads"], ends)))
        return TreePairs(trees[0::2], trees[1::2], arrays["vectors"], arrays["gold"])


def synthetic_pairs(rng: np.random.Generator, count: int = 2000, words: int = 2300) -> TreePairs:
    """Random trees of about ten nodes, over a Zipfian vocabulary of SICK's size."""
    frequency = 1 / np.arange(1, words + 1)
    trees = [
        Tree(
            rng.choice(words, size, p=frequency / frequency.sum()),
            np.append(-1, rng.integers(np.arange(1, size))),
        )
        for size in 3 + rng.negative_binomial(7, 0.5, 2 * count)
    ]
    vectors = rng.normal(0, 0.35, (words, 300)).astype(np.float32)
    return TreePairs(trees[:count], trees[count:], vectors, rng.uniform(LOW, HIGH, count))


def engine_loss(network: SimilarityNetwork, pairs: TreePairs, indices: list[int]) -> Tensor:
    batch = make_batch(pairs, indices).send(network.classify.weight.device)
    return network.loss(network(batch), batch.gold)


def recursive_loss(network: SimilarityNetwork, pairs: TreePairs, indices: list[int]) -> Tensor:
    """One node at a time, with autograd. Only the word projection and the head are batched."""
    encoder, device = network.encoder, network.classify.weight.device

    def state(tree: Tree, projected: tuple[Tensor, ...], node: int) -> tuple[Tensor, Tensor]:
        iou, f = projected[node].split(3 * network.settings.memory)
        kept: Tensor | float = 0.0
        below = np.flatnonzero(tree.heads == node).tolist()
        if children := [state(tree, projected, child) for child in below]:
            h, c = map(torch.stack, zip(*children, strict=True))
            iou = iou + encoder.children_gates(h.sum(0))
            kept = (torch.sigmoid(f + encoder.child_forget(h)) * c).sum(0)
        i, o, u = iou.chunk(3)
        c = i.sigmoid() * u.tanh() + kept
        return o.sigmoid() * c.tanh(), c

    def root_state(tree: Tree) -> Tensor:
        projected = encoder.word_gates(torch.from_numpy(pairs.vectors[tree.words]).to(device))
        return state(tree, projected.unbind(), int(tree.heads.argmin()))[0]

    roots = [root_state(side[index]) for side in (pairs.first, pairs.second) for index in indices]
    assert pairs.gold is not None
    gold = torch.tensor(pairs.gold[indices], dtype=torch.float32, device=device)
    return network.loss(network.head(torch.stack(roots)), gold)


def pairs_per_second(network: SimilarityNetwork, loss: Loss, batches: list[list[int]]) -> float:
    start = time.perf_counter()
    for indices in batches:
        network.zero_grad()
        loss(indices).backward()
    if network.classify.weight.is_cuda:
        torch.cuda.synchronize()
    return sum(map(len, batches)) / (time.perf_counter() - start)


def contenders(
    pairs: TreePairs, device: str, trial: list[int]
) -> dict[str, tuple[SimilarityNetwork, Loss]]:
    """Each way to compute the loss that runs here, warmed up and checked to agree."""
    found: dict[str, tuple[SimilarityNetwork, Loss]] = {}
    for name in (*ENGINES, "recursive"):
        torch.manual_seed(0)
        settings = Settings(engine=name) if name in ENGINES else Settings()
        network = SimilarityNetwork(pairs.vectors.shape[1], settings, LOW, HIGH).to(device).eval()
        loss = partial(engine_loss if name in ENGINES else recursive_loss, network, pairs)
        try:
            loss(trial).backward()
        except ConfigError as error:
            print(f"Leaving out {name}: {error}")
            continue
        found[name] = network, loss
        for own, fused in zip(network.parameters(), found["fused"][0].parameters(), strict=True):
            torch.testing.assert_close(own.grad, fused.grad)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trees", type=Path, help="an .npz of parsed pairs (default: synthetic)")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--batch-size", type=int, default=25)
    parser.add_argument("--batches", type=int, default=8, help="batches in each round")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    if arguments.device.startswith("cuda") and not torch.cuda.is_available():
        parser.error("torch finds no CUDA device here. Use --device cpu.")
    if arguments.trees and not arguments.trees.is_file():
        parser.error(f"{arguments.trees} is not a file. docs/treelstm.md shows how to write it.")
    torch.set_num_threads(arguments.threads)

    rng = np.random.default_rng(0)
    pairs = stored_pairs(arguments.trees) if arguments.trees else synthetic_pairs(rng)
    print(
        f"Trees: {arguments.trees or 'synthetic'}, {np.mean(list(map(len, pairs.first))):.1f} "
        f"nodes on average. Batch {arguments.batch_size}, {arguments.device}, "
        f"{arguments.threads} thread(s), torch {torch.__version__}, "
        f"medians of {arguments.rounds} rounds."
    )
    shape = (arguments.rounds, arguments.batches, arguments.batch_size)
    rounds = rng.integers(len(pairs), size=shape).tolist()
    found = contenders(pairs, arguments.device, rounds[0][0])
    # Contenders take turns on the same batches, so a slow spell on the machine hits them all.
    speeds = [
        {name: pairs_per_second(*contender, batches) for name, contender in found.items()}
        for batches in rounds
    ]
    print(f"{'':10}{'pairs/s':>10}{'fused is faster by':>21}")
    for name in found:
        ratio = median(speed["fused"] / speed[name] for speed in speeds)
        print(f"{name:10}{median(speed[name] for speed in speeds):10.0f}{ratio:20.1f}x")


if __name__ == "__main__":
    main()
