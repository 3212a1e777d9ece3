"""Groups of texts that say the same, each around one representative."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import partial

from treesim.features.family import OnDevice
from treesim.model.inputs import checked_texts
from treesim.scoring.encoding import embedder_of
from treesim.scoring.scorer import Scorer
from treesim.tasks.batches import Scored, warn_if_slow
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.search import texts
from treesim.tasks.search.leaders import Encode, Leaders, Positions
from treesim.tasks.search.merging import Tie, scored_for_merging, vetted
from treesim.tasks.search.rank import Match
from treesim.tasks.search.rounds import Rounds
from treesim.tasks.search.shortlist.vectors import encoder_for, half_vectors

log = logging.getLogger(__name__)

_PAIRS_PER_TEXT = 3  # about what is scored
# The usual limits keep the work for a text nearly constant, however crowded a file is: at most
# this many leaders, and the last of them only if another came within this share of the scale.
_MOST_LEADERS, _NEAR_MISS = 8, 0.1


@dataclass(frozen=True)
class Group:
    """Positions count from 0. `members` starts with the representative."""

    members: tuple[int, ...]
    scores: tuple[float, ...]  # of each member with the representative
    flags: tuple[tuple[str, ...], ...] = ()  # of each of those pairs
    # The earlier representative that this one would have joined, but for that match's doubts.
    near_match: Match | None = None

    @property
    def representative(self) -> int:
        return self.members[0]


@dataclass(frozen=True)
class Grouping:
    threshold: float | None
    candidates: int | None
    whole: bool = False  # a mail's furniture counts too

    def run(self, given: Iterable[str], scorer: Scorer) -> list[Group]:
        given = checked_texts(given, "texts")
        threshold = self.threshold_for(scorer)
        said = texts.messages(given, self.whole)
        return self.groups(given, vetted(said, self.ties(said, scorer), scorer, threshold), scorer)

    def threshold_for(self, scorer: Scorer) -> float:
        return texts.checked_score("threshold", self.threshold, _usual_threshold(scorer), scorer)

    def ties(
        self, given: Sequence[str], scorer: Scorer, journal: Journal = NO_JOURNAL
    ) -> list[Tie | None]:
        """For each text, its copy or the closest earlier representative, yet to be vetted."""
        threshold, rows = self.threshold_for(scorer), texts.distinct_texts(given)
        most = texts.checked_count("candidates", self.candidates, _MOST_LEADERS)
        ties: list[Tie | None] = [None] * len(given)
        if not (distinct := list(rows)):
            return ties
        texts.warn_if_foreign(distinct, scorer)
        warn_if_slow(scorer, _PAIRS_PER_TEXT * len(distinct))
        encoder, remembering = encoder_for(scorer), scorer.remembering(texts.REMEMBERED)
        flagged: dict[Positions, Scored] = {}

        def score(wanted: Sequence[Positions]) -> list[float]:
            pairs = [(distinct[first], distinct[second]) for first, second in wanted]
            found = scored_for_merging(remembering, pairs, journal, threshold)
            flagged.update((pair, it) for pair, it in zip(wanted, found, strict=True) if it.flags)
            return [it.merit(threshold) for it in found]

        reach = (scorer.scale.high - scorer.scale.low) * (1 if self.candidates else _NEAR_MISS)
        embed_words, possible = _distilled(encoder), least_cosine(threshold, scorer)
        # Under 1 in 100 matches is below this. Distilled vectors give the higher cosines.
        likely = possible + (0.18 if embed_words else 0.08)
        rounds = Rounds(threshold, most, likely, possible, threshold - reach)
        encode = partial(half_vectors, encoder, journal=journal)
        leaders = Leaders(distinct, encode, score, rounds, None if self.candidates else embed_words)
        places = list(rows.values())
        for number, ((first, *copies), link) in enumerate(
            zip(places, leaders.follow(), strict=True)
        ):
            if link:
                scored = flagged.get((link.leader, number), Scored(link.score))
                ties[first] = Tie(places[link.leader][0], scored)
            for row in copies:
                ties[row] = Tie(first, Scored(scorer.scale.high))
        return ties

    def groups(
        self, given: Sequence[str], ties: Sequence[Tie | None], scorer: Scorer
    ) -> list[Group]:
        threshold = self.threshold_for(scorer)
        members: dict[int, list[tuple[int, float, tuple[str, ...]]]] = {}
        near: dict[int, Match] = {}
        for row, tie in enumerate(ties):
            if tie and tie.joins(threshold):
                members[tie.leader].append((row, tie.scored.score, tie.scored.flags))
            elif given[row].strip():
                members[row] = [(row, scorer.scale.high, ())]
            if tie and tie.is_held_back(threshold):
                near[row] = Match(tie.leader, given[tie.leader], *astuple(tie.scored))
        columns = (zip(*each, strict=True) for each in members.values())
        return [Group(rows, scores, flags, near.get(rows[0])) for rows, scores, flags in columns]


def _usual_threshold(scorer: Scorer) -> float:
    if scorer.cutoff is None:
        return texts.same_meaning(scorer.scale)
    from treesim.learners.recalibration import gives_probabilities  # it loads scikit-learn

    # The best F1 can lie lower, but a merge must be likelier right than wrong.
    return (
        max(scorer.cutoff, 0.5) if gives_probabilities(scorer.model.calibration) else scorer.cutoff
    )


def least_cosine(threshold: float, scorer: Scorer) -> float:
    """Under 1 in 500 matches has a lower one. `benchmarks/search.py cosines` checks that."""
    share = (threshold - scorer.scale.low) / (scorer.scale.high - scorer.scale.low)
    if scorer.cutoff is not None:  # the user's own idea of a match may be loose
        share = min(share, 0.4)
    return 0.75 * share - 0.08


def _distilled(encoder: Scorer) -> Encode | None:
    """What gives vectors that are sums of their words' own, and so cost next to nothing."""
    embedder = embedder_of(encoder.model.families)
    return None if embedder is None or isinstance(embedder, OnDevice) else embedder.embed
