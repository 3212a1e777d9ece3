"""Edits of the training pairs: minimal ones that change the meaning, and harmless ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from treesim.data.pairs import SYNTHETIC, Pair
from treesim.differences.difference import DECISIVE
from treesim.differences.edits import minimal_edits
from treesim.features.analysis import Analysis
from treesim.features.differences import shared_differences
from treesim.features.family import Training
from treesim.text.parsing.parser import Parser

# In a longer sentence one edit is a detail, which the label would overstate.
MAX_TOKENS = 20


@dataclass(frozen=True)
class Edits:
    count: NonNegativeInt = 0
    label: Annotated[float, Field(ge=0, le=1)] = 0.4  # as a share of the scale
    stops: Annotated[float, Field(ge=0, le=1)] = 0.0  # the share of texts that `varied` changes

    def varied(self, pairs: Sequence[Pair], seed: int) -> Sequence[Pair]:
        """Some texts gain or lose their final full stop.

        Otherwise a stop on only one text shows that two people wrote them, and so a paraphrase.
        """
        chosen = np.random.default_rng(seed).random((len(pairs), 2)) < self.stops
        return [
            replace(pair, first=_restopped(pair.first, a), second=_restopped(pair.second, b))
            for pair, (a, b) in zip(pairs, chosen, strict=True)
        ]

    def pairs(self, training: Training, parser: Parser) -> tuple[Sequence[Pair], np.ndarray]:
        """The synthetic pairs, spread evenly over kinds of edit, each in its source's fold."""
        if not self.count:
            return [], np.empty(0, np.int64)
        data, random = training.data, np.random.default_rng(training.seed)
        gold = data.scale.low + self.label * (data.scale.high - data.scale.low)
        sentences = Analysis(data.train, parser).sentences
        by_kind: dict[str, dict[str, tuple[Pair, int]]] = {}
        for row in random.permutation(len(sentences)):
            source, sentence = data.train[row], sentences[row][0]
            for kind, text in (
                minimal_edits(sentence, random) if len(sentence) <= MAX_TOKENS else ()
            ):
                pair = replace(source, second=text, gold=gold, subset=SYNTHETIC)
                by_kind.setdefault(kind, {}).setdefault(source.first, (pair, training.folds[row]))
        turns = chain.from_iterable(zip_longest(*(each.values() for each in by_kind.values())))
        candidates = [each for each in turns if each][: 2 * self.count]
        # A rule can misfire. An edit stays only if the detector finds a conflict in it.
        analysis = Analysis([pair for pair, _ in candidates], parser)
        chosen = [
            each
            for each, found in zip(
                candidates, shared_differences(analysis, "vectors", False), strict=True
            )
            if any(difference.kind in DECISIVE for difference in found)
        ][: self.count]
        return [pair for pair, _ in chosen], np.array([fold for _, fold in chosen], np.int64)


def _restopped(text: str, chosen: bool) -> str:
    bare = text.removesuffix(".")
    if not (chosen and bare[-1:].isalnum()):
        return text
    return f"{text}." if bare == text else bare
