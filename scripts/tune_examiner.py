"""Tune the NLI model of `best`'s checker: python scripts/tune_examiner.py ADAPTER_FILE [DEVICE]

It learns to judge points and whole answers, from the pairs that the two judges do not learn from.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from treesim.checking.judge import read_for
from treesim.data.benchmarks import entailments, facts
from treesim.data.benchmarks.checking import MODEL_LABELLED, load_answers, model_labelled_answers
from treesim.data.benchmarks.parts import in_part
from treesim.data.pairs import Answer
from treesim.encoders.hub import find_pretrained
from treesim.encoders.tuning import Example, Tuning, tuned
from treesim.features.examiner import premises
from treesim.runtime.progress import track
from treesim.training.points import load_points, with_evidence
from treesim.training.recipes.variants import variants

MODEL = "cross-encoder/nli-deberta-v3-base"
ROWS, REWORDINGS, VARIANTS = 150, 1600, 500
MOST_PAIRS = 2700  # of one source
MOST_WORDS = 130  # in a pair; the few longer ones would cost the most time


def reworded() -> list[Answer]:
    own = [it for it in entailments.load_entailments().train if it.subset == "rewordings"]
    opposed = {entailments.CONTRADICTED: True, entailments.MISSING: False}
    return [
        Answer(
            *it.typed,
            float(it.gold == entailments.STATED),
            it.subset,
            contradicts=opposed.get(it.gold or 0),
        )
        for it in random.Random(0).sample(own, REWORDINGS)
    ]


def summary_facts() -> list[Answer]:
    """Summaries often share their evidence for a fact, which then gets their mean label."""
    labels = defaultdict(list)
    for pair in map(with_evidence, in_part(facts.summary_facts("train"), "tuning")):
        labels[replace(pair, gold=None, subset="realsumm")].append(pair.gold or 0)
    return [replace(pair, gold=mean(own)) for pair, own in labels.items()]


def whole_answers() -> list[Answer]:
    marked = list(map(Answer.of, load_answers(part="tuning").train))
    made, _ = variants(marked, np.zeros(len(marked)), VARIANTS, 0)
    written = [it for name in MODEL_LABELLED for it in model_labelled_answers(name)]
    return marked + made + in_part(written, "tuning")


def examples(pairs: Sequence[Answer], whole: bool) -> list[Example]:
    sources = defaultdict(list)
    for pair in random.Random(0).sample(pairs, len(pairs)):
        sources[pair.subset].append(pair)
    kept = [it for own in sources.values() for it in own[:MOST_PAIRS]]
    print("Whole answers:" if whole else "Points:", dict(Counter(it.subset for it in kept)))
    read = [read_for(it, "small", whole) for it in track(kept, "Reading")]
    found = [
        Example(premise.replace("\n", " ").strip(), claim, it.gold or 0, it.contradicts)
        for it in read
        # What a rule settles never comes before the model.
        if not (it.marking.ruling and it.marking.ruling.firm)
        for premise, claim in premises(it, whole, tuned=True)
    ]
    return [it for it in found if len(f"{it.premise} {it.hypothesis}".split()) <= MOST_WORDS]


def main(path: str, device: str = "cpu") -> None:
    points = [Answer.of(it) for it in load_points(ROWS, "tuning").train if it.subset != "realsumm"]
    edits = reworded()
    found = examples(points + summary_facts() + edits[400:], whole=False)
    found += examples(whole_answers() + edits[:400], whole=True)
    print(f"{len(found):,} pairs")
    tuned(find_pretrained(MODEL, None).folder, found, Tuning(), device, seed=0).write(Path(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
