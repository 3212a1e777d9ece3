"""Tells a form's questions from the columns that say who filled it in, and when."""

import re
from enum import Enum, auto

from treesim.tables.cells import name_key
from treesim.tables.table import Table
from treesim.tasks.identity import IDENTITIES

# As Microsoft Forms and Google Forms name a question's points and feedback.
COMPANION = re.compile(r"(\w+) - (.+)|(.+) \[(\w+)\]", re.DOTALL)
_RECORDS = re.compile(
    "|".join(IDENTITIES)
    + r"|timestamp|(start|end|completion|submission|lastmodified)(time|date)|timetaken|ipaddress"
    r"|(date|time)?submitted(at|on)?|(total)?(score|points)|quizfeedback"
)
_PERSONAL = re.compile(
    r"(sur|fore|first|last|nick|user)?name|first|last|family|given|middle|full|e|e?mail|id|phone"
    r"|student|pupil|learner|candidate|participant|respondent|roll|initials"
)
# These say something about a pupil in one form, and are what is asked in another.
_EITHER = re.compile(
    r"date|time|day|class|group|year|form|section|set|school|teacher|tutor|age|grade|level|room"
    r"|period|house|team|course|subject|number|no|address|birth|gender|state|status|code|today"
    r"|term|semester|cohort|campus|department|attempt|duration|total|marks?|comments?|feedback"
)
_FILLERS = frozenset(("and", "or", "of", "s"))
_ASKING = frozenset(
    ("you", "your", "what", "which", "who", "is", "are", "in", "please", "enter", "write", "type")
)
_NUMBERED = re.compile(r"(q|qn|question|item|task|problem|exercise|part|answer)?\W*\d", re.I)


class Kind(Enum):
    QUESTION = auto()
    RECORD = auto()  # such as a name or a timestamp
    EITHER = auto()  # such as Date or Class
    LABEL = auto()  # a few other words, such as Event


def kind_of(name: str, table: Table) -> Kind:
    parts = COMPANION.fullmatch(name := name.strip())
    is_companion = parts and (parts[2] or parts[3]) in map(str.strip, table.header or ())
    if not name or is_companion or _RECORDS.fullmatch(name_key(name)):
        return Kind.RECORD
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", name).casefold())
    addressed = "you" in words or "your" in words
    rest = [it for it in words if it not in _FILLERS and not (addressed and it in _ASKING)]
    if rest and all(_PERSONAL.fullmatch(it) or _EITHER.fullmatch(it) for it in rest):
        is_personal = addressed or all(map(_PERSONAL.fullmatch, rest))
        return Kind.RECORD if is_personal else Kind.EITHER
    if len(words) > 3 or re.search(r"[?？؟=+]|__|\.\.\.|…", name) or _NUMBERED.match(name):
        return Kind.QUESTION
    return Kind.LABEL
