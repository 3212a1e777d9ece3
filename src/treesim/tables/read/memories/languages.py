"""Language codes, in the many ways that tools spell them."""

import re
from functools import lru_cache

_SCRIPTS = {
    "LATIN": "Latn",
    "CYRILLIC": "Cyrl",
    "CHS": "Hans",
    "CHT": "Hant",
}  # gettext's and .NET's
_USUAL_SCRIPTS = {"zh": "Hans", "zh-TW": "Hant", "zh-HK": "Hant", "zh-MO": "Hant", "sr": "Cyrl"}
_RIGHT_TO_LEFT = {"ar", "arz", "ckb", "dv", "fa", "he", "iw", "prs", "ps", "sd", "ug", "ur", "yi"}
_RIGHT_TO_LEFT |= {"Adlm", "Arab", "Hebr", "Nkoo", "Syrc", "Thaa"}


@lru_cache
def normalise(code: str) -> str:
    """`EN_us` and `en_US.UTF-8` as `en-US`, and `ZH-HANT` as `zh-Hant`."""
    language, *rest = re.split("[-_@]", re.sub(r"\.[^@]*", "", code).strip().lower())
    return "-".join([language, *(p.title() if len(p) == 4 else p.upper() for p in rest)])


def language_of(code: str) -> str:
    return code.partition("-")[0]


def direction_of(code: str) -> str:
    """As HTML names it. A script in the code outweighs its language."""
    (language, *rest), _ = _variety(code)
    script = next((part for part in rest if len(part) == 4), language)
    return "rtl" if script in _RIGHT_TO_LEFT else "ltr"


def covers(wide: str, code: str) -> bool:
    """`en` covers `en` and `en-GB`, and `en-GB` covers neither `en` nor `en-US`."""
    return bool(code) and f"{code}-".startswith(f"{wide}-")


@lru_cache
def fits(wanted: str, code: str) -> bool:
    """Whether a text in `code` will do: `de` for `de-AT` and `zh-Hans` for `zh-CN`, not `zh-TW`."""
    (form, region), (other_form, other_region) = _variety(wanted), _variety(code)
    return form == other_form and (region == other_region or not (region and other_region))


def _variety(code: str) -> tuple[list[str], str]:
    """The language with its script and any variant, and the region."""
    language, *rest = (_SCRIPTS.get(part, part) for part in code.split("-") if part != "Euro")
    region = next((part for part in rest if len(part) == 2 or part.isdigit()), "")
    usual = _USUAL_SCRIPTS.get(f"{language}-{region}") or _USUAL_SCRIPTS.get(language, "")
    return [language, *([part for part in rest if part != region] or [usual])], region
