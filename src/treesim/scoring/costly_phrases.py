"""The phrases that cost most, kept among the reasons that a person is shown."""

from collections.abc import Iterator
from dataclasses import replace

from treesim.differences.difference import SHOWN, Difference
from treesim.differences.fallback import unplaced
from treesim.differences.wording import QUOTED_WORDS, Quote, Wording
from treesim.features.family import Findings
from treesim.text.reading import ReadPair

# So many phrases count as the costliest, if each costs this much of what the first does.
COSTLIEST, NEARLY = 3, 0.5


def with_costliest(pair: ReadPair, found: Findings, low: bool) -> list[Difference]:
    """The reasons of placed findings. The first stays first, and the effects keep their sum.

    Only a `low` score gains a reason that no rule gave. In a high one, it is other wording.
    """
    reasons, needed = list(found.differences), set()
    for phrase in _costliest(pair, found):
        naming = next((each for each in reasons if _names(each, phrase)), None)
        if not naming and low:
            reasons = [each for each in reasons if each != unplaced()] + [naming := phrase]
        needed.add(naming)
    if needed - {None} <= set(found.differences[:SHOWN]):
        return found.differences
    shown = sorted(reasons, key=lambda it: it not in needed)[:SHOWN]
    shown, rest = [it for it in reasons if it in shown], [it for it in reasons if it not in shown]
    # A reason that joins those shown must weigh no less than any that it passes.
    least = (rest[0] if rest else found.differences[-1]).effect
    ranked = [replace(each, effect=max(each.effect, least)) for each in shown] + rest
    factor = sum(it.effect for it in found.differences) / (sum(it.effect for it in ranked) or 1)
    return [replace(each, effect=each.effect * factor) for each in ranked]


def _costliest(pair: ReadPair, found: Findings) -> Iterator[Difference]:
    """Each as a reason, unless both texts have its very words."""
    ranked = sorted(found.phrases, key=lambda it: -it.cost)[:COSTLIEST]
    for match in (
        each for each in ranked if each.cost > 0 and each.cost >= NEARLY * ranked[0].cost
    ):
        # A phrase with no match may still have words that are linked.
        first = match.first or tuple(sorted({i for i, j in found.links if j in match.second}))
        second = match.second or tuple(sorted({j for i, j in found.links if i in match.first}))
        quotes = tuple(
            Quote(side, start, stop, pair.typed[side][start:stop])
            for side, tokens in enumerate((first, second))
            if tokens
            for start, stop in [(found.spans[side][tokens[0]][0], found.spans[side][tokens[-1]][1])]
        )
        if len(quotes) == 1:
            kind = "only_first" if first else "only_second"
            yield Difference(kind, "", first, second).worded(
                Wording("{} is", quotes, quotes[0].side)
            )
        elif len({tuple(each.text.casefold().split()) for each in quotes}) == 2:
            wording = Wording("worded differently", contrast=quotes)
            yield Difference("replacement", "", first, second).worded(wording)


def _names(reason: Difference, phrase: Difference) -> bool:
    """Whether some of the phrase is among the words that the reason quotes."""
    sides = (reason.first, phrase.first), (reason.second, phrase.second)
    return any({*quoted[:QUOTED_WORDS]} & {*own} for quoted, own in sides)
