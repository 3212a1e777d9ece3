"""The data set `answers`, for a checker: students' and LLMs' answers, with their questions."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from treesim.data.benchmarks import answers, facts
from treesim.data.benchmarks.jobs import sample_pairs, sample_size
from treesim.data.benchmarks.parts import Part, in_part
from treesim.data.overlap import without_test_pairs
from treesim.data.pairs import UNIT_SCALE, Answer, Dataset, Pair, Source

# Training rows of each source. They are half correct, though four in five TriviaQA answers are.
BEETLE_ROWS, TRIVIA_ROWS = 1500, 1400
# So that a checker also learns to do without.
UNASKED_SHARE = 0.1
MODEL_LABELLED = ("pupils", "sentences")


def load_answers(
    quick: bool = False, rows: int | None = None, part: Part = "all", model_labelled: bool = False
) -> Dataset:
    """`quick` and `rows` choose each job's test rows, as they do for that job alone."""
    count = sample_size(quick, rows)
    beetle = answers.student_answers("beetle", "train", closest_reference)
    training: dict[str, Sequence[Pair]] = {
        "scientsbank": answers.student_answers("scientsbank", "train"),
        "beetle": sample_pairs(beetle, BEETLE_ROWS, "yes_no"),
        # The first alias, which the job uses, is often a poor reference. A user's seldom is.
        "triviaqa": _trivia(answers.first_reference, 0),
        "triviaqa_aliases": _trivia(closest_reference, 1),
    }
    if model_labelled:
        training |= {name: model_labelled_answers(name) for name in MODEL_LABELLED}
    tests = {
        "scientsbank": answers.student_answers("scientsbank", "test"),
        "triviaqa": answers.trivia_answers("test"),
    }
    chance = random.Random(0)
    train = [
        _named(pair, name, asked=chance.random() >= UNASKED_SHARE)
        for name, pairs in training.items()
        for pair in in_part(pairs, part)
    ]
    test = [_named(pair, name) for name, pairs in tests.items() for pair in pairs]
    sources = dict.fromkeys(training, Source("yes_no"))
    data = without_test_pairs(
        Dataset("answers", UNIT_SCALE, train, (), test, "mean", sources=sources)
    )
    by_job = ([pair for pair in test if pair.subset == name] for name in tests)
    chosen = [pair for pairs in by_job for pair in sample_pairs(pairs, count or 0, "yes_no")]
    return replace(data, test=chosen) if count else data


def model_labelled_answers(subset: str) -> list[Answer]:
    """Many are right in other words, or wrong in the reference's, which people's seldom are."""
    return [
        replace(
            answer, gold=float(answer.gold == 1), contradicts=any(it == "c" for _, it in points)
        )
        for answer, points in facts.model_labelled(subset, "train")
    ]


def held_out_answers() -> list[Answer]:
    """Answers that no checker learns from and no job tests on, for measuring the rules."""
    found = {
        "scientsbank": answers.student_answers("scientsbank", "held_out"),
        "beetle": answers.student_answers("beetle", "held_out", closest_reference),
        "triviaqa": answers.trivia_answers("test", ["newbing"], closest_reference),
    }
    return [_named(pair, name) for name, pairs in found.items() for pair in pairs]


def _named(pair: Pair, subset: str, asked: bool = True) -> Answer:
    assert isinstance(pair, Answer)
    return replace(pair, subset=subset, origin=pair.question, question=pair.question * asked)


def closest_reference(answer: str, references: Sequence[str]) -> str:
    """The one that would count, if a user gave them all."""
    return max(
        references,
        key=lambda it: (fuzz.token_set_ratio(it, answer, processor=str.lower), len(it)),
    )


def _trivia(choose: answers.Choose, half: int) -> list[Pair]:
    found = answers.trivia_answers("train", (*answers.TRIVIA_SYSTEMS, "newbing"), choose)
    own = [it for it in found if zlib.crc32(it.question.encode()) % 2 == half]
    return sample_pairs(own, TRIVIA_ROWS, "yes_no")
