"""A value in a text, and whether two values agree."""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from treesim.text.values.lexicon import MONEY, Unit

_ROUGH_TOLERANCE, _CONVERSION_TOLERANCE = Fraction(1, 10), Fraction(3, 100)
_YEAR, _YEAR_TOLERANCE = 31_557_600, Fraction(1, 250)  # 52 weeks, but not 51
# These compare exactly, and only with their own kind.
EXACT = ("code", "identifier", "address", "operator")


class Meaning(NamedTuple):
    """One way to read a value. A plain number or a share has the dimension ""."""

    dimension: str
    amount: Any  # a Fraction in the base unit; minutes on a clock; a date's parts; or text


@dataclass(slots=True)
class Value:
    start: int
    stop: int
    meanings: tuple[Meaning, ...]  # the likeliest first
    remote: tuple[Meaning, ...] = ()  # unlikely, but enough to rule out a conflict
    figure: Fraction | None = None  # the number without its unit
    unit: Unit | None = None  # the likeliest
    decimals: int = 0
    ratio: tuple[int, int] | None = (
        None  # as written, if that is no proper fraction in lowest terms
    )
    ambiguous: bool = False  # its digits can be read in two ways
    implied: bool = False  # "an hour", which is no claim to count anything
    hedge: int = 0  # the characters before `start` that give `bound` or `rough`
    bound: int = 0  # 1 for "at least" and -1 for "at most"
    rough: bool = False

    @property
    def dimension(self) -> str:
        return self.meanings[0].dimension

    @property
    def two_way(self) -> bool:
        """Whether another country's writer would mean something else by it, as by 1,250."""
        return self.ambiguous or any(it.dimension == self.dimension for it in self.remote)

    @property
    def bare(self) -> bool:
        return not self.dimension and self.unit is None


class Agreement(Enum):
    EQUAL = "equal"
    POSSIBLE = "possible"  # one says less than the other, or can be read as the other
    NEAR = "near"  # one is the other, rounded or hedged
    DIFFERENT = "different"


def shared_meaning(a: Value, b: Value) -> Meaning | None:
    """What both values say, if they say one thing in whatever notation."""
    if a.ambiguous and b.ambiguous and a.meanings != b.meanings:
        return None  # a writer keeps to one convention, under which they would differ
    if a.ratio and b.ratio and a.ratio != b.ratio:
        return None  # 120/80 is not 150/100
    if common := [each for each in a.meanings if each in b.meanings]:
        return min(common, key=lambda it: (a.meanings.index(it) + b.meanings.index(it), it[0]))
    for exact, rounded in ((a, b), (b, a)) if a.dimension == b.dimension == "" else ():
        # No decimal is a third, so 0.33 must do.
        amount, places = exact.meanings[0].amount, rounded.decimals + 2 * bool(rounded.unit)
        endless = places >= 2 and 10**12 % amount.denominator
        if endless and abs(amount - rounded.meanings[0].amount) * 2 * 10**places <= 1:
            return exact.meanings[0]
    if a.unit and b.unit and a.dimension == b.dimension and not (a.ambiguous or b.ambiguous):
        small, large = sorted((a.unit.size, b.unit.size))
        ours, theirs = a.meanings[0].amount, b.meanings[0].amount
        # A conversion with no whole factor, as from miles to kilometres, is always rounded.
        # And a kilobyte may be 1,024 bytes.
        rounded_off = large % small or (a.dimension == "digital" and large >= 1000 * small)
        tolerance = _YEAR_TOLERANCE if large == _YEAR else _CONVERSION_TOLERANCE
        slack = tolerance * max(ours, theirs) * bool(rounded_off)
        if a.dimension == "temperature":
            # An oven's settings are round on both scales, as 180 °C and 350 °F are.
            oven = min(ours, theirs) > 100 and not any((it.figure or 0) % 5 for it in (a, b))
            slack = (slack if oven else Fraction(1, 2)) * (a.unit != b.unit)
        if abs(ours - theirs) <= slack:
            return max((a.unit.size, a.meanings[0]), (b.unit.size, b.meanings[0]))[1]
    return None


def mirror_images(a: Value, b: Value) -> bool:
    """Whether the two are equal only if each follows another convention, as 1.250 and 1,250."""
    if not (a.two_way and b.two_way) or a.meanings[0] == b.meanings[0]:
        return False
    return a.meanings[0] in (*b.meanings, *b.remote) and b.meanings[0] in (*a.meanings, *a.remote)


def agreement(a: Value, b: Value) -> Agreement:
    if a.bound * b.bound < 0 or (a.ratio and b.ratio and a.ratio != b.ratio):
        return Agreement.DIFFERENT
    if shared_meaning(a, b):
        return Agreement.EQUAL
    if not {*a.meanings, *a.remote}.isdisjoint({*b.meanings, *b.remote}):
        return Agreement.POSSIBLE
    if _says_less(a, b) or _says_less(b, a):
        return Agreement.POSSIBLE
    return Agreement.NEAR if _is_near(a, b) else Agreement.DIFFERENT


def comparable(a: Value, b: Value) -> bool:
    """Whether the two could fill the same place: a bare number may be of any dimension."""
    kinds = [{_kind(each.dimension) for each in value.meanings} for value in (a, b)]
    if a.dimension in EXACT or b.dimension in EXACT:
        return kinds[0] == kinds[1]
    return a.bare or b.bare or not kinds[0].isdisjoint(kinds[1])


def _kind(dimension: str) -> str:
    return MONEY if dimension.startswith(MONEY) else dimension


def _says_less(a: Value, b: Value) -> bool:
    """As "5" does beside "5 km", "3 May" beside "3 May 2024", and "3" beside "version 3.1"."""
    if b.dimension == "date":
        dates = [each.amount for each in b.meanings]
        if a.dimension != "date":
            return (a.bare or a.dimension == "rank") and any(a.figure in it[::2] for it in dates)
        return any(
            all(part in (None, whole) for part, whole in zip(own.amount, date, strict=True))
            for own in a.meanings
            for date in dates
        )
    if b.unit and b.unit.head and b.figure is not None and a.unit:
        return Meaning(b.unit.head.dimension, b.figure * b.unit.head.size) in a.meanings
    if a.figure is None or not (a.bare or a.dimension == "version"):
        return False
    if b.dimension == "version":
        written = (
            a.meanings[0].amount
            if a.dimension
            else f"{Decimal(a.figure.numerator) / a.figure.denominator:.{max(a.decimals, 0)}f}"
        )
        return f"{b.meanings[0].amount}.".startswith(f"{written}.")
    if b.dimension == "clock":
        return b.meanings[0].amount % 720 == a.figure * 60 % 720
    return a.bare and not b.bare and a.figure == b.figure


def _is_near(a: Value, b: Value) -> bool:
    if a.figure is None or b.figure is None or "version" in (a.dimension, b.dimension):
        return False
    if a.dimension == b.dimension:
        ours, theirs = a.meanings[0].amount, b.meanings[0].amount
    elif a.bare or b.bare:
        ours, theirs = a.figure, b.figure
    else:
        return False
    if a.decimals and b.decimals and a.decimals != b.decimals and a.unit == b.unit:
        # $1.50 is not $1.54, rounded.
        cents = a.dimension.startswith(MONEY) and a.figure < 1000
        step = Fraction(10) ** -min(a.decimals, b.decimals)
        return not cents and abs(a.figure - b.figure) < step / 2
    hedged = (a.rough != b.rough) or (bool(a.bound) != bool(b.bound))
    return hedged and abs(ours - theirs) <= _ROUGH_TOLERANCE * max(abs(ours), abs(theirs))
