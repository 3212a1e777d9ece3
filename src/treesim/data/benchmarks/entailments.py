"""The data set `entailments`, for a directed Tree-LSTM: evidence, a point, and its state."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from treesim.data.benchmarks import facts
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.benchmarks.paraphrases import paws_pairs
from treesim.data.benchmarks.rewordings import FILES, written_pairs
from treesim.data.overlap import remove_overlap
from treesim.data.pairs import UNIT_SCALE, Answer, Dataset, Pair

CONTRADICTED, MISSING, STATED = 0.0, 0.5, 1.0
# Halfway between two states, a label stands for either.
UNSTATED = 0.25
# In both texts of a pair. Longer ones cost the most time.
MOST_WORDS = 42
_SAME = 4
_VALIDATION = 800
# Of the rewordings, the share whose evidence says something else too.
_CROWDED = 0.35


def load_entailments() -> Dataset:
    """Wikipedia's pairs are for validation, as they have other authors and other texts."""
    labelled = {name: facts.entailment_pairs(name) for name in facts.ENTAILMENT_FILES}
    labelled |= {"cannot": facts.refutations(), "wikipedia": facts.wikipedia_pairs()}
    sources = {name: list(map(_with_state, pairs)) for name, pairs in labelled.items()}
    sources["rewordings"] = list(_among_others(list(_reworded())))
    sources["paws"] = [
        replace(it, gold=STATED if it.gold else UNSTATED) for it in paws_pairs("train")
    ]
    pairs = [
        replace(pair, subset=name, domain=name)
        for name, own in sources.items()
        for pair in own
        if name == "rewordings" or sum(len(it.split()) for it in pair.typed) <= MOST_WORDS
    ]
    pairs = remove_overlap(pairs, [pair for job in JOBS.values() for pair in job.test()])
    train, val = ([it for it in pairs if (it.subset == "wikipedia") == held] for held in (0, 1))
    return Dataset("entailments", UNIT_SCALE, train, val[:_VALIDATION])


def _with_state(pair: Answer) -> Pair:
    return Pair(*pair.typed, STATED if pair.gold else CONTRADICTED if pair.contradicts else MISSING)


def _reworded() -> Iterator[Pair]:
    """Either text may be the point, and a text misses the point of another on its subject."""
    chance, earlier = random.Random(0), ""
    written = (pair for name in FILES for pair in written_pairs(name))
    for text, own in groupby(written, lambda it: it.origin):
        for pair in own:
            evidence, point = chance.sample(pair.typed, 2)
            if (pair.gold or 0) >= _SAME:
                yield Pair(evidence, point, STATED)
            elif _words(point) < _words(evidence) or _words(evidence) < _words(point):
                # With words added, a text may still state the shorter one.
                shorter, longer = sorted(pair.typed, key=len)
                yield Pair(shorter, longer, UNSTATED)
            else:
                yield Pair(evidence, point, CONTRADICTED)
        if earlier and chance.random() < 1 / 3:
            yield Pair(earlier, text, MISSING)
        earlier = text


def _among_others(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Real evidence has further statements, which contradict nothing. These share its subject."""
    chance = random.Random(0)
    for at, pair in enumerate(pairs):
        if chance.random() < _CROWDED:
            one, other = chance.sample([pair.first, pairs[at - chance.randint(10, 40)].first], 2)
            joined = one.endswith(".") and chance.random() < 0.5
            text = f"{one[:-1]}, and {other[0].lower()}{other[1:]}" if joined else f"{one} {other}"
            yield replace(pair, first=text)
        else:
            yield pair


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
