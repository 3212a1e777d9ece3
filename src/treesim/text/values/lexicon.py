"""The names of units, currencies and months. `scripts/value_names.py` builds the table."""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

NAMES_FILE = Path(__file__).with_name("names.json")
LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt", "ru", "tr", "ar", "zh", "ja")
MONEY = "money "  # a currency's dimension is this and its code

# What people write and CLDR does not list.
_ALSO = {
    "en": """kilo kilos:kilogram, lbs:pound, mcg:microgram, cc:cubic-centimeter, hrs h:hour,
        mins:minute, secs s:second, yrs:year, kph kmh:kilometer-per-hour, l:liter, ml:milliliter,
        tonne tonnes:tonne, Celsius centigrade C degrees_centigrade degrees_C:celsius, amp amps
        A:ampere, Fahrenheit F degrees_F:fahrenheit, per_cent pct:percent, US$ usd bucks:USD,
        eur:EUR, gbp quid pounds_sterling:GBP, RMB renminbi:CNY, Rs Rs.:INR, ₽ roubles:RUB, ₺:TRY,
        $:USD CAD AUD NZD HKD SGD MXN, ¥:JPY CNY, kr:SEK NOK DKK ISK, C$:CAD, AU$:AUD,
        ° degree degrees:degree celsius fahrenheit, ton tons:ton tonne,
        calories:calorie kilocalorie,
        cent cents ¢:cent eurocent, pence penny p:penny,
        Mbps mbps Mbit/s:Mbps, MBps MB/s:MBps, Gbps Gbit/s:Gbps,
        fortnight fortnights:fortnight, mV:millivolt,
        kV:kilovolt, kms:kilometer, kgs:kilogram,
        kb KB:kilobyte, sq_m:square-meter, square_metres:square-meter""",
    "ar": "في_المائة في_المئة بالمائة بالمئة:percent",
    "de": "Grad:degree celsius fahrenheit, Tagen:day, Jahren:year, Monaten:month",
    "es": "grados:degree celsius fahrenheit",
    "fr": "degrés:degree celsius fahrenheit",
    "zh": "元 块:CNY, 公斤:kilogram",
    "ja": "円:JPY",
}
_MORE_UNITS = {
    "cent": (f"{MONEY}USD", "1/100", "0", "cents", "cent", "cents"),
    "eurocent": (f"{MONEY}EUR", "1/100", "0", "cents", "cent", "cents"),
    "Mbps": ("bandwidth", "1", "0", "Mbps", "Mbps", "Mbps"),
    "MBps": ("bandwidth", "8", "0", "MB/s", "MB/s", "MB/s"),
    "Gbps": ("bandwidth", "1000", "0", "Gbps", "Gbps", "Gbps"),
    "penny": (f"{MONEY}GBP", "1/100", "0", "pence", "penny", "pence"),
    "fortnight": ("duration", "1209600", "0", "fortnights", "fortnight", "fortnights"),
    "millivolt": ("voltage", "1/1000", "0", "mV", "millivolt", "millivolts"),
    "kilovolt": ("voltage", "1000", "0", "kV", "kilovolt", "kilovolts"),
}
# After a number, these are more often ordinary words.
_NOT_UNITS = frozenset({"in", "won", "real", "c", "t", "pt", "dec", "a", "e", "y", "o", "d", "u"})


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: str
    size: Fraction = Fraction(1)  # in the dimension's base unit
    zero: Fraction = Fraction(0)  # likewise
    symbol: str = ""
    singular: str = ""
    plural: str = ""


@cache
def _table() -> dict[str, Any]:
    return json.loads(NAMES_FILE.read_text("utf-8"))


@cache
def units() -> dict[str, Unit]:
    """By CLDR's name, or a currency's code."""
    found = {
        name: Unit(dimension, Fraction(size), Fraction(zero), *written)
        for name, (dimension, size, zero, *written) in (_table()["units"] | _MORE_UNITS).items()
    }
    found["percent"] = Unit("", Fraction(1, 100), symbol="%")
    return found | {code: Unit(MONEY + code, symbol=code) for code in _table()["currencies"]}


@cache
def unit_names(language: str) -> dict[str, tuple[Unit, ...]]:
    """What each name may mean, the likeliest first. English names hold in every language."""
    listed = dict(_table()["names"].get(language, {}))
    for entry in filter(None, _ALSO.get(language, "").split(",")):
        names, meanings = entry.split(":")
        listed |= {name.replace("_", " "): meanings.split() for name in names.split()}
    if language == "en":
        for name, meanings in list(listed.items()):
            listed.setdefault(name.replace("meter", "metre").replace("liter", "litre"), meanings)
    found = {
        name: tuple(units()[each] for each in meanings)
        for name, meanings in listed.items()
        if name not in _NOT_UNITS
    }
    for name, candidates in list(found.items()):
        # In lower case, a currency's code may be a word, as TRY is.
        if len(name) > 1 and name.lower() not in _NOT_UNITS and name not in units():
            found.setdefault(name.lower(), candidates)
    return found if language == "en" else unit_names("en") | found


@cache
def month_names(language: str) -> dict[str, int]:
    months = _table()["months"]
    return {"sept": 9, **months["en"], **months.get(language, {})}
