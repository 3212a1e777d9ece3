"""Which texts may share a group. People delete what is merged, so no merge rests on a doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from rapidfuzz import fuzz, process

from treesim.data.pairs import Pair
from treesim.runtime.parallel import in_shares
from treesim.runtime.progress import track
from treesim.scoring.scorer import Scorer
from treesim.tasks.batches import Scored, score_pairs
from treesim.tasks.journal import Journal
from treesim.tasks.search.texts import same_meaning
from treesim.text.parsing.sentence import normalise
from treesim.text.reading import read_pair
from treesim.text.variants import lone_difference

# A text is read beside this many other members of its group, so that a large one costs no square.
FELLOWS = 8
_QUOTED = 120  # characters of a text in a flag
_SHARE = 200  # the fewest pairs or groups that repay a process


@dataclass(frozen=True, slots=True)
class Tie:
    """A text's score with the representative whose group it joins, or came closest to."""

    leader: int
    scored: Scored

    def joins(self, threshold: float) -> bool:
        return self.scored.merit(threshold) >= threshold

    def is_held_back(self, threshold: float) -> bool:
        return self.scored.score >= threshold and not self.joins(threshold)


def scored_for_merging(
    scorer: Scorer, pairs: Sequence[tuple[str, str]], journal: Journal, threshold: float
) -> list[Scored]:
    """With the further doubts of those that would be merged, so that another match can win."""
    found = score_pairs(scorer, pairs, journal)
    merged = {at: pairs[at] for at, it in enumerate(found) if it.merit(threshold) >= threshold}
    for at, doubts in _each_ones_doubts(scorer, merged, threshold).items():
        found[at] = found[at].doubting(doubts)
    return found


def vetted(
    texts: Sequence[str], ties: Sequence[Tie | None], scorer: Scorer, threshold: float
) -> list[Tie | None]:
    """The ties, with the doubts that scoring could not see about those that reach the threshold.

    It saw only representatives, with their white space evened out.
    A text that is tied to its copy goes wherever that goes.
    """
    typed, result = [text.strip() for text in texts], list(ties)
    firsts: dict[str, int] = {}
    roots: dict[int, int] = {}
    related: dict[int, list[int]] = {}  # no row's fate depends on a row in another of these lists
    for row, tie in enumerate(ties):
        earlier = firsts.setdefault(typed[row], row) if typed[row] else row
        if earlier == row and tie and tie.scored.score >= threshold:
            earlier = tie.leader
        if earlier != row:
            roots[row] = roots.get(earlier, earlier)
            related.setdefault(roots[row], []).append(row)

    def vet(rows: list[int]) -> list[Tie | None]:
        fellows: dict[int, _Fellows] = {}
        for row in rows:
            text, tie = typed[row], ties[row]
            if text and (first := firsts[text]) != row:
                result[row] = _following(first, result[first], scorer, threshold)
            elif tie:
                leader, scored = tie.leader, tie.scored
                if leader < row and (own := result[leader]) and own.joins(threshold):
                    leader, scored = own.leader, own.scored
                pair = typed[leader], text
                is_as_scored = leader == tie.leader and pair == tuple(map(normalise, pair))
                if not (is_as_scored and tie.joins(threshold)):
                    scored = scored.doubting(doubts_about(scorer, *pair, threshold))
                if scored.merit(threshold) >= threshold:
                    group = fellows.setdefault(leader, _Fellows(set(typed[leader].split())))
                    scored = scored.doubting(group.doubts(text, scorer, threshold))
                    if not scored.doubts:
                        group.add(text)
                result[row] = Tie(leader, scored)
        return [result[row] for row in rows]

    lists = list(related.values())
    done = in_shares(lambda own: list(map(vet, track(own, "Checking the groups"))), lists, _SHARE)
    for row, tie in zip(chain(*lists), chain(*done), strict=True):
        result[row] = tie
    return result


def vetted_below(
    texts: Sequence[str], ties: Sequence[Tie | None], scorer: Scorer, threshold: float
) -> list[Tie | None]:
    """With the doubts about ties under the threshold too, for whoever may lower it."""
    below = {
        row: (texts[tie.leader].strip(), texts[row].strip())
        for row, tie in enumerate(ties)
        if tie and tie.scored.score < threshold
    }
    doubts = _each_ones_doubts(scorer, below, threshold)
    return [
        tie and Tie(tie.leader, tie.scored.doubting(doubts.get(row, ())))
        for row, tie in enumerate(ties)
    ]


def _each_ones_doubts(
    scorer: Scorer, pairs: Mapping[int, tuple[str, str]], threshold: float
) -> dict[int, tuple[str, ...]]:
    def read(own: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
        return [doubts_about(scorer, *it, threshold) for it in track(own, "Checking the matches")]

    return dict(zip(pairs, in_shares(read, list(pairs.values()), _SHARE), strict=True))


def quoted(text: str) -> str:
    text = normalise(text)
    return f'"{text[:_QUOTED]}{"…" * (len(text) > _QUOTED)}"'


def _following(row: int, tie: Tie | None, scorer: Scorer, threshold: float) -> Tie:
    return tie if tie and tie.joins(threshold) else Tie(row, Scored(scorer.scale.high))


def doubts_about(scorer: Scorer, first: str, second: str, threshold: float) -> tuple[str, ...]:
    if first == second:
        return ()
    # A model that rewrites nothing is no surer of what can be read in two ways.
    pair = Pair(first, second, languages=scorer.languages)
    read = read_pair(pair, True, scorer.model.reads_english, scorer.model.pipeline)
    if read.doubts or read.same:
        return read.doubts
    is_loose = threshold < same_meaning(scorer.scale)  # the user asks for more than duplicates
    return tuple(lone_difference(read.first, read.second, only_codes=is_loose))


@dataclass
class _Fellows:
    """A group's members. Two look-alikes can both match a representative that has neither word."""

    usual: set[str]  # the representative's words
    texts: list[str] = field(default_factory=list)
    holders: dict[str, str] = field(default_factory=dict)  # the first text with each other word

    def add(self, text: str) -> None:
        self.texts.append(text)
        self.holders |= {
            word: text for word in text.split() if not (word in self.usual or word in self.holders)
        }

    def doubts(self, text: str, scorer: Scorer, threshold: float) -> list[str]:
        for other in self._likeliest(text):
            if found := doubts_about(scorer, other, text, threshold):
                return [f"That group also has {quoted(other)}.", *found]
        return []

    def _likeliest(self, text: str) -> list[str]:
        """All of a few, and of many those with a word that is spelt most like one of this text."""
        if len(self.texts) <= FELLOWS:
            return self.texts
        own = set(text.split())
        new, others = list(own - self.usual), [word for word in self.holders if word not in own]
        likeness = process.cdist(new, others, scorer=fuzz.ratio, processor=str.casefold)
        order = (-likeness.max(axis=0, initial=0)).argsort(kind="stable")
        return list(dict.fromkeys(self.holders[others[at]] for at in order[:FELLOWS]))
