"""The Tree-LSTM's phrases as rows of a table, for the terminal and the page alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from treesim.reports.compare.marks import Mark, token_places
from treesim.reports.compare.scored_pair import ScoredPair
from treesim.reports.compare.wording import signed
from treesim.runtime.console import inert
from treesim.treelstm.aligned.phrases import PhraseMatch

TITLE = "What each phrase cost"
NOTE = "Points are the Tree-LSTM's: what it would give back if the phrase matched fully."
NO_MATCH = "(no match)"
# A matched phrase that costs less than this much of the scale is shown as matching well.
SLIGHT = 0.03
LISTED = 12  # rows, after which the rest may be summed


@dataclass(frozen=True)
class PhraseRow:
    match: PhraseMatch
    texts: tuple[str, ...]  # empty where there is no phrase
    mark: Mark
    percent: int

    @property
    def points(self) -> str:
        return signed(-self.match.cost)

    @property
    def share(self) -> str:
        return f"{self.percent}%"


def phrase_rows(pair: ScoredPair) -> list[PhraseRow]:
    """The costliest first, each quoted as it was typed."""
    why, slight = pair.explanation, SLIGHT * (pair.scale.high - pair.scale.low)
    sides = [(text, token_places(text, why, n)) for n, text in enumerate((pair.first, pair.second))]

    def quoted(tokens: tuple[int, ...], side: int) -> str:
        text, places = sides[side]
        found = [place for token in tokens if (place := places[token])]
        return inert(" ".join(text[found[0].start : found[-1].stop].split())) if found else ""

    def row(match: PhraseMatch, percent: int) -> PhraseRow:
        texts = quoted(match.first, 0), quoted(match.second, 1)
        # In a transformer's states, a little of any difference spreads to the unchanged words.
        unchanged = texts[0].casefold() == texts[1].casefold() and match.share < 0.25
        mark: Mark = "matched" if match.cost < slight or unchanged else "conflict"
        return PhraseRow(match, texts, mark if match.first and match.second else "extra", percent)

    ranked = sorted(why.phrases, key=lambda it: -it.cost)
    return list(map(row, ranked, _percents([match.share for match in ranked])))


def sums(rows: Sequence[PhraseRow], listed: int) -> list[tuple[str, str, str]]:
    """The name, points and share of the rows past the first `listed`, if any, and of all rows."""
    groups = (f"({len(rows) - listed:,} more)", rows[listed:]), ("Total", rows)
    return [
        (name, signed(-sum(it.match.cost for it in own)), f"{sum(it.percent for it in own)}%")
        for name, own in groups
        if own
    ]


def _percents(shares: Sequence[float]) -> list[int]:
    """Rounded so that they keep their sum: the largest remainders are rounded up."""
    percents = [int(100 * share) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda at: percents[at] - 100 * shares[at])
    for at in by_remainder[: round(100 * sum(shares)) - sum(percents)]:
        percents[at] += 1
    return percents
