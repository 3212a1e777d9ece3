"""The data set `points`, for a judge of points: evidence, one fact, and whether it is stated."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treesim.data.benchmarks import answers, facts
from treesim.data.benchmarks.checking import closest_reference
from treesim.data.benchmarks.corpora import year_pairs
from treesim.data.benchmarks.jobs import JOBS, sample_pairs
from treesim.data.benchmarks.paragraphs import Rewording
from treesim.data.benchmarks.paraphrases import paws_pairs
from treesim.data.benchmarks.parts import Part, in_part
from treesim.data.benchmarks.translations import post_edit_pairs
from treesim.data.overlap import remove_overlap
from treesim.data.pairs import UNIT_SCALE, Answer, Dataset, Pair, Source
from treesim.differences.edits import minimal_edits
from treesim.grading.evidence import Statements
from treesim.grading.points import Claim, claims_of
from treesim.text.parsing.parser import Parser

# STS labels from which one text states the other, and up to which it does not.
_SAME, _OTHER = 4.2, 2.6
_LEARNED = ("headlines", "SMTeuroparl", "OnWN", "tweet-news", "deft-forum")
# These make the validation paragraphs, and no judge learns from them.
_HELD_OUT = ("SMTnews", "deft-news", "belief")
# These count double, since they are most like what users check.
_LIKE_USE = ("realsumm", "pupils", "replies", "sentences")
_DAMAGE = ("negation", "number", "entity", "antonym", "roles", "direction")


def load_points(rows: int = 400, part: Part = "all") -> Dataset:
    """`rows` sets how many pairs each source gives."""

    def some(pairs: Sequence[Pair], share: float = 1) -> list[Pair]:
        return sample_pairs(in_part(pairs, part), int(share * rows), "yes_no")

    edited = [it for it in post_edit_pairs() if (it.gold or 0) >= _SAME]
    sources: dict[str, Sequence[Pair]] = {
        "realsumm": list(map(with_evidence, some(facts.summary_facts("train"), 4))),
        **{name: some(facts.entailment_pairs(name)) for name in facts.ENTAILMENT_FILES},
        "wikipedia": some(facts.wikipedia_pairs(), 0.5),
        "cannot": some(facts.refutations(), 0.7),
        "sts": _paraphrases(in_part(_sts(_LEARNED), part), 2 * rows),
        "post_edits": _paraphrases(in_part(edited, part), rows * 3 // 4),
        "scientsbank": list(map(with_evidence, some(_pupils("scientsbank"), 2))),
        "beetle": list(map(with_evidence, some(_pupils("beetle"), 0.75))),
        "paws": [
            Answer.of(replace(it, gold=float(bool(it.gold)))) for it in some(paws_pairs("train"))
        ],
        **{name: _labelled_points(name, part) for name in ("pupils", "replies", "sentences")},
    }
    train = [
        replace(pair, subset=name, domain=name) for name, pairs in sources.items() for pair in pairs
    ]
    test = sample_pairs(facts.summary_facts("test"), 400, "yes_no")
    test = [replace(with_evidence(pair), subset="realsumm") for pair in test]
    banned = [*test, *(pair for job in JOBS.values() for pair in job.test())]
    kinds = {name: Source("yes_no", 1.0 + (name in _LIKE_USE)) for name in sources}
    return Dataset("points", UNIT_SCALE, remove_overlap(train, banned), (), test, sources=kinds)


def validation_rewordings() -> list[Rewording]:
    """As DEMETR's, from sources that no judge learns from."""
    same = [it for it in _sts(_HELD_OUT) if (it.gold or 0) >= _SAME]
    return _rewordings([it for it in same if len(it.first.split()) <= 25])


def _sts(domains: Sequence[str]) -> list[Pair]:
    pairs = [pair for year in range(2012, 2016) for pair in year_pairs(year)]
    # SMTeuroparl's file repeats two pairs of MSRpar, whose terms forbid commercial use.
    barred = [*year_pairs(2016), *(pair for pair in pairs if pair.domain == "MSRpar")]
    return remove_overlap([pair for pair in pairs if pair.domain in domains], barred)


def _paraphrases(pairs: Sequence[Pair], count: int) -> list[Answer]:
    """`count` that state their point, and as many that are damaged or say something else."""
    pairs = random.Random(0).sample(pairs, len(pairs))
    same = [it for it in pairs if (it.gold or 0) >= _SAME][:count]
    other = [it for it in pairs if (it.gold or 0) <= _OTHER][: count // 3]
    damaged = random.Random(0).sample(found := _rewordings(same), len(found))
    return [
        *(Answer(it.second, it.first, 1.0) for it in same),
        *(Answer(it.second, it.first, 0.0, contradicts=False) for it in other),
        *(
            Answer(it.damaged, it.sentence, 0.0, contradicts=True)
            for it in damaged[: len(same) - len(other)]
        ),
    ]


def _rewordings(pairs: Sequence[Pair]) -> list[Rewording]:
    chance = np.random.default_rng(0)
    parses = Parser(False, False, 0, "small").parse([_sentence(it.second) for it in pairs])
    return [
        Rewording(_sentence(pair.first), parse.text, damaged, kind)
        for pair, parse in zip(pairs, parses, strict=True)
        for kind, damaged in minimal_edits(parse, chance)
        if kind in _DAMAGE
    ]


def _sentence(text: str) -> str:
    text = re.sub(r" (?=[,.?!]( |$))", "", text.strip())
    return text[:1].upper() + text[1:] + "." * (text[-1] not in '.?!"')


def _pupils(name: str) -> list[Answer]:
    """A correct answer states every point. Of a wrong one, only a lone point's state is known."""
    found = []
    for answer in answers.student_answers(name, "train", closest_reference):
        claims = [it for it in claims_of(answer.second, answer.question) if it.clause]
        if answer.gold or len(claims_of(answer.second, answer.question)) == 1:
            found += [replace(answer, second=claim.text) for claim in claims]
    return found


def _labelled_points(subset: str, part: Part) -> list[Answer]:
    return [
        with_evidence(
            replace(answer, second=text, gold=float(state == "s"), contradicts=state == "c")
        )
        for answer, points in facts.model_labelled(subset, "train")
        if in_part([answer], part)
        for text, state in points
    ]


def with_evidence(pair: Pair) -> Answer:
    answer = Answer.of(pair)
    evidence = Statements(answer.first).evidence(Claim(answer.second, (0, 0)))
    return replace(answer, first=evidence.text, question=evidence.question(answer.question))
