"""One named difference between two sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, field

CONFLICTS = ("negation", "number", "entity", "antonym", "roles", "quantifier", "modality")
KINDS = (*CONFLICTS, "only_first", "only_second")
_MIRRORED_KINDS = {"only_first": "only_second", "only_second": "only_first"}


@dataclass(frozen=True)
class Difference:
    """`first` and `second` are the tokens concerned in each sentence. One may be empty."""

    kind: str
    description: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    # The description with the sentences exchanged, where that changes it.
    mirrored_description: str | None = field(default=None, repr=False, compare=False)


def in_order(differences: Iterable[Difference]) -> list[Difference]:
    """In the order of `KINDS`, then of position. Any other kind comes last."""
    ranks = {kind: rank for rank, kind in enumerate(KINDS)}
    return sorted(differences, key=lambda it: (ranks.get(it.kind, len(ranks)), it.first, it.second))


def mirror(differences: Iterable[Difference]) -> list[Difference]:
    """The differences of the same pair with its sentences exchanged."""
    return in_order(
        Difference(
            _MIRRORED_KINDS.get(it.kind, it.kind),
            it.mirrored_description or it.description,
            it.second,
            it.first,
            it.description,
        )
        for it in differences
    )
