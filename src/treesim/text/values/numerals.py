"""Numbers in digits or in words, without their units."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from text_to_num import find_numbers

from treesim.text.plain import letter_runs
from treesim.text.values.value import Meaning, Value

CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety""".split()  # noqa: SIM905
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
SPELT_LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt")
# Arabic, and scripts with no spaces, put letters right beside a number.
LETTER = r"[^\W\d\u0600-\u06ff\u2e80-\ud7ff²³¹⁰-⁹¼-¾⅐-⅞]"

_PARTS = {"half": 2, "halve": 2, "quarter": 4} | {ORDINALS[n]: n for n in range(3, 11)}
_PARTS |= {"eleventh": 11, "twelfth": 12, "sixteenth": 16}
_FRACTION = "[¼-¾⅐-⅞]"
_DIGITS = re.compile(
    rf"""(?:(?<!{LETTER})|(?<=\b[A-Z]{{3}})|(?<=\bRs))(?<![\d\0])(?<!\d\.)(?:
        (?:(?P<whole>\d{{1,9}})\ ?)?(?P<vulgar>{_FRACTION})
        | (?:(?P<units>\d{{1,9}})[ -](?=\d/\d\b))?
          (?P<above>\d{{1,9}})/(?P<below>[1-9]\d{{0,8}})(?![\d/])
        | (?P<figure>
            [1-9]\d?(?:\ \d{{3}}){{1,5}}(?![\d-])(?:[.,]\d+)?
            | \d{{3}}\ (?:0\d\d|\d{{3}}(?=(?:\ \d{{3}})?(?:,\d|\ ?€)))(?:\ \d{{3}}){{0,4}}(?!\d)
              (?:,\d+)?
            | \d+(?:[.,'٫٬]\d+)* | (?<![.,])\.\d+
        )(?:
            (?:[eE]|\ ?[x×*]\ ?10(?:\^|(?=[⁻⁰-⁹¹²³])))(?P<ten>[-+⁻]?[\d⁰-⁹¹²³]{{1,2}})(?![\w])
            | (?:\^|(?=[⁻⁰-⁹¹²³]))(?P<power>[-⁻]?[\d⁰-⁹¹²³]{{1,2}})(?!\d)
            | (?P<rank>(?i:st|nd|rd|th)\b|[ºª]|(?:ème|er|re)\b)
        )?
    )""",
    re.VERBOSE,
)
_GROUPED = {
    (group, point): re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:{re.escape(group)}\d\d)*(?:{re.escape(group)}\d{{3}})+|\d*)"
        rf"(?:{re.escape(point)}\d+)?"
    )
    for group, point in (",.", ".,", " .", " ,", "'.")
}
_NUMBER_WORD = "|".join(
    [*CARDINALS, *ORDINALS[1:], "hundred", "thousand", "[mb]illion", r"(?:eleven|\w+teen|\w+tie)th"]
)
_SPELT = {*CARDINALS, *ORDINALS, "hundred", "thousand", "million", "billion", "eleventh", "twelfth"}
_COMMA = r"(?:(?<=thousand)|(?<=illion)), (?=\w+ hundred)"
_ENGLISH = re.compile(
    rf"\b(?:{_NUMBER_WORD}|twelfth)\b"
    rf"(?:(?:[ -]| and | point |{_COMMA})(?:{_NUMBER_WORD})\b){{0,20}}"
)
_SCALE, _ARTICLE = re.compile("hundred|thousand|[mb]illion"), re.compile(r"\ba $")
_AND = re.compile(" and ")
_WORD = re.compile(r"[^\W\d_]+|[^\s-]")
_PART = re.compile(rf"([ -])({'|'.join(_PARTS)})(s?)\b( of\b)?")
_LOOSE = re.compile(
    r"\b(?:(?P<half>half(?: an? (?=\w))?)|(?P<dozen>(?:a )?dozen)|(?P<couple>couple of)"
    rf"|twice|thrice|a (?P<part>{'|'.join(_PARTS)})(?= of\b|\W*$)"
    r"|(?P<article>an?)(?= (?:hundred|thousand|\w+illion|sec|min|hour|day|week|fort|month|year|dec"
    r"|cent|mile|kilo|met|lit|pound|dollar|euro|inch|ton|cup|tea|table)))(?:\b|(?<= ))"
)
_PRONOUN_BEFORE = re.compile(r"\b(?:no|the|this|that|which|any|every|each|(?:an?|the) \w+)[ -]$")
_PRONOUN_AFTER = re.compile(r"'s| (?:another|who|can|could|should|must|would|may|might)\b")
_NOT_A_PLACE = re.compile(r"\b(?:the|first|second|other|better) $")
_ALSO_WORDS = re.compile(r"sei\b|neuf(?! \w)")  # "you are", and "new"
_HAN = re.compile(
    r"(?<![第星期周\d.])[\d〇零一二两三四五六七八九十百千万萬亿億]{0,18}[〇零一二两三四五六七八九十百千万萬亿億]"
    r"\d{0,4}(?=[个元块本楼岁年月日天人次只张件位名米公小分点円])"
)


class _Word(NamedTuple):
    """A token as text2num wants it."""

    match: re.Match[str]

    def text(self) -> str:
        return self.match[0]

    def nt_separated(self, _previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def number(start: int, stop: int, figure: Fraction | int, dimension: str = "") -> Value:
    figure = figure if isinstance(figure, Fraction) else Fraction(figure)
    return Value(start, stop, (Meaning(dimension, figure),), figure=figure)


def in_digits(text: str, language: str) -> Iterator[Value]:
    for match in _DIGITS.finditer(text):
        if match["vulgar"]:
            part = Fraction(unicodedata.numeric(match["vulgar"])).limit_denominator(10)
            yield number(*match.span(), int(match["whole"] or 0) + part)
        elif match["above"]:
            part = Fraction(int(match["above"]), int(match["below"]))
            value = number(*match.span(), int(match["units"] or 0) + part)
            days = int(match["above"]), int(match["below"])  # "5/3" may be a date
            value.remote = tuple(Meaning("date", (None, *days[::step])) for step in (1, -1))
            value.ratio = days if part > 1 or part.denominator != days[1] else None
            yield value
        elif figure := _figure(match, language):
            yield figure
        else:  # a list such as "2,3,5"
            for item in re.finditer(r"\d{1,18}(?:\.\d{1,18})?", match["figure"]):
                start = match.start() + item.start()
                yield number(start, start + len(item[0]), Fraction(item[0]))


def _figure(match: re.Match[str], language: str) -> Value | None:
    written = match["figure"].replace("٫", ".").replace("٬", ",")
    if len(written) > 40:
        return None
    readings: dict[Fraction, int] = {}  # with their decimals
    for (group, point), pattern in _GROUPED.items() if not written.isdigit() else ():
        if pattern.fullmatch(written):
            plain = written.replace(group, "").replace(point, ".")
            readings.setdefault(Fraction(plain), len(plain.partition(".")[2]))
    if written.isdigit():
        readings[Fraction(int(written))] = 0
    if not readings:
        return None
    likely, *others = readings
    if exponent := match["ten"] or match["power"]:
        power = int(unicodedata.normalize("NFKC", exponent).replace("−", "-"))
        scaled = likely * Fraction(10) ** power if match["ten"] else likely and likely**power
        return number(*match.span(), scaled)
    value = number(*match.span(), likely, "rank" if match["rank"] else "")
    value.decimals, also = readings[likely], tuple(Meaning("", each) for each in others)
    # In English, 1,500 is a count and 3.142 a decimal, but 1.500 may well be either.
    if also and (language != "en" or ("." in written and written.endswith("0"))):
        value.meanings, value.ambiguous = value.meanings + also, True
    else:
        value.remote = also
    if two := re.fullmatch(r"(\d+) (\d+)|(\d),(\d)", written):  # "2 100 W bulbs", "valves 4,5"
        value.remote += tuple(Meaning("", Fraction(it)) for it in two.groups() if it)
    start, stop = match.span()
    before, after = (match.string[a:b] for a, b in ((start - 1, start), (stop, stop + 2)))
    decade = written.endswith("0") and after.lstrip("'")[:1] == "s"
    if len(written) == 2 and (decade or before in ("'", "-", "/")):
        value.remote += tuple(Meaning("", likely + century) for century in (1900, 2000))
    return value


def may_be_spelt(text: str) -> bool:
    """Whether the text may hold an English number in words."""
    lower = text.lower()
    return not letter_runs(text).isdisjoint(_SPELT) or "teenth" in lower or "tieth" in lower


def in_words(text: str, language: str) -> Iterator[Value]:
    """`text` is in lower case."""
    for run in _ENGLISH.finditer(text) if may_be_spelt(text) else ():
        found = [it for span in _numbers_in(text, run) for it in _spelt(text, span, "en")]
        figures = [each.meanings[0].amount for each in found if each.bare]
        if len(found) == len(figures) == 2 and 15 <= figures[0] <= 20 and 10 <= figures[1] < 100:
            is_year = text[found[0].stop : found[1].start] == " "  # "nineteen eighty-four"
            found = [number(*run.span(), 100 * figures[0] + figures[1])] if is_year else found
        for value in found:
            if _SCALE.match(text, value.start):  # "a hundred" is a number, but not "a few hundred"
                if _ARTICLE.search(text, max(value.start - 2, 0), value.start):
                    yield replace(value, start=value.start - 2)
            elif _is_meant(text, value):
                yield _with_part(text, value)
    for match in _LOOSE.finditer(text):
        if loose := _loose(text, match):
            yield loose
    if language in SPELT_LANGUAGES[1:]:
        # The word for 1 is also the article.
        foreign = _spelt(text, (0, len(text)), language)
        yield from (
            value
            for value in foreign
            if value.bare and value.figure != 1 and not _ALSO_WORDS.match(text, value.start)
        )
    for match in _HAN.finditer(text) if not text.isascii() else ():
        if match[0] != "一" and len(match[0]) < 20:
            yield number(*match.span(), _han(match[0]))


def _numbers_in(text: str, run: re.Match[str]) -> Iterator[tuple[int, int]]:
    """text2num reads across any "and", so "one hundred and two hundred" is parted for it."""
    start, stop = run.span()
    ands = list(_AND.finditer(text, start, stop))
    between = text.endswith("between ", 0, start) and not _AND.match(text, stop)
    for joint, following in zip(ands, [*ands[1:], None], strict=False):
        scales = _SCALE.findall(text, start, joint.start())[-1:]
        ahead = _SCALE.findall(text, joint.end(), following.start() if following else stop)[-1:]
        if (scales and scales == ahead) or (between and len(ands) == 1):
            yield start, joint.start()
            start = joint.end()
    yield start, stop


def _spelt(text: str, span: tuple[int, int], language: str) -> Iterator[Value]:
    words = [it for it in _WORD.finditer(text, *span) if it[0] != "," or language != "en"]
    for found in find_numbers(list(map(_Word, words)), language, 0):
        ends = words[found.start].start(), words[found.end - 1].end()
        value = number(*ends, Fraction(str(found.value)), "rank" if found.is_ordinal else "")
        value.decimals = 0 if found.is_ordinal else len(found.text.partition(".")[2])
        yield value


def _is_meant(text: str, value: Value) -> bool:
    """Whether a word is a number here, unlike the "one" of "no one" or an opening "first,"."""
    if value.dimension == "rank":
        return text[value.stop : value.stop + 1] != ","
    if text[value.start : value.stop] != "one":
        return True
    before = text[max(value.start - 24, 0) : value.start]
    return not (_PRONOUN_BEFORE.search(before) or _PRONOUN_AFTER.match(text, value.stop))


def _with_part(text: str, value: Value) -> Value:
    """Extend "two" over "thirds"."""
    part, count = _PART.match(text, value.stop), value.meanings[0].amount
    if not (part and value.bare and 0 < count < _PARTS[part[2]]) or bool(part[3]) != (count > 1):
        return value
    return number(value.start, part.end(3), count / _PARTS[part[2]])


def _loose(text: str, match: re.Match[str]) -> Value | None:
    start, stop = match.start(), match.start() + len(match[0].rstrip())
    if match["half"]:
        named = _NOT_A_PLACE.search(text[max(start - 8, 0) : start]) or text[stop : stop + 1] == "-"
        return None if named else number(start, stop, Fraction(1, 2))
    if match["part"]:
        return number(start, stop, Fraction(1, _PARTS[match["part"]]))
    figure = 12 if match["dozen"] else 1 if match["article"] else 3 if match[0] == "thrice" else 2
    value = number(start, stop, figure)
    value.implied, value.rough = not match["dozen"], bool(match["couple"])
    return value


def _han(written: str) -> int:
    total = group = digit = 0
    for character in written.replace("两", "二"):
        size = int(unicodedata.numeric(character))
        if size >= 10_000:
            total, group, digit = total + (group + digit or 1) * size, 0, 0
        elif size >= 10:
            group, digit = group + (digit or 1) * size, 0
        else:
            digit = digit * 10 + size
    return total + group + digit
