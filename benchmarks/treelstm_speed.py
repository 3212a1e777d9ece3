"""Time each way of running the paper's Tree-LSTM on one thread, so that each earns its place.

python benchmarks/treelstm_speed.py [--device cuda] [--rounds 5]
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median

os.environ["OMP_NUM_THREADS"] = "1"  # NumPy reads it once, on import

import torch
from runs import print_table
from treelstm_timings import OWN_CELL, Speeds, draw, epoch_speed, in_turns, rate
from treelstm_trees import HIGH, LOW, made_up_trees, sick_pairs

from treesim.errors import TreesimError
from treesim.training.network.export import checked_probe
from treesim.treelstm.encoder import Accelerator, accelerator_for
from treesim.treelstm.engines import fused
from treesim.treelstm.forest import training_order
from treesim.treelstm.kinds import build_network
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork
from treesim.treelstm.trees import TreePairs

STOCK, DGL = Settings(), Settings(engine="dgl")
OWN = Settings(cell=OWN_CELL)


def steps(
    pairs: TreePairs, device: torch.device, settings: Settings, accelerator: Accelerator | None
) -> Callable[[], float]:
    """Pairs a second through batching, forward and backward."""
    network = build_network(pairs.vectors.shape[1], settings, LOW, HIGH).to(device)
    network.encoder.accelerator = accelerator

    def step(rows: list[int]) -> None:
        network.zero_grad()
        network.batch_loss(network.make_batch(pairs, rows, training_order()).to(device)).backward()

    return lambda: settings.batch_size * rate(step, draw(pairs, 20, settings.batch_size), device)


def scorers(pairs: TreePairs) -> dict[str, Callable[[], float]]:
    network = build_network(pairs.vectors.shape[1], STOCK, LOW, HIGH)
    in_numpy, some = TrainedNetwork.of(network), pairs.select(range(256))
    in_torch = replace(in_numpy, probe=checked_probe(network, pairs))
    return {
        "NumPy": lambda: len(some) * rate(in_numpy.predict, [some]),
        "torch": lambda: len(some) * rate(in_torch.predict, [some]),
    }


def report(title: str, speeds: Speeds) -> None:
    """Ratios are to the last contender, within a round."""
    *_, (last, base) = speeds.items()
    rows = []
    for name, own in speeds.items():
        ratio = median(a / b for a, b in zip(own, base, strict=True))
        rows.append([name, f"{median(own):,.0f}", f"{ratio:.2f}×"])
    print_table(title, ["", "Pairs a second", f"Over {last}"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")
    parser.add_argument("--rounds", type=int, default=5)
    arguments, gpus = parser.parse_args(), torch.cuda.device_count()
    devices = ["cpu", *["cuda"][:gpus], *(f"cuda:{index}" for index in range(gpus))]
    if arguments.device not in devices:
        parser.error(f"torch finds no {arguments.device} here. Use {' or '.join(devices)}.")
    device, rounds = torch.device(arguments.device), max(1, arguments.rounds)
    try:
        pairs = sick_pairs()
    except TreesimError as error:
        print(f"Using made-up trees, because SICK's cannot be built here: {error}")
        pairs = made_up_trees(5000)

    ways = {"fused": (STOCK, fused.states), "an own cell": (OWN, None)}
    if (quickest := accelerator_for(torch.zeros(1, device=device))) is not fused.states:
        ways = {"compiled": (STOCK, quickest)} | ways
    whole = {"the stock cell": STOCK, "an own cell": OWN}
    if training_order() and device.type == "cpu":
        ways["DGL's messages"], whole["DGL's messages"] = (DGL, None), DGL
    timers = {name: steps(pairs, device, *way) for name, way in ways.items()}
    report("Batching, forward and backward", in_turns(timers, 2 * rounds))
    some = pairs.select(range(2000))
    timers = {name: partial(epoch_speed, some, each, device) for name, each in whole.items()}
    report("Whole Lightning epochs", in_turns(timers, rounds))
    report("Scoring parsed pairs", in_turns(scorers(pairs), 2 * rounds))


if __name__ == "__main__":
    main()
