"""The shipped models beside today's tools, on the same pairs.

    python benchmarks/peers.py [--contrasts FILE] [--sts2017] [SYSTEM ...]

The peers run through sentence-transformers (`pip install '.[benchmarks]'`). A contrast file is
tab-separated, with the columns kind, anchor, paraphrase and contrast. A row is won when the anchor
scores higher with its paraphrase than with its contrast.
"""

import argparse
import csv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from quick_peers import INT8_MINILM, WORDLLAMA, cosines, int8_minilm, wordllama
from runs import print_table

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import gold_scores
from treesim.metrics.summary import summarise
from treesim.resources.model_folder import SHIPPED

ENGLISH = (
    "fast",
    "best",
    "sentence-transformers/all-MiniLM-L6-v2",
    INT8_MINILM,
    "sentence-transformers/all-mpnet-base-v2",
    "cross-encoder/stsb-distilroberta-base",
    WORDLLAMA,
)
MULTILINGUAL = ("multilingual", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")

System = Callable[..., np.ndarray]


def load_system(name: str, device: str = "cpu") -> System:
    """A function from pairs to scores. A peer's are multiplied by 5."""
    if name in SHIPPED or Path(name).is_dir():
        return treesim.load(name, device=device).score
    if name == INT8_MINILM:
        return partial(cosines, int8_minilm())
    if name == WORDLLAMA:
        return wordllama()
    from sentence_transformers import CrossEncoder, SentenceTransformer

    if name.startswith("cross-encoder/"):
        judge = CrossEncoder(name, device=device)
        return lambda pairs: 5 * judge.predict(list(pairs))
    encoder = SentenceTransformer(name, device=device)

    def encoded(pairs: Sequence[tuple[str, str]], batch_size: int = 32) -> np.ndarray:
        vectors = encoder.encode(
            [text for pair in pairs for text in pair],
            batch_size=batch_size,
            normalize_embeddings=True,
        )
        return 5 * (vectors[::2] * vectors[1::2]).sum(axis=1)

    return encoded


def contrasts_won(system: System, table: pd.DataFrame) -> pd.Series:
    alike, unlike = (
        system(list(zip(table.anchor, table[other], strict=True)))
        for other in ("paraphrase", "contrast")
    )
    return pd.Series(alike > unlike).groupby(table.kind).sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("systems", nargs="*", help="shipped names, model folders or peers")
    parser.add_argument("--contrasts", type=Path)
    parser.add_argument("--sts2017", action="store_true", help="compare across languages")
    arguments = parser.parse_args()
    data = load_benchmark("sts2017" if arguments.sts2017 else "sts2016")
    subsets = [pair.subset for pair in data.test]
    table = arguments.contrasts and pd.read_csv(
        arguments.contrasts, sep="\t", quoting=csv.QUOTE_NONE
    )
    rows, contrasts = [], []
    for name in arguments.systems or (MULTILINGUAL if arguments.sts2017 else ENGLISH):
        system = load_system(name)
        scores = system([(pair.first, pair.second) for pair in data.test])
        figures = summarise(scores, gold_scores(data.test), subsets, data.aggregation)
        by_subset = [row["pearson"] for row in figures["subsets"].values()]
        rows.append([name, *by_subset, figures["pearson"], figures["mae"]])
        if table is not None:
            won = contrasts_won(system, table)
            contrasts.append([name, *won, won.sum()])
    print_table(f"Pearson on {data.name}", ["System", *dict.fromkeys(subsets), "All", "MAE"], rows)
    if table is not None:
        print_table(f"Contrasts won, of {len(table)}", ["System", *won.index, "All"], contrasts)


if __name__ == "__main__":
    main()
