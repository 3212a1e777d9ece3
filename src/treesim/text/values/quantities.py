"""What stands around a number: its sign, scale, unit or currency, hedge, and range."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from treesim.text.values.compounds import compound_unit
from treesim.text.values.lexicon import MONEY, Unit, unit_names
from treesim.text.values.numerals import LETTER
from treesim.text.values.value import Meaning, Value

_SCALES = {"dozen": 12, "hundred": 100, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7}
_SCALES |= {
    name: 1000**power
    for power, names in enumerate(
        (
            "thousand tausend k тысяч тысячи тыс bin",
            "million mn mln mio millions millionen millones millón milioni milhões miljoen milione"
            " milhão milyon миллион миллиона миллионов млн مليون",
            "billion bn bil bln mrd milliard milliards milliarde milliarden miliardi miljard"
            " miliardo bilhão bilhões milyar миллиард миллиарда миллиардов млрд مليار",
            "trillion tn billionen billones trilyon",
        ),
        start=1,
    )
    for name in names.split()
} | {"万": 10**4, "亿": 10**8, "億": 10**8}
_OF_MONEY = {"m": 10**6, "mil": 10**6, "b": 10**9}
_SCALE = re.compile(rf"[ -]?([万亿億]|مليون|مليار|{LETTER}+)", re.IGNORECASE)
_AND_A_HALF = re.compile(r" and a half\b", re.IGNORECASE)
_BELOW_ZERO = " below zero"
_WEEKDAYS_ONLY = re.compile(
    r",? (\()?(?:(?:excluding|not counting|except) weekends|(?:working|business) days)(?(1)\)?)"
)
_UNIT_GAP = re.compile(r"(?: de | d'| of an? |[ -])?")
_UNIT_END = re.compile(r"(?<=[^\W\u2e80-\ud7ff])(?![\w'/]|-\d)|(?<=[%°$€£¥¢₹₽₺.\u2e80-\ud7ff])")
_SMALLER_UNIT = re.compile(r"(h|ft) \d\d? ?((?:m|in)\b)")  # "1h 30m" and "5 ft 11 in"
_PRIME = re.compile(r"""(?:(?P<inch>"|''|′′)|['′])(?![^\W\dx]|['′])""")
# After an opening quote such a mark closes it, and after degrees it is a part of one.
_NO_PRIME = re.compile(r"""(?<![\w'])(["'])(?=\S)(?:(?!\1).)*$|°[\d .'′]+$""", re.DOTALL)
_LONGEST_UNIT, _LONGEST_QUOTE = 28, 400
_CURRENCY = re.compile(r"(?:(?<![A-Za-z])(?:[A-Z]{3}|Rs\.?|kr|[A-Z]{0,2}[$¥])|[$€£¥₹₽₺₩₪]) ?$")
_SIGN = re.compile(r"(?:(?<![\w).%\0-])-|\b(?:minus|negative) )$", re.IGNORECASE)
_OPERAND = re.compile(r"(?:[\d)]|\b[b-z]) $")
_BOUNDS = dict.fromkeys(("more than", "at least", "over", "above", "greater than", ">", "≥"), 1)
_BOUNDS |= dict.fromkeys(("less than", "fewer than", "at most", "up to", "under", "below"), -1)
_BOUNDS |= {">=": 1, "<": -1, "<=": -1, "≤": -1}
_HEDGE = re.compile(
    r"(?<![\w<>=-])(?<!round )(?<!rounds )(?<!add )(?<!adds )"  # "adds up to 10"
    rf"(?:(not? )?({'|'.join(_BOUNDS)})|about|around|nearly|almost|roughly"
    r"|approximately|approx\.|some|~) ?$",
    re.IGNORECASE,
)
RANGE_JOINER = re.compile(r"-|–| – | to ")


def quantities(text: str, numbers: Iterable[Value], language: str) -> list[Value]:
    """`numbers` are in order. One that an earlier one has grown over is left out."""
    found: list[Value] = []
    scales = []
    for value in numbers:
        free = found[-1].stop if found else 0
        if value.start < free:
            continue
        scale = _complete(text, value, free, language) if value.bare else 1
        if value.implied and value.bare and value.figure == 1:
            continue
        _read_hedge(text, value, free)
        if found and _continues(text, found[-1], value):
            total = found[-1].meanings[0].amount + value.meanings[0].amount
            found[-1].meanings, found[-1].stop = (Meaning(value.dimension, total),), value.stop
            found[-1].unit = unit = value.unit
            found[-1].figure = total / unit.size if unit else total
        else:
            found.append(value)
            scales.append(scale)
    for (low, low_scale), (high, scale) in pairwise(zip(found, scales, strict=True)):
        if is_range(text, low, high):
            _share_unit(low, high, scale if low_scale == 1 else 1)
    return found


def is_range(text: str, low: Value, high: Value) -> bool:
    joiner = text[low.stop : high.start]
    between = text[max(low.start - 8, 0) : low.start].lower() == "between "
    return bool(RANGE_JOINER.fullmatch(joiner)) or (between and joiner == " and ")


def _complete(text: str, value: Value, free: int, language: str) -> int:
    """Extend a bare number over what belongs to it. Returns its scale, as of "million"."""
    names, sign = unit_names(language), _read_sign(text, value, free)
    before = _CURRENCY.search(text, max(free, value.start - 5), value.start)
    units = names.get(before[0].strip(), ()) if before else ()
    if before and (units := tuple(each for each in units if each.dimension.startswith(MONEY))):
        value.start = before.start()
        sign *= _read_sign(text, value, free)
    half, scale = _read_half(text, value), 1
    while match := _SCALE.match(text, value.stop):
        word = match[1].lower()
        money = units or _is_money(text, match.end(), names)
        if word == "mil" and language in ("es", "pt"):
            word = "thousand"
        if word in ("bin", "mio") and (language == "en" or text[value.start].isalpha()):
            break
        if not (factor := _SCALES.get(word) or (money and _OF_MONEY.get(word))):
            break
        if match[0] == " K" or scale * factor > 10**15:  # kelvins
            break
        scale, value.stop, value.implied = scale * factor, match.end(), False
    after, stop = _unit_after(text, value.stop, names)
    name = text[value.stop : stop]
    millions = name.lower() == "m"  # "5m" may be that, metres or minutes
    if after and (not units or set(after) & set(units)):
        units, value.stop = tuple(each for each in after if each in (units or after)), stop
        half += _read_half(text, value)
        if text.startswith(_BELOW_ZERO, value.stop):
            sign, value.stop = -1, value.stop + len(_BELOW_ZERO)
        if units == names["days"] and (match := _WEEKDAYS_ONLY.match(text, value.stop)):
            units, value.stop = names["working days"], match.end()

    def amounts(meanings: Iterable[Meaning]) -> list[Fraction]:
        if not half and sign == scale == 1:  # a fraction's arithmetic is slow
            return [each.amount for each in meanings]
        return [sign * (each.amount + half) * scale for each in meanings]

    figures = amounts(value.meanings)
    dates = tuple(each for each in value.remote if each.dimension and not units)
    value.remote = dates + _in_units(amounts(it for it in value.remote if not it.dimension), units)
    value.meanings, value.figure = _in_units(figures, units), figures[0]
    if millions:
        value.meanings += Meaning("", figures[0] * 10**6), Meaning("duration", figures[0] * 60)
    if name.strip() == "M":  # molar, unless the writer is careless of case
        value.remote += Meaning("length", figures[0]), Meaning("", figures[0] * 10**6)
    value.unit, value.implied = units[0] if units else None, value.implied and not half
    value.decimals = value.decimals and value.decimals - (len(str(scale)) - 1)
    return scale


def _in_units(figures: list[Fraction], units: tuple[Unit, ...]) -> tuple[Meaning, ...]:
    if not units:
        return tuple(Meaning("", figure) for figure in figures)
    return tuple(Meaning(u.dimension, each * u.size + u.zero) for each in figures for u in units)


def _read_sign(text: str, value: Value, free: int) -> int:
    match = _SIGN.search(text, max(free, value.start - 9), value.start)
    if not match or (free and match.start() <= free + (match[0] != "-")):
        return 1
    if match[0] != "-" and _OPERAND.search(text, max(match.start() - 2, 0), match.start()):
        return 1
    value.start = match.start()
    return -1


def _read_half(text: str, value: Value) -> Fraction | int:
    if match := _AND_A_HALF.match(text, value.stop):
        value.stop = match.end()
    return Fraction(1, 2) if match else 0


def _is_money(text: str, start: int, names: dict[str, tuple[Unit, ...]]) -> bool:
    return any(each.dimension.startswith(MONEY) for each in _unit_after(text, start, names)[0])


def _unit_after(
    text: str, start: int, names: dict[str, tuple[Unit, ...]]
) -> tuple[tuple[Unit, ...], int]:
    """The longest name of a unit from `start` on, and where it ends."""
    if (prime := _PRIME.match(text, start)) and text[start - 1].isnumeric():
        is_unit = not _NO_PRIME.search(text, max(start - _LONGEST_QUOTE, 0), start)
        return (names["inch" if prime["inch"] else "ft"], prime.end()) if is_unit else ((), start)
    gap = _UNIT_GAP.match(text, start)
    begin = gap.end() if gap else start
    ahead = text[begin : begin + _LONGEST_UNIT]
    if ahead[:1].isdigit() or ahead[:1] in ",.;" or re.match(r"[$€£¥] ?\d|[Aa] [a-z]", ahead):
        return (), start
    if begin == start and ahead[:1] == "s" and text[start - 1] == "0":  # the 1990s
        return (), start
    if smaller := _SMALLER_UNIT.search(text, max(start - 8, 0), begin + 3):
        name = "min" if smaller[1] == "h" else "inch"
        if smaller.start(2) == begin:
            return names[name], smaller.end()
    compound, stop = compound_unit(text, begin, names) or (None, start)
    for end in reversed([match.end() for match in _UNIT_END.finditer(ahead)]):
        name = ahead[:end].replace("° ", "°")
        units = names.get(name) or (len(name) > 1 and names.get(name.lower()))
        if units and begin + end >= stop:
            return units, begin + end
    return (compound,) if compound else (), stop


def _read_hedge(text: str, value: Value, free: int) -> None:
    if match := _HEDGE.search(text, max(free, value.start - 18), value.start):
        value.hedge = value.start - match.start()
        value.bound = _BOUNDS[match[2].lower()] * (-1 if match[1] else 1) if match[2] else 0
        value.rough = not match[2]


def _continues(text: str, first: Value, second: Value) -> bool:
    """Whether two values are one, as in "2 hours 30 minutes"."""
    if not (first.unit and second.unit) or first.dimension != second.dimension:
        return False
    smaller = 0 < second.meanings[0].amount < first.unit.size
    return smaller and text[first.stop : second.start] in ("", " ", " and ")


def _share_unit(low: Value, high: Value, scale: int) -> None:
    """In "5-6 million euros" the scale and the currency hold for both ends."""
    if low.figure is None or high.figure is None or low.ambiguous or high.ambiguous:
        return
    # "Rose 5% to $40" is no range, and only a currency reaches forwards, as in "$5-10".
    if low.unit and low.unit != high.unit and not (high.bare and low.dimension.startswith(MONEY)):
        return
    if low.figure * scale > high.figure or 1900 < low.figure < 2100:
        scale = 1
    if low.figure * scale > high.figure or "rank" in (low.dimension, high.dimension):
        return
    for value, other, factor in (low, high, scale), (high, low, 1):
        unit = value.unit or other.unit
        if value.figure is not None and (factor > 1 or unit is not value.unit):
            figure = value.figure * factor
            value.meanings, value.remote = _in_units([figure], (unit,) if unit else ()), ()
            value.figure, value.unit = figure, unit
