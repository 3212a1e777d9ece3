"""Rows of texts that can be searched by meaning and by spelling."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from treesim.scoring.scorer import Scorer
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.search.shortlist.meaning import VectorSearch
from treesim.tasks.search.shortlist.spelling import SpellingSearch
from treesim.tasks.search.shortlist.vectors import encoder_for, half_vectors
from treesim.tasks.search.texts import compared
from treesim.text.parsing.sentence import normalise


class Collection:
    """A row has one text, or in a memory one for each region. Each distinct text has a number.

    Unless the texts count `whole`, those that differ only in a mail's furniture are one.
    """

    def __init__(self, scorer: Scorer, whole: bool) -> None:
        self.scorer, self.whole = scorer, whole
        self.rows: list[Sequence[str]] = []
        self.texts: list[str] = []
        self.numbers: dict[str, int] = {}
        self.holders: list[list[int]] = []  # the rows of each text
        self.meaning, self.spelling = VectorSearch(), SpellingSearch()

    @cached_property
    def encoder(self) -> Scorer:
        return encoder_for(self.scorer)

    def key(self, text: str) -> str:
        return normalise(compared(text, self.whole))

    def unknown(self, rows: Sequence[Sequence[str]]) -> list[str]:
        texts = dict.fromkeys(self.key(text) for row in rows for text in row)
        return [text for text in texts if text and text not in self.numbers]

    def add(self, rows: Sequence[Sequence[str]], journal: Journal = NO_JOURNAL) -> None:
        """The slow step comes first, so an interruption there leaves the collection as it was."""
        if new := self.unknown(rows):
            self.meaning.add(half_vectors(self.encoder, new, journal))
        self.enter(rows)

    def enter(self, rows: Sequence[Sequence[str]]) -> None:
        """Take in rows whose vectors are there already, or are not needed."""
        known = len(self.texts)
        for place, row in enumerate(rows, len(self.rows)):
            for text in filter(None, dict.fromkeys(map(self.key, row))):
                if (number := self.numbers.setdefault(text, len(self.texts))) == len(self.texts):
                    self.texts.append(text)
                    self.holders.append([])
                self.holders[number].append(place)
        self.rows += rows
        self.spelling.add(self.texts[known:])

    def typed(self, row: int, number: int) -> str:
        *others, last = self.rows[row]
        return next((text for text in others if self.key(text) == self.texts[number]), last)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return half_vectors(self.encoder, texts)
