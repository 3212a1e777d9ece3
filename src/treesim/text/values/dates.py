"""Dates and times of day. Every text here is in lower case."""

import re
from collections.abc import Iterator
from functools import cache

from treesim.text.values.lexicon import month_names
from treesim.text.values.numerals import CARDINALS, ORDINALS
from treesim.text.values.value import Meaning, Value

_HOUR = rf"\d\d?|{'|'.join(CARDINALS[1:13])}"
_HALF_DAY = (
    r"[ap]\.m\b(?:\.(?=.))?|[ap]m\b|in the (?:morning|afternoon|evening)\b|(?:nachmittag|abend)s"
)
_CLOCK = re.compile(
    rf"""(?<![\w.:,$€£])(?:
        (?P<offset>(?:half|five|ten|twenty)\ past|(?:a\ )?quarter\ (?:past|to))
        \ (?P<spoken>{_HOUR})\b
        | (?P<hour>{_HOUR})(?:
            (?P<mark>[:.h]|\ h\ )(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?
            | (?<=[a-z])[ -](?P<said>fifteen|thirty|forty-five)\b(?!-)
          )?(?![\d:m]|(?<=h\ \d\d)\ m)(?P<sharp>\ o'clock|\ uhr\b)?
    )(?:\ ?(?P<half>{_HALF_DAY.replace(" ", "[ ]")}))?
    | \b(?:12\ )?(?P<named>noon|midday|midnight)\b""",
    re.VERBOSE,
)
_OFFSETS = {"half past": 30, "quarter past": 15, "quarter to": -15}
_OFFSETS |= {"five past": 5, "ten past": 10, "twenty past": 20}
_OFFSETS |= {"fifteen": 15, "thirty": 30, "forty-five": 45}
_NUMERIC = re.compile(
    r"(?<![\w./-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:t(?=\d))?|(\d\d?)([-/.])(\d\d?)\6(\d{4}|\d\d))"
    r"(?:(?<=t)|(?![\w/]|[.-]\d))"
)
_HAN = re.compile(r"(?:(\d{4})年)?(\d\d?)月(\d\d?)[日号]")
_QUARTER = re.compile(
    rf"\b(?:q([1-4])|(?:the )?(?:({'|'.join(ORDINALS[1:5])})|([1-4])[a-z]{{2}})[ -]quarter)\b"
)
_TEENS = [f"{CARDINALS[n]}th" for n in range(11, 20)]
_DAYS = {word: day for day, word in enumerate([*ORDINALS, *_TEENS, "twentieth"]) if day}
_DAYS |= {f"twenty-{ORDINALS[n]}": 20 + n for n in range(1, 10)}
_DAYS |= {"twelfth": 12, "thirtieth": 30, "thirty-first": 31}


def read_dates(text: str, language: str) -> Iterator[Value]:
    for match in _NUMERIC.finditer(text):
        if match[1]:
            readings = [(int(match[1]), int(match[3]), int(match[4]))]
        elif len(match[8]) == 2 and match[6] != "/":
            continue  # more likely a version or a code
        else:
            a, b, year = int(match[5]), int(match[7]), int(match[8])
            year += 0 if len(match[8]) == 4 else 2000 if year < 60 else 1900
            readings = [(year, b, a), (year, a, b)]
        yield from _date(match, readings)
    for match in _HAN.finditer(text) if not text.isascii() else ():
        yield from _date(match, [(match[1] and int(match[1]), int(match[2]), int(match[3]))])
    yield from _named_dates(text, language)
    for match in _QUARTER.finditer(text) if "q" in text else ():
        quarter = ORDINALS.index(match[2]) if match[2] else int(match[1] or match[3])
        yield Value(*match.span(), (Meaning("quarter", quarter),))


def _named_dates(text: str, language: str) -> Iterator[Value]:
    months, (mention, pattern) = month_names(language), _named_patterns(language)
    for match in pattern.finditer(text) if mention.search(text) else ():
        day, year = match["before"] or match["after"], match["year"] and int(match["year"])
        # "The first may fail" and "5 may leave" hold no date.
        verb = match["month"] == "may" and re.match(
            r" (?:be|have|not|\w+ (?:the|a))\b", text[match.end() :]
        )
        if (day or year) and not (verb and not year):
            number = day and (_DAYS.get(day) or int(day))
            yield from _date(match, [(year, months[match["month"]], number)])


@cache
def _named_patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    names = "|".join(map(re.escape, sorted(month_names(language), key=len, reverse=True)))
    words, ending = "|".join(_DAYS), r"(?:st|nd|rd|th|er)?"
    return re.compile(rf"\b(?:{names})\b"), re.compile(
        rf"(?<![\w.,:])(?:(?:the )?(?P<before>\d\d?|(?:{words})(?= of)){ending}\.?"
        rf"(?: of | de |[ -]))?(?P<month>{names})\b"
        rf"(?(before)|(?:\.? (?:the )?(?P<after>\d\d?|{words}){ending}(?![\w%]|[.,:]\d))?)"
        r"(?:\.?(?:,? | de | of |-)(?P<year>[12]\d{3})(?!\w|[.,]\d))?"
    )


def _date(match: re.Match[str], readings: list) -> Iterator[Value]:
    """Each reading is a year, a month and a day, of which the first or last may be missing."""
    meanings = tuple(
        Meaning("date", (year or None, month, day or None))
        for year, month, day in dict.fromkeys(readings)
        if 1 <= month <= 12 and (day or 1) <= 31
    )
    if meanings:
        yield Value(*match.span(), meanings, ambiguous=len(meanings) > 1)


def read_clocks(text: str, language: str) -> Iterator[Value]:
    for match in _CLOCK.finditer(text):
        if match["named"]:
            yield Value(*match.span(), (Meaning("clock", 720 * (match["named"] != "midnight")),))
            continue
        written, half, sharp = match["hour"] or match["spoken"], match["half"], match["sharp"]
        hour = int(written) if written.isdigit() else CARDINALS.index(written)
        if language == "de" and half == "am":  # "at the"
            half = None
        offset, stop = match["offset"] or match["said"], match.end() - 3 * (half != match["half"])
        mark = (match["mark"] or "").strip()
        marked = half or sharp or offset or mark in (":", "h")
        if not marked or hour > (12 if half else 24):
            continue
        minutes = int(match["minute"] or 0) + int(match["second"] or 0) / 60
        minutes += _OFFSETS.get((offset or "").removeprefix("a "), 0)
        if half:
            hours = [hour % 12 + 12 * (half[0] == "p" or half.endswith(("noon", "evening", "s")))]
        elif hour > 12 or written[0] == "0" or mark == "h" or sharp == " uhr":
            hours = [hour]
        else:
            hours = [hour, hour + 12]
        times = (Meaning("clock", (each * 60 + minutes) % 1440) for each in hours)
        yield Value(match.start(), stop, tuple(times))
