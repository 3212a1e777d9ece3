"""Which differences a person is shown, in the terminal and on the page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from treesim.differences.difference import ALIKE, DECISIVE, SHOWN, Difference
from treesim.differences.wording import QUOTED_WORDS, REWORDED, Quote, Wording
from treesim.reports.compare.phrase_rows import phrase_rows
from treesim.reports.compare.scored_pair import ScoredPair

# So many phrases count as the costliest, if each costs this much of what the first does.
COSTLIEST, NEARLY = 3, 0.5


class Listed(NamedTuple):
    differences: list[Difference]
    more: str  # empty if all are shown


def listed_differences(pair: ScoredPair) -> Listed:
    """The weightiest reasons, every conflict, and then whatever names the costliest phrases.

    Only under a low score is a phrase listed that no reason names. In a high one it is no loss.
    """
    why, scale = pair.explanation, pair.scale
    ranked = enumerate(why.differences)
    shown = [each for rank, each in ranked if rank < SHOWN or each.kind in DECISIVE]
    unnamed = []
    for phrase in _costliest(pair):
        naming = next((it for it in (*shown, *why.differences) if _names(it, phrase)), None)
        if naming and naming not in shown:
            shown.append(naming)
        elif not naming and why.score - scale.low < ALIKE * (scale.high - scale.low):
            unnamed.append(phrase)
    more = len(why.differences) - len(shown)
    note = f"And {more:,} more, of less effect. --json has them all." if more else ""
    return Listed(shown + unnamed, note)


def _costliest(pair: ScoredPair) -> Iterator[Difference]:
    """Each as a reason, unless both texts have its very words."""
    rows = phrase_rows(pair)[:COSTLIEST]
    for row in (
        it for it in rows if it.match.cost > 0 and it.match.cost >= NEARLY * rows[0].match.cost
    ):
        quotes = tuple(Quote(side, 0, 0, text) for side, text in enumerate(row.texts) if text)
        tokens = row.match.first, row.match.second
        if len(quotes) == 1:
            kind = "only_second" if quotes[0].side else "only_first"
            yield Difference(kind, "", *tokens).worded(Wording("{} has no match", quotes))
        elif len({each.text.casefold() for each in quotes}) == 2:
            yield Difference("replacement", "", *tokens).worded(Wording(REWORDED, contrast=quotes))


def _names(reason: Difference, phrase: Difference) -> bool:
    """Whether some of the phrase is among the words that the reason quotes."""
    sides = (reason.first, phrase.first), (reason.second, phrase.second)
    return any({*quoted[:QUOTED_WORDS]} & {*own} for quoted, own in sides)
