"""The trees that treelstm_speed.py times: SICK's, a file's or synthetic ones."""

from pathlib import Path

import numpy as np

from treesim.errors import TreesimError
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import NetworkInputs
from treesim.treelstm.trees import Tree, TreePairs

LOW, HIGH = 1.0, 5.0


def find_pairs(path: Path | None) -> tuple[str, TreePairs]:
    """The pairs, and a name for their source."""
    if path:
        return str(path), stored_pairs(path)
    try:
        return "SICK", sick_pairs()
    except (ImportError, TreesimError) as error:
        print(f"Using synthetic trees, because SICK's cannot be built here: {error}")
        return "synthetic", synthetic_pairs(np.random.default_rng(0))


def sick_pairs() -> TreePairs:
    return sick_nodes(Settings())


def sick_nodes(settings: Settings) -> NetworkInputs:
    """The training pairs, then the validation pairs, as a network with `settings` takes them."""
    from treesim.data.benchmarks.catalogue import load_benchmark
    from treesim.features.analysis import Analysis
    from treesim.features.network_inputs import InputMaker
    from treesim.text.parsing.parser import Parser

    sick = load_benchmark("sick")
    analysis = Analysis([*sick.train, *sick.val], Parser(settings.aligned, cache=True))
    return InputMaker(settings, "ppdb", entities=True).labelled(analysis)


def store_pairs(pairs: TreePairs, path: Path) -> None:
    trees = [tree for pair in zip(pairs.first, pairs.second, strict=True) for tree in pair]
    with path.open("wb") as file:
        np.savez(
            file,
            sizes=list(map(len, trees)),
            words=np.concatenate([tree.words for tree in trees]),
            heads=np.concatenate([tree.heads for tree in trees]),
            vectors=pairs.vectors,
            gold=np.asarray(pairs.gold),
        )


def stored_pairs(path: Path) -> TreePairs:
    with np.load(path) as arrays:
        ends = arrays["sizes"].cumsum()[:-1]
        trees = list(map(Tree, np.split(arrays["words"], ends), np.split(arrays["heads"], ends)))
        return TreePairs(trees[0::2], trees[1::2], arrays["vectors"], arrays["gold"])


def synthetic_pairs(rng: np.random.Generator, count: int = 5000, words: int = 2300) -> TreePairs:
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
