"""Every value in a cleaned text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from treesim.text.plain import letter_runs
from treesim.text.values import dates, literals, numerals
from treesim.text.values.quantities import quantities
from treesim.text.values.value import Value

_DIGIT = re.compile(r"[\d¼-¾⅐-⅞²³₀-₉]")
# Without a digit, a spelt number or one of these, an English text holds no number, date or time.
_CUES = frozenset(
    """trillion half dozen couple twice thrice quarter noon midday midnight minute hour day week
    fortnight month year decade century mile kilo kilometre kilometer metre meter litre liter pound
    dollar euro inch ton tonne cup teaspoon tablespoon""".split()  # noqa: SIM905
)


def read_values(text: str, language: str = "en") -> Sequence[Value]:
    """In order of position. English is read in any text, beside `language`."""
    return _read_values(text, language)  # a cache would tell a default from the same argument


@lru_cache(maxsize=8192)
def _read_values(text: str, language: str) -> Sequence[Value]:
    found: list[Value] = []
    rest = text

    def claim(values: Iterable[Value]) -> None:
        """Keep these, and hide their characters from the readers that follow."""
        nonlocal rest
        pieces, done = [], 0
        for value in sorted(values, key=lambda it: (it.start, -it.stop)):
            if value.start >= done:
                found.append(value)
                pieces += [rest[done : value.start], "\0" * (value.stop - value.start)]
                done = value.stop
        rest = "".join([*pieces, rest[done:]])

    if literals.MAY_HOLD_CODE.search(text):
        claim(literals.read_code(text))
    digits = _DIGIT.search(rest)
    if digits or language != "en" or _has_cue(rest):
        claim(dates.read_dates(_lower(rest), language))
        claim(dates.read_clocks(_lower(rest), language))
        if digits:
            claim(each for each in literals.read_versions(rest) if not _has_unit(rest, each))
            claim(literals.read_identifiers(rest))
        numbers = list(numerals.in_digits(rest, language)) if digits else []
        numbers += numerals.in_words(_lower(rest), language)
        claim(quantities(rest, sorted(numbers, key=lambda it: (it.start, -it.stop)), language))
    if literals.MAY_HOLD_OPERATOR.search(text):
        # To an operator, any value is an operand.
        operators = literals.read_operators(rest.replace("\0", "0"))
        claim(
            each for each in operators if not text.startswith(("times a ", "times an "), each.start)
        )
    return sorted(found, key=lambda value: value.start)


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer


def _has_cue(text: str) -> bool:
    text = text.replace("İ", "i")
    return not _CUES.isdisjoint(letter_runs(text)) or numerals.may_be_spelt(text)


def _has_unit(text: str, version: Value) -> bool:
    """Whether what looked like a version is a measure, as in "Add 2.5 kg"."""
    ahead = text[version.start : version.stop + 30]
    if not re.fullmatch(r"\d+\.\d+", ahead[: version.stop - version.start]):
        return False
    measure = quantities(ahead, [next(numerals.in_digits(ahead, "en"))], "en")[0]
    return measure.stop > version.stop - version.start
