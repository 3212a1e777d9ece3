"""Learn which conflicts a model earns: python scripts/fit_veto.py best (or fast, multilingual)

No test pair is used. The table is for held-out sources. Train the model again afterwards.
"""

import sys
from collections.abc import Sequence

import numpy as np

from treesim.data.benchmarks.contrasts import english_contrasts, foreign_contrasts
from treesim.differences.veto import SHIPPED
from treesim.features.conflicts import Conflicts
from treesim.features.witness import Witness
from treesim.runtime.console import clean_exit
from treesim.training.vetoes import Proposal, fit_veto, labelled_proposals

JUDGES = {
    "best": "cross-encoder/nli-deberta-v3-base",
    "multilingual": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
}
PER_CASE = {"best": 70, "fast": 250, "multilingual": 40}
# With no judge, few cases are ever 95% right, and a threshold for each would rule most of them out.
ONE_THRESHOLD = {"fast": 0.75}


def print_precision(proposals: Sequence[Proposal], earned: np.ndarray) -> None:
    cases, right = (np.array([getattr(it, key) for it in proposals]) for key in ("case", "right"))
    print("| Kind | Proposed | Right | Earned | Right |\n|---|---|---|---|---|")
    groups = {str(case): cases == case for case in np.unique(cases)} | {"All": cases != ""}
    for case, rows in groups.items():
        counts = [(it.sum(), right[it]) for it in (rows, rows & earned)]
        cells = (f"{count:,} | {f'{own.mean():.0%}' if count else ''}" for count, own in counts)
        print(f"| {case} | {' | '.join(cells)} |")


def main(name: str) -> None:
    witness, parses = Witness(JUDGES[name]) if name in JUDGES else None, name != "multilingual"
    pairs = english_contrasts() + ([] if parses else foreign_contrasts())
    rules = Conflicts("vectors", False, parses)
    proposals = labelled_proposals(pairs, rules, witness, PER_CASE[name])
    judge = witness and {key: getattr(witness, key) for key in ("model", "revision", "layer")}
    veto, earned = fit_veto(proposals, judge, ONE_THRESHOLD.get(name))
    veto.save(SHIPPED / f"{name}.json")
    print_precision(proposals, earned)


if __name__ == "__main__":
    with clean_exit():
        main(*sys.argv[1:])
