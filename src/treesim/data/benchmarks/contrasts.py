"""Pairs that surely say the same or surely do not, by source, for measuring the conflict rules."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence

from treesim.data.benchmarks import facts, paraphrases, rewordings, translations
from treesim.data.benchmarks.corpora import year_pairs
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.benchmarks.sts2017 import load_sts2017
from treesim.data.overlap import pair_key, remove_overlap
from treesim.data.pairs import Pair
from treesim.resources.download import fetch

# The STS label from which a conflict counts as false. Raters give 4 to many a changed number.
SAME = 4.4


def english_contrasts() -> list[Pair]:
    """`gold` is 1 for the same meaning, and `subset` is the source. No test pair is among them."""
    sts = [pair for year in range(2012, 2016) for pair in year_pairs(year)]
    barred = [*year_pairs(2016), *(pair for pair in sts if pair.domain in ("MSRpar", "MSRvid"))]
    marked = (it for split in ("train", "val") for it in facts.model_labelled("sentences", split))
    entailed = [each for name in facts.PROTOCOL_NAMES for each in facts.entailment_pairs(name)]
    pairs = [
        *(Pair(it.first, it.second, 1.0, it.domain) for it in sts if (it.gold or 0) >= SAME),
        *_labelled("sentences", (each.answer for each in marked)),
        *_labelled("paws", _some(paraphrases.paws_pairs("train"), 1600)),
        *_labelled("entailment", _restated(entailed)),
        *_labelled("counterfactual", _restated(facts.entailment_pairs("counterfactual"))),
        *_labelled("cannot", _some(facts.refutations(), 300)),
        *_labelled("semantoneg", _some(list(_negated_opposites()), 600)),
        *(
            Pair(it.first, it.second, float((it.gold or 0) >= SAME), it.domain)
            for it in rewordings.written_pairs()
        ),
    ]
    return _distinct(pairs, barred)


def foreign_contrasts() -> list[Pair]:
    """The same, in other languages and across two. Some of them forbid commercial use."""
    data = load_sts2017(["1", "2", "3", "4a", "6"])
    same = [it for it in data.train if (it.gold or 0) >= SAME]
    same += [it for it in translations.mlqe_pairs("train") if (it.gold or 0) >= SAME]
    same = [it.mirrored() if it.languages[0] == "en" else it for it in same]  # to be edited
    pairs = [Pair(*it.typed, 1.0, "-".join(it.languages), "", it.languages) for it in same]
    return _distinct(_some(pairs, 2500), load_sts2017().test)


def _labelled(source: str, pairs: Iterable[Pair]) -> list[Pair]:
    return [Pair(each.first, each.second, float(bool(each.gold)), source) for each in pairs]


def _some(pairs: Sequence[Pair], count: int) -> list[Pair]:
    return random.Random(0).sample(pairs, min(count, len(pairs)))


def _distinct(pairs: Sequence[Pair], barred: Sequence[Pair]) -> list[Pair]:
    tested = [*barred, *(pair for job in JOBS.values() for pair in job.test())]
    return list({pair_key(pair): pair for pair in remove_overlap(pairs, tested)}.values())


def _restated(pairs: Sequence[facts.Answer]) -> list[Pair]:
    """Short pairs of like length. "After 1856" follows from "in 1859", so digits rule one out."""
    alike = list(filter(rewordings.of_like_length, pairs))
    same = [it for it in alike if it.gold and not any(map(str.isdigit, it.first + it.second))]
    return [*same, *_some([each for each in alike if each.contradicts], 400)]


def _negated_opposites() -> Iterator[Pair]:
    lines = fetch("Helsinki-NLP/SemAntoNeg/SemAntoNeg_v1.0.json").read_text("utf-8").splitlines()
    for row in map(json.loads, lines):
        for number, text in enumerate(row["sentences"]):
            yield Pair(row["input"], text, float(number == row["label"]))
