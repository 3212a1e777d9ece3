"""Groups of texts that say the same, each around one representative."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from treesim.features.pretrained import EncoderCosines
from treesim.scorer.scorer import Scorer
from treesim.tasks.batches import score_positions, warn_if_slow
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.search import texts
from treesim.tasks.search.shortlist import CANDIDATES, embedder_for, nearest, unit_vectors

log = logging.getLogger(__name__)

Positions = tuple[int, int]  # the earlier text first

# The default threshold as a share of the scale: 4 of 5.
SAME_MEANING = 0.8
# How many of its closest texts each one is scored with, even where a match is unlikely.
LONG_SHOTS = 2


@dataclass(frozen=True)
class Group:
    """Positions count from 0. `members` starts with the representative."""

    members: tuple[int, ...]
    scores: tuple[float, ...]  # of each member with the representative

    @property
    def representative(self) -> int:
        return self.members[0]


@dataclass(frozen=True)
class Grouping:
    threshold: float | None
    candidates: int | None

    def run(
        self, given: Iterable[str], scorer: Scorer, journal: Journal = NO_JOURNAL
    ) -> list[Group]:
        rows = texts.distinct_texts(texts.checked_texts(given, "texts"))
        candidates = texts.checked_count("candidates", self.candidates, CANDIDATES)
        usual = default_threshold(scorer)
        threshold = texts.checked_score("threshold", self.threshold, usual, scorer)
        distinct = list(rows)
        if not distinct:
            return []
        texts.warn_if_foreign(distinct, scorer)
        pairs = shortlist(distinct, scorer, threshold, candidates, journal)
        log.info("Shortlisted %d pairs among %d distinct texts", len(pairs), len(distinct))
        warn_if_slow(scorer, len(pairs))
        scorer = scorer.remembering(texts.REMEMBERED)

        def score(wanted: Sequence[Positions]) -> list[float]:
            return score_positions(scorer, distinct, distinct, wanted, journal)

        groups: dict[int, dict[int, float]] = {}
        for text, (leader, value) in enumerate(
            follow_leaders(len(distinct), pairs, score, threshold)
        ):
            value = scorer.scale.high if leader == text else value
            groups.setdefault(leader, {}).update(dict.fromkeys(rows[distinct[text]], value))
        ordered = (sorted(members.items()) for members in groups.values())
        return [Group(*zip(*members, strict=True)) for members in ordered]


def default_threshold(scorer: Scorer) -> float:
    if scorer.cutoff is not None:
        return scorer.cutoff
    return scorer.scale.low + SAME_MEANING * (scorer.scale.high - scorer.scale.low)


def shortlist(
    distinct: Sequence[str], scorer: Scorer, threshold: float, candidates: int, journal: Journal
) -> list[Positions]:
    """Each text with its closest others, less those too far off to reach the threshold."""
    share = (threshold - scorer.scale.low) / (scorer.scale.high - scorer.scale.low)
    if scorer.cutoff is not None:  # the user's own idea of a match may be loose
        share = min(share, 0.4)
    # Of the training pairs with such a score, under 1 in 500 has a cosine below `possible`, and
    # under 1 in 100 below `likely`. Distilled vectors give higher cosines than an encoder's.
    embedder = embedder_for(scorer)
    possible = 0.75 * share - 0.08
    likely = possible + (0.08 if isinstance(embedder, EncoderCosines) else 0.18)
    vectors = unit_vectors(embedder, distinct, journal)
    # One more than wanted, as each text is its own closest.
    close = chain(
        nearest(vectors, vectors, candidates + 1, likely),
        nearest(vectors, vectors, min(candidates, LONG_SHOTS) + 1, possible),
    )
    return sorted({(min(pair), max(pair)) for pair in close if pair[0] != pair[1]})


def follow_leaders(
    count: int,
    pairs: Sequence[Positions],
    score: Callable[[Sequence[Positions]], list[float]],
    threshold: float,
) -> list[tuple[int, float]]:
    """For each text, the earlier leader that it matches best, or else itself, and that score.

    Only a direct match with the leader counts, so no chain of small steps joins unlike texts.
    """
    earlier: list[dict[int, float]] = [{} for _ in range(count)]
    while True:
        for (first, second), value in zip(pairs, score(pairs), strict=True):
            earlier[second][first] = value
        leaders: list[tuple[int, float]] = []
        missing = set()
        for text, scores in enumerate(earlier):
            matches = sorted(other for other, value in scores.items() if value >= threshold)
            # In a large group the leader may be off the shortlist, while its followers are on it.
            suggested = {leaders[other][0] for other in matches}
            missing |= {(leader, text) for leader in suggested - scores.keys()}
            direct = [(other, scores[other]) for other in matches if other in suggested]
            leaders.append(max(direct, key=lambda each: each[1], default=(text, threshold)))
        if not missing:
            return leaders
        pairs = sorted(missing)
