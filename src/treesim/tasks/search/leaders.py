"""Leader clustering: each text joins an earlier leader that it matches, or becomes one.

Only leaders are searched, so a large group takes one place on a shortlist. Only a direct match with
the leader counts, so no chain of small steps joins unlike texts.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.utils import default_process

from treesim.runtime.parallel import in_shares
from treesim.runtime.progress import job_bar
from treesim.tasks.search.rounds import Close, Rounds, Shortlist
from treesim.tasks.search.shortlist.clues import Clues
from treesim.tasks.search.shortlist.forecast import Forecast, Line
from treesim.tasks.search.shortlist.meaning import Nearest, VectorSearch, closest
from treesim.tasks.search.shortlist.spelling import SpellingSearch, Spelt

Positions = tuple[int, int]  # the earlier text first
Encode = Callable[[Sequence[str]], np.ndarray]

# Batches grow, so that the leaders of large groups are known early.
FIRST_BATCH, LARGEST_BATCH = 100, 1500
# The weight of shared words beside the cosine, which alone predicts a match less well.
WORDING = 0.2
SPELT, LEAST_SPELLING_SHARE = 2, 0.45
_SHARE = 300  # the fewest texts whose search repays a process


@dataclass(frozen=True)
class Link:
    """The leader that a text scored highest with."""

    leader: int
    score: float


@dataclass
class _Candidates:
    """A text's leaders from earlier batches, and what is known of it beside any leader."""

    text: int
    close: Close
    spelt: list[int]
    clues: dict[int, list[float]] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)


class Leaders:
    """With vectors for single words, the scores so far help to choose the next pairs."""

    def __init__(
        self,
        texts: Sequence[str],
        encode: Encode,
        score: Callable[[Sequence[Positions]], list[float]],
        rounds: Rounds,
        embed_words: Encode | None = None,
    ) -> None:
        self.texts, self.encode, self.score, self.rounds = texts, encode, score, rounds
        self.meaning, self.spelling = VectorSearch(), SpellingSearch()
        self.wordings = [" ".join(sorted(default_process(text).split())) for text in texts]
        self.clues = embed_words and Clues(embed_words, self.wordings)
        self.forecast = Forecast(rounds.threshold)
        self.places: list[int] = []  # of the searched leaders, among the texts
        self.leads = np.zeros(len(texts), bool)
        self.links: list[Link | None] = [None] * len(texts)

    def follow(self) -> list[Link | None]:
        """For each text, its link. It is a leader itself if that is under the threshold."""
        with job_bar("Grouping", len(self.texts), "texts") as bar:
            for batch in _batches(len(self.texts)):
                self._take(batch)
                bar.update(len(batch))
        return self.links

    def _take(self, batch: range) -> None:
        texts, most = self.texts[batch.start : batch.stop], 2 * self.rounds.most
        vectors, line = self.encode(texts).astype(np.float32), self.forecast.line()
        if self.clues:
            self.clues.add(texts)
        nearest = list(zip(batch, self.meaning.nearest(vectors, most), strict=True))
        rows = in_shares(partial(self._candidates, line), nearest, _SHARE)
        earlier = [self._shortlist(it, it.close, it.spelt, line) for it in rows]
        self._settle(rows, earlier.__getitem__)

        # Which texts of the batch are leaders depends on those before, and shows only by degrees.
        cosines, leads = vectors @ vectors.T, self.leads[batch.start : batch.stop]
        near = [np.flatnonzero(it[:row] >= self.rounds.possible) for row, it in enumerate(cosines)]
        (inner := SpellingSearch()).add(texts)
        alike = [_alike(it, batch) for it in inner.similar(texts, 2 * SPELT, earlier_only=True)]

        @cache  # most rounds change none of a text's leaders
        def with_batch(row: int, near_leads: bytes, *alike_leaders: int) -> Shortlist:
            own, both = rows[row], rows[row].close
            if len(places := near[row][np.frombuffer(near_leads, bool)]):
                found = closest(cosines[row, places], most)
                both = _closest_first(both + self._close(own.text, found, places + batch.start))
            if both[:most] == own.close and not alike_leaders:
                return earlier[row]
            return self._shortlist(own, both[:most], [*own.spelt, *alike_leaders[:SPELT]], line)

        def shortlist(row: int) -> Shortlist:
            alike_leaders = [it for it in alike[row] if self.leads[it]]
            return with_batch(row, leads[near[row]].tobytes(), *alike_leaders)

        self._settle(rows, shortlist)
        if batch.stop < len(self.texts):
            self._learn(rows)
            new = np.flatnonzero(leads)
            self.meaning.add(vectors[new])
            self.meaning.link()
            self.spelling.add([texts[row] for row in new.tolist()])
            self.places += (new + batch.start).tolist()

    def _candidates(
        self, line: Line | None, nearest: Sequence[tuple[int, Nearest]]
    ) -> list[_Candidates]:
        spelt = self.spelling.similar([self.texts[text] for text, _ in nearest], SPELT)
        rows = [
            _Candidates(text, self._close(text, found, self.places), _alike(alike, self.places))
            for (text, found), alike in zip(nearest, spelt, strict=True)
        ]
        for row in rows if line else ():
            self._find_clues(row, [*(it for _, it in row.close), *row.spelt])
        return rows

    def _shortlist(
        self, row: _Candidates, close: Close, spelt: list[int], line: Line | None
    ) -> Shortlist:
        if not line:
            return self.rounds.by_closeness(close, spelt)
        self._find_clues(row, leaders := [*(it for _, it in close), *spelt])
        forecasts = {it: line.forecast(row.clues[it]) for it in leaders}
        return self.rounds.by_forecast(close, spelt, forecasts, line)

    def _find_clues(self, row: _Candidates, leaders: Iterable[int]) -> None:
        if self.clues and (new := [it for it in dict.fromkeys(leaders) if it not in row.clues]):
            row.clues.update(zip(new, self.clues.between(row.text, new), strict=True))

    def _learn(self, rows: Sequence[_Candidates]) -> None:
        for row in rows if self.clues else ():
            self._find_clues(row, row.scores)
            for leader, score in row.scores.items():
                self.forecast.learn(row.clues[leader], score)

    def _settle(self, rows: Sequence[_Candidates], shortlist: Callable[[int], Shortlist]) -> None:
        """Decide in order by the scores so far, and score what that asks for, until nothing is."""
        settled: list[Shortlist | None] = [None] * len(rows)  # the list that asked for no more
        while True:
            missing = []
            for place, row in enumerate(rows):
                own = shortlist(place)
                if own is not settled[place]:
                    wanted = self.rounds.wanted(own, row.scores)
                    missing += [(it, row) for it in wanted]
                    settled[place] = None if wanted else own
                known = [(score, -it) for it, score in row.scores.items() if self.leads[it]]
                link = Link(-max(known)[1], max(known)[0]) if known else None
                self.links[row.text] = link
                self.leads[row.text] = link is None or link.score < self.rounds.threshold
            if not missing:
                return
            scores = self.score([(leader, row.text) for leader, row in missing])
            for (leader, row), score in zip(missing, scores, strict=True):
                row.scores[leader] = score

    def _close(self, text: int, found: Nearest, places: Sequence[int] | np.ndarray) -> Close:
        own, wordings = self.wordings[text], self.wordings
        pairs = zip(found.cosines, [int(places[it]) for it in found.numbers], strict=True)
        return _closest_first(
            (cosine + WORDING * (ratio(own, wordings[it]) / 100 - 0.5), it)
            for cosine, it in pairs
            if cosine >= self.rounds.possible
        )


def _closest_first(close: Iterable[tuple[float, int]]) -> Close:
    return sorted(close, key=lambda it: (-it[0], it[1]))


def _alike(found: list[Spelt], places: Sequence[int]) -> list[int]:
    return [places[it.number] for it in found if it.share >= LEAST_SPELLING_SHARE]


def _batches(count: int) -> Iterator[range]:
    start = 0
    while start < count:
        stop = min(start + min(max(start, FIRST_BATCH), LARGEST_BATCH), count)
        yield range(start, stop)
        start = stop
