"""Which columns say whose a row is, wherever it stands in its file."""

import re
from collections.abc import Sequence

from treesim.tables.cells import name_key

PUPILS = r"(student|pupil)(id|number|name)?"
PEOPLE = rf"{PUPILS}|userid|username|email(address)?|(your|full)?name"
# Not "index" or "row", which are positions.
IDENTITIES = (
    r"id|uid|uuid|qid|(question|case|test|testcase|item|sample|example|task|answer|response)id",
    PEOPLE,
)
_PERSON = re.compile(
    rf"{PEOPLE}|(your|students?|pupils?)?((first|last|given|family|middle|full|sur|fore)name|email)"
    r"|first|last|(learner|candidate|participant|respondent)(id|number|name)?|(id|roll)number"
)
_POSITION = re.compile(r"index|row|line|unnamed\d+|")


def person_columns(names: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(names) if _PERSON.fullmatch(name_key(name))]


def lasting_columns(names: Sequence[str]) -> list[int]:
    """Those that a row keeps when its file is sorted."""
    return [at for at, name in enumerate(names) if not _POSITION.fullmatch(name_key(name))]


def known_columns(names: Sequence[str]) -> list[int]:
    """The IDs and people's names."""
    ids = [at for at, name in enumerate(names) if re.fullmatch(IDENTITIES[0], name_key(name))]
    return sorted([*ids, *person_columns(names)])


def naming_columns(names: Sequence[str]) -> list[int]:
    """If no column is known to name the rows, any may."""
    return known_columns(names) or lasting_columns(names)
