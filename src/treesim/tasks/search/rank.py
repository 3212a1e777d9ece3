"""For each query, the most similar texts of a collection."""

from collections.abc import Iterable
from dataclasses import dataclass

from treesim.scorer.scorer import Scorer
from treesim.tasks.batches import score_positions, warn_if_slow
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.search import texts
from treesim.tasks.search.shortlist import CANDIDATES, embedder_for, nearest, unit_vectors


@dataclass(frozen=True)
class Match:
    index: int  # in the collection, from 0
    text: str
    score: float


@dataclass(frozen=True)
class Ranking:
    top: int
    floor: float | None
    candidates: int | None

    def run(
        self,
        queries: Iterable[str],
        collection: Iterable[str],
        scorer: Scorer,
        journal: Journal = NO_JOURNAL,
    ) -> list[list[Match]]:
        queries = texts.checked_texts(queries, "queries")
        collection = texts.checked_texts(collection, "collection")
        top = texts.checked_count("top", self.top, 1)
        candidates = texts.checked_count("candidates", self.candidates, max(CANDIDATES, 2 * top))
        floor = texts.checked_score("floor", self.floor, scorer.scale.low, scorer)

        results: list[list[Match]] = [[] for _ in queries]
        query_rows, item_rows = map(texts.distinct_texts, (queries, collection))
        asked, items = list(query_rows), list(item_rows)
        if not asked or not items:
            return results
        candidates = min(max(candidates, top), len(items))
        texts.warn_if_foreign(asked + items, scorer)
        warn_if_slow(scorer, len(asked) * candidates)
        pairs = _shortlist(asked, items, scorer, candidates, journal)
        scores = score_positions(scorer.remembering(texts.REMEMBERED), asked, items, pairs, journal)

        found: dict[int, list[Match]] = {}
        for (query, item), score in zip(pairs, scores, strict=True):
            copies = item_rows[items[item]][:top] if score >= floor else []
            found.setdefault(query, []).extend(Match(at, collection[at], score) for at in copies)
        for query, matches in found.items():
            matches.sort(key=lambda match: (-match.score, match.index))
            for row in query_rows[asked[query]]:
                results[row] = matches[:top]
        return results


def _shortlist(
    asked: list[str], items: list[str], scorer: Scorer, candidates: int, journal: Journal
) -> list[tuple[int, int]]:
    if candidates == len(items):
        return [(query, item) for query in range(len(asked)) for item in range(len(items))]
    embedder = embedder_for(scorer)
    query_vectors, item_vectors = (unit_vectors(embedder, each, journal) for each in (asked, items))
    pairs = set(nearest(query_vectors, item_vectors, candidates))
    # Texts that differ only in case or word order can have one vector, and crowd out a true copy.
    places = {text: item for item, text in enumerate(items)}
    return sorted(pairs | {(at, places[text]) for at, text in enumerate(asked) if text in places})
