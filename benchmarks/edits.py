"""What carries over to kinds of edit that a network never saw.

    python benchmarks/edits.py STUDENT    # a run of model=fast_student, which has seen no labels

Two networks learn from STS and from half of the kinds in `more_rewordings` each. Both are tried on
`rewordings`, whose sentences neither has seen.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from runs import print_table, run

import treesim
from treesim.data.benchmarks import rewordings
from treesim.data.benchmarks.corpora import read_rows
from treesim.data.benchmarks.rewordings import FILES

TRIED, TAUGHT = (
    read_rows(Path(rewordings.__file__).with_name(f"{name}.tsv"))[1:] for name in FILES
)
KINDS = sorted({kind for _, kind, *_ in TRIED} & {kind for _, kind, *_ in TAUGHT})


def outcomes(kinds: list[str], student: str, folder: Path) -> np.ndarray:
    """By row: whether the edit is under 4, the harmless edit is not, and the paraphrase wins."""
    texts = {text for _, kind, text, *_ in TAUGHT if kind in kinds}
    with (path := folder / "edits.csv").open("w", encoding="utf-8", newline="") as file:
        pairs = (it for it in rewordings.written_pairs("more_rewordings") if it.origin in texts)
        rows = [(it.first, it.second, it.gold) for it in pairs]
        csv.writer(file).writerows([("first", "second", "score"), *rows])
    sources = [f"data.sources.{name}=null" for name in ("judged", "short_rewordings", *FILES)]
    sources.append(f"+data.sources.edits.file='{path}'")
    settings = "model=fast_network", "data.pairs=1", "model.features.treelstm.tuning=0"
    run(folder / "run", *settings, f"model.features.treelstm.student='{student}'", *sources)
    scorer = treesim.load(folder / "run")
    reworded, kept, changed = (scorer.score([(it[2], it[n]) for it in TRIED]) for n in (3, 4, 5))
    return np.column_stack([changed < 4, kept >= 4, reworded > changed])


def main(student: str) -> None:
    with TemporaryDirectory() as folder:
        found = [outcomes(KINDS[half::2], student, Path(folder)) for half in (0, 1)]
    kinds, rows = np.array([kind for _, kind, *_ in TRIED]), []
    seen = np.where(np.isin(kinds, KINDS[::2])[:, None], *found)
    unseen = np.where(np.isin(kinds, KINDS[::2])[:, None], *found[::-1])
    for name, own in [*((kind, kinds == kind) for kind in KINDS), ("All", np.isin(kinds, KINDS))]:
        shares = np.column_stack([seen[own].mean(axis=0), unseen[own].mean(axis=0)])
        rows.append([name, own.sum(), *(f"{a:.0%} / {b:.0%}" for a, b in shares)])
    headings = ["Kind", "Rows", "Edit under 4", "Harmless edit from 4", "Paraphrase wins"]
    print_table("With the kind taught / held out", headings, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
