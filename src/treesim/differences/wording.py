"""How a difference is put into words, whatever the two texts are called."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

QUOTED_WORDS, _QUOTED_CHARACTERS = 12, 120
REWORDED = "differently worded"  # which claims nothing about the meaning
_SIDES = ("first sentence", "second sentence")


class Quote(NamedTuple):
    side: int
    start: int  # in characters
    stop: int
    text: str

    def __str__(self) -> str:
        words = self.text.split()
        shown = " ".join(words[:QUOTED_WORDS])[:_QUOTED_CHARACTERS]
        return f'"{shown}{" ..." * (shown != " ".join(words))}"'


@dataclass(frozen=True)
class Wording:
    claim: str  # with a {} for each of `quotes`
    quotes: tuple[Quote, ...] = ()
    only_in: int | None = None  # the side of which the claim holds
    contrast: tuple[Quote, ...] = ()  # what each side has, if they differ in one place

    def sentence(self, names: Sequence[str] = ()) -> str:
        """`names` are those of the two texts' columns, if they have any."""
        claim = self.claim.format(*self.quotes)
        if self.only_in is not None:
            side = f"{names[self.only_in]} column" if names else _SIDES[self.only_in]
            return f"{claim} only in the {side}"
        if not self.contrast:
            return claim
        sides = (
            f"{each} ({names[each.side]})" if names else str(each) for each in sorted(self.contrast)
        )
        return f"{claim}: {' against '.join(sides)}"

    def mirrored(self) -> "Wording":
        quotes, contrast = (
            tuple(quote._replace(side=1 - quote.side) for quote in each)
            for each in (self.quotes, self.contrast)
        )
        only_in = None if self.only_in is None else 1 - self.only_in
        return replace(self, quotes=quotes, contrast=contrast, only_in=only_in)
