"""Leader clustering: each text joins an earlier leader that it matches, or becomes one.

Only leaders are searched, so a large group takes one place on a shortlist. Only a direct match with
the leader counts, so no chain of small steps joins unlike texts.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.utils import default_process

from treesim.runtime.progress import job_bar
from treesim.tasks.search.shortlist.meaning import Nearest, VectorSearch, closest
from treesim.tasks.search.shortlist.spelling import SpellingSearch, Spelt

Positions = tuple[int, int]  # the earlier text first
# The leaders that are close, with their closeness, and those that are spelt alike.
Shortlist = tuple[list[tuple[float, int]], list[int]]

# Batches grow, so that the leaders of large groups are known early.
FIRST_BATCH, LARGEST_BATCH = 100, 1500
# A text that does not match its closest leader is scored with this many, even if none is likely.
LONG_SHOTS = 4
# The weight of shared words beside the cosine, which alone predicts a match less well.
WORDING = 0.2
SPELT, LEAST_SPELLING_SHARE = 2, 0.45


@dataclass(frozen=True)
class Rounds:
    """Which leaders a text is scored with, and in what order."""

    threshold: float
    most: int
    likely: float  # the cosines from which a match is likely, and possible
    possible: float
    promising: float  # the best score among those that earns a last round

    def wanted(
        self, close: list[tuple[float, int]], spelt: list[int], scores: dict[int, float]
    ) -> list[int]:
        """`close` holds closeness and leaders, the closest first."""
        leaders = [leader for _, leader in close[: self.most]]
        likely = [leader for closeness, leader in close[: self.most] if closeness >= self.likely]
        best = -np.inf
        for own in leaders[:1], [*leaders[:LONG_SHOTS], *spelt], likely:
            if best >= self.threshold or (own is likely and best < self.promising):
                break
            if unscored := [leader for leader in dict.fromkeys(own) if leader not in scores]:
                return unscored
            best = max(map(scores.__getitem__, own), default=best)
        return []


@dataclass(frozen=True)
class Link:
    """The leader that a text scored highest with."""

    leader: int
    score: float


class Leaders:
    def __init__(
        self,
        texts: Sequence[str],
        encode: Callable[[Sequence[str]], np.ndarray],
        score: Callable[[Sequence[Positions]], list[float]],
        rounds: Rounds,
    ) -> None:
        self.texts, self.encode, self.score, self.rounds = texts, encode, score, rounds
        self.meaning, self.spelling = VectorSearch(), SpellingSearch()
        self.wordings = [" ".join(sorted(default_process(text).split())) for text in texts]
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
        vectors = self.encode(texts).astype(np.float32)
        nearest = zip(batch, self.meaning.nearest(vectors, most), strict=True)
        close = [self._possible(text, it, self.places) for text, it in nearest]
        spelt = [_alike(it, self.places) for it in self.spelling.similar(texts, SPELT)]
        scores: list[dict[int, float]] = [{} for _ in batch]
        shortlists = list(zip(close, spelt, strict=True))
        self._settle(batch, scores, shortlists.__getitem__)

        # Which texts of the batch are leaders depends on those before, and shows only by degrees.
        cosines, leads = vectors @ vectors.T, self.leads[batch.start : batch.stop]
        near = [np.flatnonzero(it[:row] >= self.rounds.possible) for row, it in enumerate(cosines)]
        (inner := SpellingSearch()).add(texts)
        alike = [_alike(it, batch) for it in inner.similar(texts, 2 * SPELT, earlier_only=True)]

        @cache  # most rounds change none of a text's leaders
        def with_batch(row: int, near_leads: bytes, *alike_leaders: int) -> Shortlist:
            both = close[row]
            if len(own := near[row][np.frombuffer(near_leads, bool)]):
                found = closest(cosines[row, own], most)
                both = _closest_first(both + self._possible(batch[row], found, own + batch.start))
            return both, [*spelt[row], *alike_leaders[:SPELT]]

        def shortlist(row: int) -> Shortlist:
            alike_leaders = [it for it in alike[row] if self.leads[it]]
            return with_batch(row, leads[near[row]].tobytes(), *alike_leaders)

        self._settle(batch, scores, shortlist)
        if batch.stop < len(self.texts):
            new = np.flatnonzero(leads)
            self.meaning.add(vectors[new])
            self.meaning.link()
            self.spelling.add([texts[row] for row in new.tolist()])
            self.places += (new + batch.start).tolist()

    def _settle(
        self, batch: range, scores: list[dict[int, float]], shortlist: Callable[[int], Shortlist]
    ) -> None:
        """Decide in order by the scores so far, and score what that asks for, until nothing is."""
        settled: list[Shortlist | None] = [None] * len(batch)  # the list that asked for no more
        while True:
            missing = []
            for row, text in enumerate(batch):
                if (own := shortlist(row)) is settled[row]:
                    continue
                wanted = self.rounds.wanted(*own, scores[row])
                missing += [(it, text) for it in wanted]
                settled[row] = None if wanted else own
                known = [(score, -it) for it, score in scores[row].items() if self.leads[it]]
                link = Link(-max(known)[1], max(known)[0]) if known else None
                self.links[text] = link
                self.leads[text] = link is None or link.score < self.rounds.threshold
            if not missing:
                return
            for (leader, text), score in zip(missing, self.score(missing), strict=True):
                scores[text - batch.start][leader] = score

    def _possible(
        self, text: int, found: Nearest, places: Sequence[int] | np.ndarray
    ) -> list[tuple[float, int]]:
        own, wordings = self.wordings[text], self.wordings
        pairs = zip(found.cosines, [int(places[it]) for it in found.numbers], strict=True)
        return _closest_first(
            (cosine + WORDING * (ratio(own, wordings[it]) / 100 - 0.5), it)
            for cosine, it in pairs
            if cosine >= self.rounds.possible
        )


def _closest_first(close: Iterable[tuple[float, int]]) -> list[tuple[float, int]]:
    return sorted(close, key=lambda it: (-it[0], it[1]))


def _alike(found: list[Spelt], places: Sequence[int]) -> list[int]:
    return [places[it.number] for it in found if it.share >= LEAST_SPELLING_SHARE]


def _batches(count: int) -> Iterator[range]:
    start = 0
    while start < count:
        stop = min(start + min(max(start, FIRST_BATCH), LARGEST_BATCH), count)
        yield range(start, stop)
        start = stop
