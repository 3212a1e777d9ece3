"""One named difference between two sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum

from treesim.differences.wording import Wording

# Saved models have a column for each of these, so the list is closed.
CONFLICTS = ("negation", "number", "entity", "antonym", "roles", "quantifier", "modality")
LATER_CONFLICTS = (
    "code",
    "operator",
    "direction",
    "order",
    "question",
    "answer",
    "pronoun",
    "emoji",
    "list",
    "term",
)
# A model with a cap keeps a pair with one of these under it.
DECISIVE = frozenset({*CONFLICTS, *LATER_CONFLICTS})
LEFTOVERS = ("only_first", "only_second")
SHADES = ("tense", "small_word")  # these may change the meaning, but too often do not
KINDS = (*CONFLICTS, *LATER_CONFLICTS, *SHADES, "rounding", "replacement", *LEFTOVERS, "meaning")
# The share of the scale from which two texts differ only in unimportant details: 4 of 5.
ALIKE = 0.8
SHOWN = 5  # the reasons that a person is given, of all that the API has
_MIRRORED_KINDS = {"only_first": "only_second", "only_second": "only_first"}


class Tier(IntEnum):
    """When a difference is worth telling."""

    ALWAYS = 0
    IF_LOW = 1  # in a pair that scores high, it is only other wording
    LAST_RESORT = 2  # a paraphrase, unless a low score has no other reason


@dataclass(frozen=True)
class Difference:
    """`first` and `second` are the tokens concerned in each sentence. One may be empty."""

    kind: str
    description: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    effect: float = field(default=0.0, compare=False)  # about what it took off the score
    wording: Wording | None = field(default=None, repr=False, compare=False)
    tier: Tier = field(default=Tier.ALWAYS, repr=False, compare=False)
    case: str = field(default="", repr=False, compare=False)  # if a kind's cases are unequally sure

    @property
    def places(self) -> set[tuple[int, int]]:
        """Each token, with its side."""
        return {(0, token) for token in self.first} | {(1, token) for token in self.second}

    def worded(self, wording: Wording) -> "Difference":
        return replace(self, description=wording.sentence(), wording=wording)

    def mirrored(self) -> "Difference":
        kind = _MIRRORED_KINDS.get(self.kind, self.kind)
        exchanged = replace(self, kind=kind, first=self.second, second=self.first)
        return exchanged.worded(self.wording.mirrored()) if self.wording else exchanged


def in_order(differences: Iterable[Difference]) -> list[Difference]:
    """In the order of `KINDS`, then of position. Any other kind comes last."""
    ranks = {kind: rank for rank, kind in enumerate(KINDS)}
    return sorted(differences, key=lambda it: (ranks.get(it.kind, len(ranks)), it.first, it.second))


def mirror(differences: Iterable[Difference]) -> list[Difference]:
    """The differences of the same pair with its sentences exchanged."""
    return in_order(each.mirrored() for each in differences)
