"""Units that are made of others, such as m/s² and N·m."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from treesim.text.values.lexicon import MONEY, Unit
from treesim.text.values.value import Meaning, Value

# Dimensions that have a name of their own, with the size of their base unit in those of the parts.
_NAMED = {
    "speed": ({"length": 1, "duration": -1}, Fraction(1)),
    "bandwidth": ({"digital": 1, "duration": -1}, Fraction(125_000)),
    "area": ({"length": 2}, Fraction(1)),
    "volume": ({"length": 3}, Fraction(1, 1000)),
    "concentration": ({"amount": 1, "length": -3}, Fraction(1000)),
}
# "5 km an hour" is a rate, and "5 km an hour ago" is none.
_EACH = (
    r" (?:an?|each|every) (?=(?:second|minute|hour|day|week|month|year)\b"
    r"(?! (?:ago|later|earlier|before|after|or|and a)\b))"
)
_PART = re.compile(
    rf"(?P<join>(?P<divided>/| per |{_EACH})|[·⋅]|)(?P<name>[^\W\d²³¹]+)"
    r"(?:(?:\^|(?=[⁻²³]))(?P<power>[-⁻]?[123¹²³])|(?P<spoken> squared| cubed))?(?!\w)"
)
_DIGITS = str.maketrans("⁻¹²³", "-123")
_MOST_PARTS = 4


def compound_unit(
    text: str, start: int, names: Mapping[str, tuple[Unit, ...]]
) -> tuple[Unit, int] | None:
    """The unit that begins at `start`, if it has several parts or a power, and where it ends."""
    powers: Counter[str] = Counter()
    parts: list[tuple[Unit, int]] = []
    size, stop = Fraction(1), start
    while len(parts) < _MOST_PARTS and (part := _PART.match(text, stop)):
        units = names.get(part["name"]) or names.get(part["name"].lower() * (len(part["name"]) > 1))
        if not units or bool(part["join"]) != bool(parts) or not _can_combine(units[0]):
            break
        power = {" squared": 2, " cubed": 3}.get(part["spoken"])
        power = power or int((part["power"] or "1").translate(_DIGITS))
        power *= -1 if part["divided"] else 1
        simple, base = _NAMED.get(units[0].dimension, ({units[0].dimension: 1}, 1))
        powers.update({name: each * power for name, each in simple.items()})
        size, stop = size * (units[0].size * base) ** power, part.end()
        parts.append((units[0], power))
    if not parts or (len(parts) == 1 and parts[0][1] == 1):
        return None
    dimension = " ".join(f"{name}^{power}" for name, power in sorted(powers.items()))
    for name, (simple, base) in _NAMED.items():
        if simple == powers:
            dimension, size = name, size / base
    # "5 mg" says less than "5 mg per day", and does not deny it.
    head = parts[0][0] if len(parts) == 2 and parts[1][1] == -1 else None
    written = text[start:stop]
    return Unit(dimension, size, Fraction(0), written, written, written, head), stop


def rates_beside(text: str, values: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    """Only the "5 mg" of "5 mg a day" if `others` has no such rate: its text may say "daily"."""
    kinds = {each.dimension for each in others}
    return [it if it.dimension in kinds else _without_divisor(text, it) for it in values]


def _without_divisor(text: str, value: Value) -> Value:
    unit = value.unit
    if not (unit and unit.head and value.figure and text.endswith(unit.symbol, 0, value.stop)):
        return value
    part = _PART.match(text, value.stop - len(unit.symbol))
    meaning = Meaning(unit.head.dimension, value.figure * unit.head.size)
    return replace(value, stop=part.end(), unit=unit.head, meanings=(meaning,)) if part else value


def _can_combine(unit: Unit) -> bool:
    return bool(unit.dimension) and not unit.zero and not unit.dimension.startswith(MONEY)
