"""Writing the values of two texts in one notation, so that equal values look equal."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import pairwise

from treesim.text.edited import Splice
from treesim.text.lexicons.nomenclature import are_other_symbols
from treesim.text.values.compounds import rates_beside
from treesim.text.values.lexicon import MONEY, Unit, units
from treesim.text.values.numerals import CARDINALS, ORDINALS
from treesim.text.values.quantities import is_range
from treesim.text.values.value import EXACT, Meaning, Value, mirror_images, shared_meaning

_MONTHS = """January February March April May June July August September October November
    December""".split()  # noqa: SIM905
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
# Units that a value is never turned into, and those that read better as words.
_RARE = frozenset(
    """decade century fortnight cent eurocent penny nautical-mile yard centiliter deciliter quart
    pint cubic-centimeter hectopascal millibar kilobit megabit gigabit terabit bit
    radian farad""".split()  # noqa: SIM905
)
_SPELT = re.compile(r"mi|yd|ft|in|c|t|tn|ac|deg|byte|bit|ly|amp|cal")
_JOINED = re.compile(r"-(?:year|month|week|day|hour|minute|bit|inch|foot|mile|metre|meter)$")
_SMALL = frozenset(map(Fraction, range(11)))
_WORDS = {str(figure): word for figure, word in enumerate(CARDINALS[:11])}
_LINE_START = re.compile(r"(?:^|\n|[.!?:] )$")
_LONGEST = 12  # decimals
# Each value is tried against this many of the other text's for a rounded conversion.
_CANDIDATES = 20


def common_notation(
    texts: Sequence[str], values: Sequence[Sequence[Value]], english: bool
) -> tuple[list[list[Splice]], list[str]]:
    """Each text's splices, and a note on each ambiguous value whose reading matters."""
    values = list(map(rates_beside, texts, values, values[::-1]))
    everything = [value for each in values for value in each]
    currencies = {each.dimension for each in everything if each.dimension.startswith(MONEY)}
    spelt = english and _is_prose(texts, values)
    splices: list[list[Splice]] = [[], []]
    notes = []
    for side, text in enumerate(texts):
        versions = any(each.dimension == "version" for each in values[1 - side])
        figures = {each.figure for each in values[1 - side] if each.bare}
        for value, partner in _partners(values[side], values[1 - side]):
            typed = text[value.start : value.stop]
            theirs = texts[1 - side][partner.start : partner.stop] if partner else typed
            meaning = partner and shared_meaning(value, partner)
            if english and _has_mirror_image(value, values[1 - side]):
                # In one language, two texts most likely keep to one convention.
                written = _write(value.meanings[0], value.unit, len(currencies) > 1)
                notes.append(_taken(typed, written))
            elif partner and meaning and value.dimension in EXACT:
                other = typed.lower() == theirs.lower() and are_other_symbols(typed, theirs)
                written = typed if other else min(typed, theirs, key=_plainest)
            elif value.ratio and (not partner or partner.ratio):
                continue
            elif partner and meaning and _is_settled(value, partner):
                # "1500 m" must keep its figure where the other text has a bare 1500.
                kept = value.unit if value.figure in figures and value.dimension else None
                unit = kept or _common_unit(meaning, value, partner)
                written = _write(meaning, unit, len(currencies) > 1)
                if value.ambiguous:
                    notes.append(_taken(typed, written))
            elif not partner and _may_equal(value, values[1 - side]):
                notes.append(f'"{typed}" can be read in two ways, and one is in the other text.')
                continue
            elif value.implied or value.ambiguous or (versions and value.bare and value.decimals):
                continue
            else:
                written = _write_alone(value, typed, len(currencies) > 1)
            if value.dimension == "operator":
                written = value.meanings[0].amount
            elif spelt and written in _WORDS:
                written = _WORDS[written]
            elif typed.lower() == "half" and not values[1 - side]:
                continue
            elif value.unit and (joined := _JOINED.search(typed)) and theirs.endswith(joined[0]):
                written = _figure(value.figure or Fraction(0)) + joined[0]
            splices[side].append(_spaced(text, value, written))
        splices[side] += _ranges(text, values[side])
    return splices, notes


def _taken(typed: str, written: str) -> str:
    return f'"{typed}" can be read in two ways, and was taken as {written}.'


def _has_mirror_image(value: Value, others: Sequence[Value]) -> bool:
    near = others[:_CANDIDATES] if value.two_way else ()
    same = any(it.meanings[0] == value.meanings[0] for it in near)
    return not same and any(mirror_images(value, it) for it in near)


def _may_equal(value: Value, others: Sequence[Value]) -> bool:
    readings = {*value.meanings, *value.remote} if value.two_way else set()
    return any(not readings.isdisjoint(it.meanings) for it in others[:_CANDIDATES])


def _is_prose(texts: Sequence[str], values: Sequence[Sequence[Value]]) -> bool:
    """Whether all plain numbers are small and stand free. The models know those best in words."""
    figures = [{each.figure for each in side if each.bare} for side in values]
    # "One" is often no number, so beside another number it stays a digit.
    if not figures[0] | figures[1] <= _SMALL or (all(figures) and 1 in figures[0] ^ figures[1]):
        return False
    return all(
        each.dimension != "operator" and (not each.bare or _stands_free(text, each))
        for text, side in zip(texts, values, strict=True)
        for each in side
    )


def _stands_free(text: str, value: Value) -> bool:
    before, after = text[value.start - 1 : value.start], text[value.stop : value.stop + 1]
    if (
        after == "."
        and value.stop + 1 < len(text)
        and _LINE_START.search(text, max(value.start - 2, 0), value.start)
    ):
        return False  # the number of a step
    return text[value.start].isalpha() or (before in ' \n("' and after in ' \n.,;?)"')


def _partners(
    ours: Sequence[Value], theirs: Sequence[Value]
) -> Iterator[tuple[Value, Value | None]]:
    by_meaning: dict[Meaning, Value] = {}
    by_dimension = defaultdict(list)
    for value in sorted(theirs, key=lambda it: (it.implied, len(it.meanings))):
        by_dimension[value.dimension].append(value)
        for meaning in value.meanings:
            by_meaning.setdefault(meaning, value)
    for value in ours:
        candidates = [by_meaning[each] for each in value.meanings if each in by_meaning]
        candidates += by_dimension[value.dimension][:_CANDIDATES] if value.figure else []
        yield value, next((each for each in candidates if shared_meaning(value, each)), None)


def _is_settled(a: Value, b: Value) -> bool:
    """Whether one of two equal values says plainly what both mean."""
    if (a.implied and b.implied) or (a.ambiguous and b.ambiguous):
        return False
    if (a.implied or b.implied) and not a.dimension:  # "twice" is more than a 2
        return False
    return a.dimension.startswith(MONEY) or min(len(a.meanings), len(b.meanings)) == 1


def _plainest(text: str) -> tuple[bool, int, str]:
    return not text.isascii(), len(text), text


def _write_alone(value: Value, typed: str, codes: bool) -> str:
    meaning, unit = value.meanings[0], value.unit
    if value.dimension in (*EXACT, "version"):
        return typed
    if len(value.meanings) == 1 or value.dimension == f"{MONEY}USD":
        return _write(meaning, unit, codes)
    # Which kind of pound, degree or krone is left open.
    name = (
        re.search(r" ?°$| [^\W\d]{3,}$", typed.removesuffix(" below zero"))
        if unit and unit.dimension
        else None
    )
    return typed if name is None or value.figure is None else _figure(value.figure) + name[0]


def _spaced(text: str, value: Value, written: str) -> Splice:
    """An operator gets a space on each side, so that "12+4" and "12 + 4" are the same."""
    if value.dimension == "operator":
        written = " " * (text[value.start - 1] != " ") + written + " " * (text[value.stop] != " ")
    elif value.dimension == "date" and text[value.stop : value.stop + 1].isdigit():
        written += " "
    elif not value.start and text[0].isupper() and value.dimension not in EXACT:
        written = written[0].upper() + written[1:]
    return Splice(value.start, value.stop, written)


def _ranges(text: str, values: Sequence[Value]) -> Iterator[Splice]:
    sums = any(each.dimension == "operator" for each in values)  # "x = 10-2"
    for low, high in pairwise(values) if not sums else ():
        if low.dimension == high.dimension not in EXACT and is_range(text, low, high):
            yield Splice(low.stop, high.start, " to ")
            if text[low.stop : high.start] == " and ":
                yield Splice(low.start - len("between "), low.start, "")


@cache
def _usual_units(dimension: str) -> list[Unit]:
    usual = (unit for name, unit in units().items() if name not in _RARE)
    return [unit for unit in usual if unit.dimension == dimension]


def _common_unit(meaning: Meaning, a: Value, b: Value) -> Unit | None:
    """The unit in which the amount is shortest to write, whichever it was given in."""
    if not meaning.dimension:
        return units()["percent"] if a.unit or b.unit or 0 < abs(meaning.amount) < 1 else None

    def length(unit: Unit) -> int:
        figure = (meaning.amount - unit.zero) / unit.size
        return len(_figure(figure)) + 99 * (not _is_decimal(figure))

    own = sorted((it for it in (a.unit, b.unit) if it), key=lambda it: it.symbol)
    own = [it for it in own if it.dimension == meaning.dimension]
    return min([*_usual_units(meaning.dimension), *own], key=length, default=None)


def _write(meaning: Meaning, unit: Unit | None, codes: bool) -> str:
    """`codes` says that currencies must be told apart, so that "$" would not do."""
    dimension, amount = meaning
    if dimension == "date":
        year, month, day = amount
        return " ".join(str(part) for part in (day, _MONTHS[month - 1], year) if part)
    if dimension == "clock":
        minutes, seconds = divmod(round(amount * 60), 60)
        hour, minute = divmod(minutes, 60)
        rest = f":{minute:02}" * bool(minute or seconds) + f":{seconds:02}" * bool(seconds)
        return f"{hour % 12 or 12}{rest} {'pm' if hour >= 12 else 'am'}"
    if dimension == "quarter":
        return f"the {ORDINALS[amount]} quarter"
    if dimension == "version":
        return amount
    if dimension == "rank":
        return _ordinal(int(amount))
    if dimension.startswith(MONEY):
        code, sign = dimension.removeprefix(MONEY), "-" * (amount < 0)
        figure = re.sub(r"(?<=\.\d)$", "0", _figure(abs(amount)))
        if code in _SIGNS and not codes:
            return f"{sign}{_SIGNS[code]}{figure}"
        return f"{sign}{figure} {code}"
    if unit is None or not (unit.dimension or _is_decimal(amount)):
        return _figure(amount)
    figure = _figure((amount - unit.zero) / unit.size)
    if not unit.dimension:
        return f"{figure}%"
    if dimension == "duration" or _SPELT.fullmatch(unit.symbol):
        return f"{figure} {unit.singular if figure == '1' else unit.plural}"
    return f"{figure} {unit.symbol}"


def _ordinal(rank: int) -> str:
    if rank < len(ORDINALS):
        return ORDINALS[rank]
    endings = {} if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{rank}{endings.get(rank % 10, 'th')}"


def _is_decimal(amount: Fraction) -> bool:
    return 10**_LONGEST % amount.denominator == 0


def _figure(amount: Fraction) -> str:
    """With no separator of thousands, since that is what makes a number ambiguous."""
    for name, size in ("trillion", 10**12), ("billion", 10**9), ("million", 10**6):
        if size <= abs(amount.numerator) < 1000 * size and amount % (size // 100) == 0:
            return f"{_figure(amount / size)} {name}"
    if amount.denominator == 1 or not _is_decimal(amount):
        return str(amount)
    return f"{Decimal(amount.numerator) / amount.denominator:f}"
