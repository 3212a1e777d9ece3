"""For each query, the most similar texts of a collection."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from treesim.errors import ConfigError
from treesim.model.inputs import checked_texts
from treesim.runtime.progress import job_bar
from treesim.scoring.scorer import Scorer
from treesim.tasks.batches import Scored, batch_size, score_pairs, warn_if_slow
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.search import texts
from treesim.tasks.search.collection import Collection
from treesim.tasks.search.fuzzy import USUAL_FLOOR, percentage
from treesim.tasks.search.merging import scored_for_merging
from treesim.tasks.search.shortlist.meaning import EXACT
from treesim.text.batching import batched

# The texts closest to a query that are scored with it, unless the caller says.
CANDIDATES = 20
# Of a shortlist, one place in this many may go to a text that is only spelt alike.
SPELLING_PLACES = 4
LEAST_SPELLING_SHARE = 0.2
# A shortlist for all matches grows while its far end scores within this share of the scale.
SLACK = 0.1

# Orders the rows that hold one text, from the positions of a query and a row, and that text.
Distance = Callable[[int, int, str], tuple[bool, ...]]


@dataclass(frozen=True)
class Match:
    index: int  # in the collection, from 0
    text: str
    score: float
    flags: tuple[str, ...] = ()  # in which the query is the first text
    doubts: tuple[str, ...] = ()  # those flags whose guess lacks evidence


@dataclass(frozen=True)
class Ranking:
    top: int | None  # None: every match from the floor on
    floor: float | None
    candidates: int | None
    fuzzy: bool = False  # a match in nearly the same words keeps its place, whatever it scores
    threshold: float | None = None  # a match with doubts ranks below those that reach it
    whole: bool = False  # a mail's furniture counts too. An index has its own setting

    def run(
        self,
        queries: Iterable[str],
        collection: Iterable[str],
        scorer: Scorer,
        journal: Journal = NO_JOURNAL,
    ) -> list[list[Match]]:
        queries = checked_texts(queries, "queries")
        rows = [[text] for text in checked_texts(collection, "collection")]
        return self.search(queries, self.collect(rows, len(queries), scorer, journal), journal)

    def collect(
        self, rows: Sequence[Sequence[str]], queries: int, scorer: Scorer, journal: Journal
    ) -> Collection:
        """A collection for one search, with no more in it than that repays."""
        collection = Collection(scorer, self.whole)
        new, size = collection.unknown(rows), _Search(self, collection, journal).size
        texts.warn_if_foreign(new, scorer)
        if len(new) <= size or not queries:
            collection.enter(rows)
            return collection
        collection.add(rows, journal)
        if queries > EXACT:
            collection.meaning.link()
        return collection

    def search(
        self,
        queries: Iterable[str],
        collection: Collection,
        journal: Journal = NO_JOURNAL,
        distance: Distance | None = None,
    ) -> list[list[Match]]:
        queries, search = checked_texts(queries, "queries"), _Search(self, collection, journal)
        results: list[list[Match]] = [[] for _ in queries]
        rows = texts.distinct_texts(texts.messages(queries, collection.whole))
        texts.warn_if_foreign(rows, collection.scorer)
        warn_if_slow(collection.scorer, len(rows) * min(search.size, len(collection.texts)))
        with job_bar("Searching", len(rows), "queries") as bar:
            for batch in batched(rows, max(batch_size(search.scorer) // search.size, 1)):
                for query, scores in zip(batch, search.scores(batch), strict=True):
                    # Only a distance tells the copies of a query apart.
                    shared = [] if distance else search.matches(query, scores, None)
                    for row in rows[query]:
                        own = distance and search.matches(query, scores, partial(distance, row))
                        results[row] = own or list(shared)
                bar.update(len(batch))
        return results


class _Search:
    def __init__(self, ranking: Ranking, collection: Collection, journal: Journal) -> None:
        scorer = collection.scorer
        if ranking.top is None and ranking.floor is None:
            raise ConfigError("To list every match, give a floor: the lowest score that counts.")
        self.ranking, self.collection, self.journal = ranking, collection, journal
        self.top = None if ranking.top is None else texts.checked_count("top", ranking.top, 1)
        usual = max(CANDIDATES, 2 * (self.top or 0))
        self.size = max(texts.checked_count("candidates", ranking.candidates, usual), self.top or 0)
        self.floor = texts.checked_score("floor", ranking.floor, scorer.scale.low, scorer)
        self.scorer = scorer.remembering(texts.REMEMBERED)

    def scores(self, queries: list[str]) -> list[dict[int, Scored]]:
        """For each query, the score of each text on its shortlist."""
        collection, high = self.collection, self.scorer.scale.high
        copies = map(collection.numbers.get, queries)
        scores = [{} if number is None else {number: Scored(high)} for number in copies]
        if (total := len(collection.texts)) <= self.size:
            self._score(queries, scores, dict.fromkeys(range(len(queries)), range(total)))
            return scores
        vectors = collection.encode(queries)
        close = dict(enumerate(it.numbers for it in collection.meaning.nearest(vectors, self.size)))
        places = max(self.size // SPELLING_PLACES, self.size > 1)
        lists = {}
        for query, similar in enumerate(collection.spelling.similar(queries, places)):
            spelt = [it.number for it in similar if it.share >= LEAST_SPELLING_SHARE]
            sure = close[query][: self.size - places]
            lists[query] = list(dict.fromkeys([*sure, *spelt, *close[query]]))[: self.size]
        self._score(queries, scores, lists)
        size = self.size
        while self.ranking.candidates is None and size < total:
            if not (growing := [it for it in close if self._grows(close[it], scores[it])]):
                break
            nearest = collection.meaning.nearest(vectors[growing], size := size + size // 2)
            close = {query: it.numbers for query, it in zip(growing, nearest, strict=True)}
            self._score(queries, scores, close)
        return scores

    def matches(
        self,
        query: str,
        scores: dict[int, Scored],
        distance: Callable[[int, str], tuple[bool, ...]] | None,
    ) -> list[Match]:
        """The best first, and a copy of the query before all. A row is listed once."""
        collection, scale = self.collection, self.scorer.scale

        def order(number: int, score: float) -> tuple[float, bool]:
            return -score, collection.texts[number] != query

        def merit(number: int) -> tuple[float, bool]:
            share = percentage(query, collection.texts[number]) / 100 if self.ranking.fuzzy else 0
            by_words = scale.low + (share >= USUAL_FLOOR) * share * (scale.high - scale.low)
            own, threshold = scores[number], self.ranking.threshold
            return order(
                number, max(own.score, by_words) if threshold is None else own.merit(threshold)
            )

        def closest(number: int) -> list[tuple[tuple[bool, ...], int]]:
            rows = collection.holders[number]
            if distance is None:
                return [((), row) for row in rows[: self.top]]
            return [(distance(row, collection.typed(row, number)), row) for row in rows]

        merits = {number: merit(number) for number, it in scores.items() if it.score >= self.floor}
        rows = [(merits[it], *each, it) for it in merits for each in closest(it)]
        found: dict[int, int] = {}
        for *_, row, number in sorted(rows):
            found.setdefault(row, number)
        kept = [(row, number, scores[number]) for row, number in list(found.items())[: self.top]]
        return [
            Match(row, collection.typed(row, number), it.score, it.flags, it.doubts)
            for row, number, it in sorted(kept, key=lambda it: order(it[1], it[2].score))
        ]

    def _grows(self, close: Sequence[int], scored: dict[int, Scored]) -> bool:
        """Whether the far end of a shortlist is good enough to promise more beyond it."""
        scale, scores = self.scorer.scale, {number: it.score for number, it in scored.items()}
        far = max(scores.get(it, scale.low) for it in close[-max(len(close) // 3, 10) :])
        if self.top is None:
            return far >= self.floor - SLACK * (scale.high - scale.low)
        last = sorted(scores.values())[-self.top]
        return last < scale.high and far >= max(last, self.floor, texts.same_meaning(scale))

    def _score(
        self,
        queries: list[str],
        scores: list[dict[int, Scored]],
        lists: Mapping[int, Iterable[int]],
    ) -> None:
        wanted = [
            (at, it) for at, numbers in lists.items() for it in numbers if it not in scores[at]
        ]
        pairs = [(queries[at], self.collection.texts[number]) for at, number in wanted]
        if (threshold := self.ranking.threshold) is None:
            found = score_pairs(self.scorer, pairs, self.journal)
        else:
            found = scored_for_merging(self.scorer, pairs, self.journal, threshold)
        for (at, number), score in zip(wanted, found, strict=True):
            scores[at][number] = score
