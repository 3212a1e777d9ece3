"""Reading the values and units of the numbers in a sentence."""

import re
import unicodedata
from dataclasses import dataclass

from treesim.differences.aligned_pair import Side
from treesim.differences.opposites import word_groups, word_set

CARDINALS = [
    *word_groups(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety"""
    )[0]
]
_VALUES = [*range(20), *range(20, 100, 10)]
_SMALL = dict(zip(CARDINALS, _VALUES, strict=True))
_IRREGULAR = {
    1: "first",
    2: "second",
    3: "third",
    5: "fifth",
    8: "eighth",
    9: "ninth",
    12: "twelfth",
}
_ORDINALS = {
    _IRREGULAR.get(value, re.sub("y$", "ie", word) + "th"): value
    for word, value in _SMALL.items()
    if value
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "lakh": 1e5, "crore": 1e7}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "bln": 1e9}
_PARTS = {"half": 2, "quarter": 4} | {word: n for word, n in _ORDINALS.items() if 2 < n <= 10}
_ALONE = {"twice": 2, "thrice": 3, "noon": 12, "midday": 12, "midnight": 0}
_UNITS = {
    name: (dimension, float(size))
    for dimension, text in {
        "share": "0.01 % percent pct",
        "time": """0.001 ms millisecond, 1 second sec, 60 minute min, 3600 hour hr h, 86400 day,
            604800 week, 1209600 fortnight, 2629800 month, 31557600 year yr, 315576000 decade,
            3155760000 century""",
        "length": """1e-9 nm, 0.001 mm millimetre millimeter, 0.01 cm centimetre centimeter,
            1 m metre meter, 1000 km kilometre kilometer, 0.0254 inch, 0.3048 foot ft, 0.9144 yard,
            1609.344 mile""",
        "mass": """1e-6 mcg µg μg microgram, 0.001 mg milligram, 1 g gram, 1000 kg kilo kilogram,
            1e6 tonne ton, 28.35 ounce oz, 453.6 lb pound""",
        "volume": "0.001 ml millilitre milliliter, 1 l litre liter, 3.785 gallon",
        "data": "1e3 kb kilobyte, 1e6 mb megabyte, 1e9 gb gigabyte, 1e12 tb terabyte",
        "speed": "1 kph, 1.609 mph",
        "voltage": "0.001 mv millivolt, 1 v volt, 1000 kv kilovolt",
        "dollars": "1 $ us$ dollar usd, 0.01 cent",
        "euros": "1 € euro eur",
        "sterling": "1 £ gbp",
        "yen": "1 ¥ yen",
        "celsius": "1 celsius centigrade",
        "fahrenheit": "1 fahrenheit",
    }.items()
    for size, *names in word_groups(text)
    for name in names
}
_HALF_DAYS = {"am": 0, "a.m.": 0, "a.m": 0, "pm": 12, "p.m.": 12, "p.m": 12}
_ROUGH = word_set("about around nearly almost roughly approximately some ~")
_BOUNDS = dict.fromkeys(("more than", "at least", "over", "above", "greater than"), 1)
_BOUNDS |= dict.fromkeys(("less than", "fewer than", "at most", "up to", "under", "below"), -1)
_DIGITS = re.compile(r"([-−]?(?:\d{1,18}(?:,\d{3}){0,6}(?:\.\d+)?|\.\d+))(?:([:/])(\d{1,9}))?(\D*)")
_STARTS = {*_SMALL, *_ORDINALS, *_SCALES, *_ALONE, "half", "quarter", "couple", "a", "an"}


@dataclass(slots=True)
class Quantity:
    start: int
    end: int
    value: float
    dimension: str = ""
    size: float = 1.0  # of the unit, in the dimension's base unit
    bound: int = 0  # 1 for "at least" and -1 for "at most"
    rough: bool = False
    decimals: int = 0
    implied: bool = False  # "an hour", which is no claim to count anything

    @property
    def tokens(self) -> range:
        return range(self.start, self.end)


def read_quantities(side: Side) -> list[Quantity]:
    found: list[Quantity] = []
    for token, word in enumerate(side.words):
        free = found[-1].end if found else 0
        possible = word in _STARTS or not word.isalpha()
        if token >= free and possible and (quantity := _read_value(side, token)):
            _read_unit(side, quantity)
            if not quantity.implied or quantity.dimension:
                _read_hedge(side, quantity, free)
                found.append(quantity)
    return found


def _read_value(side: Side, start: int) -> Quantity | None:
    word, following = side.words[start], side.word(start + 1)
    attached = start > 1 and side.words[start - 1] == "-" and not side.sentence.spaces[start - 2]
    if attached and side.tags[start - 2] == "NNP":
        return None  # part of a name, such as "COVID-19"
    if match := _DIGITS.fullmatch(word):
        return _read_digits(side, start, match)
    if len(word) == 1 and unicodedata.category(word) == "No":
        return Quantity(start, start + 1, unicodedata.numeric(word))
    if word in _ALONE:
        return Quantity(start, start + 1, _ALONE[word], "" if word[0] == "t" else "clock")
    if word == "half":
        if side.word(start + 2) in _SCALES:
            return _read_words(side, Quantity(start, start + 2, 0.5))
        return Quantity(start, start + 1 + (following in ("a", "an")), 0.5, "share")
    if word in ("a", "an"):
        quantity = _read_words(side, Quantity(start, start + 1, 1))
        quantity.implied = quantity.end == start + 1
        return quantity
    if word == "couple" and following == "of":
        return Quantity(start, start + 2, 2, rough=True)
    if word in _ORDINALS and side.word(start + 1) != ",":
        return Quantity(start, start + 1, _ORDINALS[word], "rank")
    if word == "one" and (
        side.tags[start] != "CD" or side.word(start - 1) in ("no", "the", "this")
    ):
        return None
    if word in _SMALL or word in _SCALES:
        return _read_words(side, Quantity(start, start + 1, _SMALL.get(word, _SCALES.get(word, 0))))
    return None


def _read_digits(side: Side, start: int, match: re.Match[str]) -> Quantity | None:
    digits, mark, rest, suffix = match.groups()
    quantity = Quantity(start, start + 1, float(digits.replace(",", "").replace("−", "-")))
    quantity.decimals = len(digits.partition(".")[2])
    if mark == ":":
        quantity.value += int(rest) / 60
        quantity.dimension = "clock"
    elif mark and int(rest):
        quantity.value /= int(rest)
        quantity.dimension = "share"
    if suffix in ("st", "nd", "rd", "th"):
        quantity.dimension = "rank"
    elif suffix in _HALF_DAYS:
        quantity.value, quantity.dimension = quantity.value % 12 + _HALF_DAYS[suffix], "clock"
    elif suffix in _SHORT_SCALES:
        quantity.value *= _SHORT_SCALES[suffix]
    elif suffix in _UNITS:
        quantity.dimension, quantity.size = _UNITS[suffix]
    elif suffix not in ("", "s", "."):
        return None
    following = side.word(start + 1)
    if following in _SHORT_SCALES and (following != "m" or side.word(start - 1) in _UNITS):
        quantity.value *= _SHORT_SCALES[following]
        quantity.end += 1
    return _read_words(side, quantity)


def _read_words(side: Side, quantity: Quantity) -> Quantity:
    """Extend a number over the words that continue it, as in "two hundred and twenty-one"."""
    total, group = 0.0, quantity.value
    spelt = side.words[quantity.start].isalpha()
    while not quantity.dimension and quantity.end - quantity.start < 20:
        joiner = side.word(quantity.end)
        at = quantity.end + (joiner == "-" or (joiner == "and" and group % 100 == 0))
        word = side.word(at)
        room = 100 if group % 100 == 0 else 10 if group % 10 == 0 and group % 100 > 10 else 0
        part = _PARTS.get(word.removesuffix("s"))
        if word in _SCALES and joiner != "and":
            group *= _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        elif spelt and _SMALL.get(word, 100) < room and group + total:
            group += _SMALL[word]
        elif spelt and _ORDINALS.get(word, 100) < room and side.word(at - 1) == "-":
            group += _ORDINALS[word]
            quantity.dimension = "rank"
        elif (
            spelt
            and part
            and group < part
            and (side.word(at + 1) == "of" or joiner == "-" or side.tags[at][0] == "N")
        ):
            group /= part
            quantity.dimension = "share"
        elif side.words[at : at + 3] == ["and", "a", "half"]:
            group, at = group + 0.5, at + 2
        else:
            break
        quantity.end = at + 1
    quantity.value = total + group
    return quantity


def _read_unit(side: Side, quantity: Quantity) -> None:
    at = quantity.end + (side.word(quantity.end) in ("-", "degrees", "°"))
    word = side.word(at)
    if word in _HALF_DAYS and not quantity.implied:
        if "." in side.words[quantity.start]:
            hours, minutes = divmod(round(quantity.value * 100), 100)
            quantity.value = hours + minutes / 60
        quantity.value, quantity.dimension = quantity.value % 12 + _HALF_DAYS[word], "clock"
    elif word == "o'clock":
        quantity.dimension = "clock"
    elif (word, side.word(at + 1)) == ("per", "cent"):
        quantity.dimension, quantity.size = _UNITS["%"]
        at += 1
    elif quantity.dimension in ("", "share") and word and side.lemmas[at] in _UNITS:
        quantity.dimension, quantity.size = _UNITS[side.lemmas[at]]
    else:
        if side.word(quantity.start - 1) in ("$", "us$", "€", "£", "¥"):
            quantity.start -= 1
            quantity.dimension, quantity.size = _UNITS[side.words[quantity.start]]
        return
    quantity.end = at + 1


def _read_hedge(side: Side, quantity: Quantity, free: int) -> None:
    before = side.words[max(free, quantity.start - 2) : quantity.start]
    for phrase in before, before[1:]:
        if bound := _BOUNDS.get(" ".join(phrase)):
            quantity.start -= len(phrase)
            negated = side.word(quantity.start - 1) in ("no", "not")
            quantity.start -= negated
            quantity.bound = -bound if negated else bound
            return
    if before and before[-1] in _ROUGH:
        quantity.start -= 1
        quantity.rough = True
