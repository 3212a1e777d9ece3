"""Rebuild the packaged names of units, currencies and months: python scripts/value_names.py

Babel gives the names, from Unicode's CLDR, and Pint the sizes. Together they take a second to
load, which the table spares every command.
"""

import json
import re
from collections import defaultdict
from fractions import Fraction

import pint
from babel.dates import get_month_names
from babel.numbers import get_currency_name, get_currency_symbol
from babel.units import format_unit

from treesim.text.values.lexicon import LANGUAGES, NAMES_FILE

# For each dimension its units, by their CLDR names. The first is the base. Of names that differ
# only in case, the earlier is what the lower case means.
UNITS = {
    "length": """meter kilometer centimeter millimeter micrometer nanometer mile yard foot inch
        nautical-mile light-year""",
    "area": "square-meter square-kilometer square-centimeter hectare acre square-mile square-foot",
    "volume": """liter milliliter centiliter deciliter cubic-meter cubic-centimeter gallon quart
        pint cup fluid-ounce tablespoon teaspoon""",
    "mass": "gram kilogram milligram microgram tonne ton pound ounce",
    "duration": """second minute hour day week month year millisecond microsecond nanosecond decade
        century""",
    "speed": "meter-per-second kilometer-per-hour mile-per-hour knot",
    "temperature": "celsius fahrenheit kelvin",
    "digital": "byte kilobyte megabyte gigabyte terabyte petabyte bit kilobit megabit gigabit",
    "energy": "joule kilojoule calorie kilocalorie kilowatt-hour",
    "power": "watt kilowatt megawatt gigawatt milliwatt horsepower",
    "frequency": "hertz kilohertz megahertz gigahertz",
    "pressure": "pascal hectopascal kilopascal megapascal bar millibar atmosphere",
    "force": "newton",
    "electric:current": "ampere milliampere",
    "electric:voltage": "volt",
    "electric:resistance": "ohm",
    "angle": "degree",
    "concentr:share": "percent",
}
CURRENCIES = """USD EUR GBP JPY CNY INR CHF CAD AUD NZD HKD SGD SEK NOK DKK ISK PLN CZK HUF RON RUB
    UAH TRY ILS AED SAR EGP ZAR NGN KES BRL MXN ARS CLP COP KRW THB IDR MYR PHP VND PKR"""
# These languages put the country after the currency, as in "francs suisses".
HEAD_FIRST = ("fr", "es", "it", "pt", "ar")
COUNTS = 1, 2, 5


def main() -> None:
    registry = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("ten_years = 10 year")  # Pint's decade is a factor of ten
    units: dict[str, list[str]] = {}
    names: dict[str, dict[str, list[str]]] = {each: defaultdict(list) for each in LANGUAGES}

    def add(language: str, name: str, unit: str) -> None:
        name = " ".join(name.replace("\u200f", "").replace("’", "'").split())
        if name and unit not in names[language][name]:
            names[language][name].append(unit)

    for group, listed in UNITS.items():
        category, dimension = group.split(":")[0], group.split(":")[-1]
        base = pint_name(listed.split()[0])
        for unit in listed.split():
            zero, one = (registry.Quantity(Fraction(n), pint_name(unit)).m_as(base) for n in (0, 1))
            spelt = [unit_name(f"{category}-{unit}", count, "long", "en") for count in (1, 2)]
            symbol = unit_name(f"{category}-{unit}", 2, "short", "en")
            units[unit] = [dimension, str(one - zero), str(zero), symbol, *spelt]
            for language in LANGUAGES:
                for length in "long", "short":
                    for count in COUNTS:
                        add(
                            language, unit_name(f"{category}-{unit}", count, length, language), unit
                        )
    for code in CURRENCIES.split():
        add("en", code, code)
        add("en", get_currency_symbol(code, "en"), code)
        for language in LANGUAGES:
            for count in COUNTS:
                name = get_currency_name(code, count, language)
                add(language, name, code)
                add(language, re.split("[ -]", name)[0 if language in HEAD_FIRST else -1], code)
    months = {
        language: {
            name.lower().rstrip("."): number
            for width in ("wide", "abbreviated")
            for context in ("format", "stand-alone")
            for number, name in get_month_names(width, context, language).items()
        }
        for language in LANGUAGES
    }
    table = {"units": units, "currencies": CURRENCIES.split(), "names": names, "months": months}
    text = json.dumps(table, ensure_ascii=False).replace("], ", "],\n")
    NAMES_FILE.write_text(text + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {sum(map(len, names.values())):,} names to {NAMES_FILE}")


def pint_name(unit: str) -> str:
    unit = unit.replace("decade", "ten_years")
    return re.sub("^(square|cubic)_", r"\1 ", unit.replace("-per-", "/").replace("-", "_"))


def unit_name(unit: str, count: int, length: str, language: str) -> str:
    """What follows the number, if anything does."""
    written = format_unit(count, unit, length, locale=language)
    return written.removeprefix(str(count)).strip() if written[0] == str(count) else ""


if __name__ == "__main__":
    main()
