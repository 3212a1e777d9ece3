"""Learn how a shipped judge's points become verdicts and marks: python scripts/fit_leniency.py best

Only validation data is used. The figures are printed, and the result is saved in NAME-points.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treesim.checking.checker import Checker
from treesim.checking.credit import CREDITS, marks_by_credit
from treesim.checking.inputs import Case
from treesim.checking.leniency import Leniency
from treesim.data.benchmarks.answers import saf_answers
from treesim.data.benchmarks.checking import held_out_answers
from treesim.data.benchmarks.facts import model_labelled, summary_shares
from treesim.data.benchmarks.jobs import sample_pairs
from treesim.data.benchmarks.paragraphs import Rewording, paragraphs
from treesim.data.pairs import Answer, gold_scores
from treesim.metrics.measures import pearson
from treesim.resources.model_folder import find_model
from treesim.tasks.models import load_checker
from treesim.training.points import validation_rewordings

# A wrong answer that passes costs this many right ones that fail.
CAUTION = 2.0
# Of the model-labelled pupils' answers that contradict a point or state none. Many of them have the
# reference's words.
MOST_PASSING = 0.15
LONG, GRADED = (
    ("paragraphs", "written paragraphs", "replies"),
    ("shares", "saf", "pupils", "replies"),
)
# People's own verdicts count as much as all the made-up ones together.
BRIEF = {"scientsbank": 3.0, "pupils": 1.0, "two sentences": 1.0, "one sentence": 1.0}
BARS = {
    "risk": [1.0, *(it / 40 for it in range(24, 5, -1))],
    "least": [it / 2 for it in range(-9, 5)],
    "spare": [it / 2 for it in range(5)],
}


def validation_sets() -> dict[str, Sequence[Answer]]:
    rewordings = validation_rewordings()
    sentences = [it.answer for it in model_labelled("sentences", "val")]
    written = [
        Rewording(good.second, good.first, damaged.first, "")
        for good, damaged in zip(sentences[::4], sentences[2::4], strict=True)
    ]
    pupils = [it for it in held_out_answers() if it.subset == "scientsbank"]
    return {
        "paragraphs": paragraphs(rewordings, 160),
        "written paragraphs": paragraphs(written, 160),
        "two sentences": paragraphs(written, 80, 2),
        "one sentence": sentences,
        "scientsbank": list(map(Answer.of, sample_pairs(pupils, 500, "yes_no"))),
        "shares": random.Random(0).sample(summary_shares("val"), 120),
        "saf": random.Random(0).sample(saf_answers("unseen_questions"), 150),
        **{
            name: [it.answer for it in model_labelled(name, "val")]
            for name in ("pupils", "replies")
        },
    }


def main(name: str) -> None:
    checker, sets = load_checker(name), validation_sets()
    lender = checker.points_from
    assert isinstance(lender, Checker)
    checker.model.cache_parses = lender.model.cache_parses = True
    compared = {
        key: list(checker.compare([Case(it.first, (it.second,), it.question) for it in rows]))
        for key, rows in sets.items()
    }
    right = {key: gold_scores(rows) == 1 for key, rows in sets.items()}

    def passes(key: str) -> np.ndarray:
        chances = [checker.probability(it, checker.points(it))[0] for (it,) in compared[key]]
        return np.array(chances) >= checker.limits.threshold

    def cost(shift: float) -> float:
        lender.leniency = Leniency(shift)
        found = ((passes(key), right[key]) for key in LONG)
        return sum(CAUTION * it[~own].mean() + (~it[own]).mean() for it, own in found)

    shifts = np.arange(-1.5, 1.6, 0.1).round(1)
    # Neighbours are averaged, so that a few answers near the line do not move it.
    costs = np.convolve(list(map(cost, shifts.tolist())), np.ones(5) / 5, "valid")
    shift = float(shifts[2 + costs.argmin()])

    states = [[state for _, state in it.points] for it in model_labelled("pupils", "val")]
    faulty = np.array(["c" in own or "s" not in own for own in states])

    def merit(leniency: Leniency) -> float:
        lender.leniency = leniency
        found = [(passes(key), right[key]) for key in BRIEF]
        hits = [it[own].mean() - it[~own].mean() for it, own in found]
        excess = passes("pupils")[faulty].mean() - MOST_PASSING
        return np.average(hits, weights=list(BRIEF.values())) - 10 * max(excess, 0)

    # One at a time, since each hardly bears on the others.
    chosen = Leniency(shift)
    for bar, choices in BARS.items():
        chosen = max((replace(chosen, **{bar: it}) for it in choices), key=merit)
    lender.leniency = chosen

    verdicts = {key: list(map(checker.decide, compared[key])) for key in GRADED}
    marks = {key: marks_by_credit(checker.current_credit, verdicts[key]) for key in GRADED}
    fits = sum(np.corrcoef(gold_scores(sets[key]), marks[key])[0, 1:] for key in GRADED)
    # A point that is plainly missing earns nothing, and one that is plainly stated everything.
    plain = [-it.none <= it.full <= 1.5 for it in CREDITS]
    lender.credit = CREDITS[best := int(np.where(plain, fits, -np.inf).argmax())]
    print(lender.leniency, lender.credit)
    for key in (*LONG, *BRIEF):
        found = passes(key)
        hits, passed = np.mean(found == right[key]), found[~right[key]].mean()
        print(f"{key}: {hits:.1%} right, and {passed:.1%} of the wrong answers pass")
    for key in GRADED:
        print(f"{key}: Pearson of the mark {pearson(marks[key][best], gold_scores(sets[key])):.3f}")
    lender.save(find_model(f"{name}-points"))


if __name__ == "__main__":
    main(*sys.argv[1:])
