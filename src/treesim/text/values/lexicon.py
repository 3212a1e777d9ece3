"""The names of units, currencies and months. `scripts/value_names.py` builds the table."""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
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
        Mbps:Mbps, MBps:MBps, Gbps:Gbps, GBps:GBps, kbps:kbps, Mbit:megabit, Gbit:gigabit,
        mol mole moles:mole, molar:molar, fortnight fortnights:fortnight, mV:millivolt,
        kV:kilovolt, kms:kilometer, kgs:kilogram, eV:electronvolt, Ah:ampere-hour, Wh:watt-hour,
        kb KB:kilobyte, M:molar, Nm newton_metres newton_meters:newton-meter, Tb Tbit:terabit,
        rad radian radians:radian, percentage_point percentage_points:percentage-point,
        basis_point basis_points:basis-point, calendar_day calendar_days:day,
        business_day business_days working_day working_days workday workdays weekday weekdays
        banking_day banking_days:working-day, working_week working_weeks:working-week,
        sq_m:square-meter, square_metres:square-meter""",
    "ar": "في_المائة في_المئة بالمائة بالمئة:percent, أيام_عمل يوم_عمل:working-day",
    "de": """Grad:degree celsius fahrenheit, Tagen:day, Jahren:year, Monaten:month,
        Werktag Werktage Werktagen Arbeitstag Arbeitstage Arbeitstagen:working-day""",
    "es": """grados:degree celsius fahrenheit,
        día_hábil días_hábiles día_laborable días_laborables días_laborales:working-day""",
    "fr": """degrés:degree celsius fahrenheit,
        jour_ouvré jours_ouvrés jour_ouvrable jours_ouvrables:working-day""",
    "it": "giorno_lavorativo giorni_lavorativi:working-day",
    "nl": "werkdag werkdagen:working-day",
    "pt": "dia_útil dias_úteis:working-day",
    "zh": "元 块:CNY, 公斤:kilogram, 个工作日:working-day",
    "ja": "円:JPY, 営業日:working-day",
}
_MORE_UNITS = {
    "cent": (f"{MONEY}USD", "1/100", "0", "cents", "cent", "cents"),
    "eurocent": (f"{MONEY}EUR", "1/100", "0", "cents", "cent", "cents"),
    "Mbps": ("bandwidth", "1", "0", "Mbps", "Mbps", "Mbps"),
    "MBps": ("bandwidth", "8", "0", "MB/s", "MB/s", "MB/s"),
    "Gbps": ("bandwidth", "1000", "0", "Gbps", "Gbps", "Gbps"),
    "GBps": ("bandwidth", "8000", "0", "GB/s", "GB/s", "GB/s"),
    "kbps": ("bandwidth", "1/1000", "0", "kbps", "kbps", "kbps"),
    "mole": ("amount", "1", "0", "mol", "mole", "moles"),
    "molar": ("concentration", "1", "0", "mol/L", "molar", "molar"),
    "newton-meter": ("force^1 length^1", "1", "0", "N·m", "newton-meter", "newton-meters"),
    "terabit": ("digital", "125e9", "0", "Tb", "terabit", "terabits"),
    "percentage-point": ("points", "1", "0", *(f"percentage point{s}" for s in ("s", "", "s"))),
    "basis-point": ("points", "1/100", "0", "basis points", "basis point", "basis points"),
    "farad": ("capacitance", "1", "0", "farads", "farad", "farads"),
    "radian": ("angle", "57.29577951", "0", "radians", "radian", "radians"),
    "electronvolt": ("energy", "1.602176634e-19", "0", "eV", "electronvolt", "electronvolts"),
    "watt-hour": ("energy", "3600", "0", "Wh", "watt-hour", "watt-hours"),
    "ampere-hour": ("charge", "1", "0", "Ah", "ampere-hour", "ampere-hours"),
    "penny": (f"{MONEY}GBP", "1/100", "0", "pence", "penny", "pence"),
    "fortnight": ("duration", "1209600", "0", "fortnights", "fortnight", "fortnights"),
    "working-day": ("working time", "1", "0", "working days", "working day", "working days"),
    "working-week": ("working time", "5", "0", "working weeks", "working week", "working weeks"),
    "millivolt": ("voltage", "1/1000", "0", "mV", "millivolt", "millivolts"),
    "kilovolt": ("voltage", "1000", "0", "kV", "kilovolt", "kilovolts"),
}
# A prefix's case is its meaning, so every symbol that one can make must be known.
_PREFIXES = {"p": -12, "n": -9, "μ": -6, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12}
_PREFIXED = {"g": "gram", "m": "meter", "J": "joule", "W": "watt", "V": "volt", "A": "ampere"}
_PREFIXED |= {"Ω": "ohm", "Hz": "hertz", "Pa": "pascal", "N": "newton", "mol": "mole", "M": "molar"}
_PREFIXED |= {"eV": "electronvolt", "Wh": "watt-hour", "Ah": "ampere-hour", "L": "liter"}
_PREFIXED |= {"Nm": "newton-meter", "F": "farad"}
# These are more often something else: in capitals mm, km and mL, or a time, a page or a lira.
_NOT_PREFIXED = ("MM", "GM", "kM", "ML", "GL", "Gm", "Gg", "um", "pm", "pg", "TL", "TM", "TV", "TA")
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
    head: "Unit | None" = None  # of a rate, what is divided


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
    lowered: dict[str, tuple[Unit, ...]] = {}
    for name, candidates in found.items():
        # In lower case, a currency's code may be a word, as TRY is.
        code = name in _table()["currencies"]
        if len(name) > 1 and name.lower() not in _NOT_UNITS and not code:
            lowered[name.lower()] = (*lowered.get(name.lower(), ()), *candidates)
    return (_prefixed() if language == "en" else unit_names("en")) | lowered | found


def _prefixed() -> dict[str, tuple[Unit, ...]]:
    found: dict[str, tuple[Unit, ...]] = {}
    for (prefix, power), (base, name) in product(_PREFIXES.items(), _PREFIXED.items()):
        if prefix + base not in _NOT_PREFIXED:
            unit, symbol = units()[name], prefix.replace("u", "μ") + base
            size = unit.size * Fraction(10) ** power
            found[prefix + base] = (Unit(unit.dimension, size, symbol=symbol),)
    for power, prefix in enumerate("KMGTP", start=1):
        found[f"{prefix}iB"] = (Unit("digital", Fraction(1024**power), symbol=f"{prefix}iB"),)
    return found


@cache
def month_names(language: str) -> dict[str, int]:
    months = _table()["months"]
    return {"sept": 9, **months["en"], **months.get(language, {})}
