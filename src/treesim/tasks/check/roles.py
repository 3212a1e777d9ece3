"""Tells from names and contents which columns hold the answers, references and questions.

A name only makes a column a candidate. Where two readings remain, the user must choose.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

from treesim.data.columns import describe_column, list_columns, texts_in
from treesim.errors import DataError
from treesim.tables.cells import name_key
from treesim.tables.table import Table
from treesim.tasks.identity import IDENTITIES, PUPILS

log = logging.getLogger(__name__)

# Names without case, spaces or punctuation, the likeliest first.
ANSWERS = (
    r"(student|pupil|learner|given|submitted|user|llm|generated|predicted|actual)s?"
    r"(answer|response|output|text)|model(output|response)",
    r"prediction|response|completion|generation|output|candidate|hypothesis|actual|reply|pred",
    r"answer|answertext",
    r"modelanswer",  # a teacher's, unless something else is the reference
)
REFERENCES = (
    r"((reference|ref|expected|gold|golden|correct|ideal|accepted|acceptable|groundtruth|true|right"
    r"|desired)(answer|output|response|text)s?|(reference|ref|groundtruth|solution|target)s?"
    r"|expected|answerkey|markscheme|ideal|modelanswers?|gold|truth)\d*"
    r"|answer",  # beside a prediction, as in the public data sets
    r"key|answers",
)
_FURTHER = r"((answer)?aliases|alsoaccept(ed)?|(alternative|alternate|alt|other)s?references?)\d*"
# Right answers, or the options of a multiple-choice question. Most often the first are right.
_ALTERNATIVE_ANSWERS = r"(alternative|alternate|alt)s?answers?\d*"
_ALTERNATIVES = r"(alternatives?|others?answers?)\d*"
# Beside one of these, `answers` lists the options.
_PICKS = r"(is)?correct(option|choice|index|idx|id)?|label|answer(index|idx|id|letter)"
_QUESTIONS = (r"question|questiontext", r"prompt|query|problem|input|userinput|instruction")
# What a question comes with.
_GIVEN = r"(retrieved)?(context|passage|document|option|choice)s?[a-e\d]?|[a-e]|title"
_CODE = re.compile(r"([^\W\d]*[-_#]?)\d[\d.-]*[a-z]?|[\da-f-]{16,}|https?://\S+", re.IGNORECASE)


class ColumnError(DataError):
    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"{problem} {remedy}")
        self.problem = problem


def answer_column(table: Table, taken: Sequence[int]) -> int:
    return _only(table, _named(table, ANSWERS, taken), "answers", "--answer")


def reference_columns(table: Table, taken: Sequence[int], answer: int | None = None) -> list[int]:
    """One column, or several whose names differ by a number, and those of further answers."""
    codes = [
        column
        for column in _named(table, [r"ref|references?|key"], taken)
        if _holds_codes(table, column) and not _is_ever_given(table, column, answer)
    ]
    found = _named(table, REFERENCES, [*taken, *codes])
    found = [column for column in found if any(_cells(table, column))] or found
    if not found and codes:
        raise _doubt(table, f"{_listed(table, codes)} may hold IDs and not references")
    names = _keys(table)
    if _named(table, [_PICKS], taken) and [names[column] for column in found] == ["answers"]:
        raise _doubt(table, f"{_listed(table, found)} may list the options of each question")
    first = [column for column in found if not _is_further(names[column])]
    if len({tuple(_cells(table, column)) for column in first}) > 1:
        raise _doubt(table, f"the reference could be {_listed(table, first)}")
    is_vague = answer is not None and [names[it] for it in found] in (["answer"], ["answers"])
    found += _named(table, [_FURTHER], [*taken, *found])
    found += _alternatives(table, found, taken) if found else []
    # Beside a response, `answer` is as often what was extracted from it as what is right.
    if is_vague and (rivals := _rivals(table, found[0], [*taken, *found])):
        raise _doubt(table, f"the reference could be {_listed(table, [found[0], *rivals])}")
    return found or [_only(table, found, "references", "--reference")]


def check_direction(table: Table, answer: int, references: Sequence[int]) -> None:
    """Refuse two guessed columns that could be the other way round, or a name and an answer."""
    names = _keys(table)
    pair = names[answer], names[references[0]]
    if pair in (("candidate", "answer"), ("actual", "answer")) or (
        pair in (("answer", "modelanswer"), ("output", "modelanswer"))
        and not (_named(table, [PUPILS], ()) or _is_set_for_each_question(table, references[0]))
    ):
        raise _doubt(table, f"the reference could be {_listed(table, [answer, references[0]])}")


def identity_column(table: Table) -> int | None:
    return next(iter(_named(table, IDENTITIES, ())), None)


def question_column(table: Table, taken: Sequence[int]) -> int | None:
    """A column of the questions' numbers gives way to one of their words."""
    numbers = [it for it in _named(table, _QUESTIONS, taken) if _holds_codes(table, it)]
    found = _named(table, _QUESTIONS, [*taken, *numbers]) or numbers
    return _only(table, found, "questions", "--question") if found else None


def names_a_role(name: str) -> bool:
    patterns = *ANSWERS, *REFERENCES, *_QUESTIONS
    return any(re.fullmatch(pattern, name_key(name)) for pattern in patterns)


def likeliest(names: Sequence[str], patterns: Sequence[str]) -> str:
    """The name that best fits a role, or "" if none does."""
    return next((it for each in patterns for it in names if re.fullmatch(each, name_key(it))), "")


def _is_further(name: str) -> bool:
    """As `reference 2` is to `reference`."""
    return bool(re.search(r"([2-9]|\d\d)$|^accept", name))


def _alternatives(table: Table, references: Sequence[int], taken: Sequence[int]) -> list[int]:
    """Options have the right answer among them, which further right answers need not."""
    found = _named(table, [f"{_ALTERNATIVE_ANSWERS}|{_ALTERNATIVES}"], [*taken, *references])
    if not (found := [column for column in found if any(_cells(table, column))]):
        return []
    repeats = [
        not _texts(table, at, references).isdisjoint(offered)
        for at in range(len(table.preview))
        if (offered := _texts(table, at, found))
    ]
    are_options = 2 * sum(repeats) > len(repeats)
    named_right = all(re.fullmatch(_ALTERNATIVE_ANSWERS, _keys(table)[it]) for it in found)
    if are_options == named_right:
        raise _doubt(table, f"{_listed(table, found)} may hold right answers or wrong options")
    if are_options:
        log.info("%s: %s lists options, so it is no reference", table.name, _listed(table, found))
    return found if named_right else []


def _rivals(table: Table, column: int, taken: Sequence[int]) -> list[int]:
    """The columns of no known purpose whose cells are of the kind that `column` has."""
    own = set(_cells(table, column)) - {""}
    known = "|".join([*IDENTITIES, *_QUESTIONS, _ALTERNATIVE_ANSWERS, _ALTERNATIVES, _GIVEN])

    def is_alike(other: int) -> bool:
        cells = list(filter(None, _cells(table, other)))
        if not own.isdisjoint(cells):
            return True
        varies = 2 * len(set(cells)) > min(len(cells), len(own) + 1)  # as a topic does not
        same_type = all(map(is_number, cells)) == all(map(is_number, own))
        return varies and same_type and not _holds_codes(table, other)

    explained = {*taken, *_named(table, [known], ())}
    return [it for it in range(table.width) if it not in explained and is_alike(it)]


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", cell.strip()))


def _holds_codes(table: Table, column: int) -> bool:
    """Whether cells run like Q1 and Q2, count the rows, or are serial numbers or links."""
    cells = list(dict.fromkeys(filter(None, _cells(table, column))))
    stems = {(parts[1] or "") if (parts := _CODE.fullmatch(cell)) else None for cell in cells}
    if len(cells) < 2 or len(stems) > 1 or None in stems:
        return False
    if all(map(str.isdecimal, cells)):
        counting = cells in ([str(start + at) for at in range(len(cells))] for start in (0, 1))
        return counting or {len(cell) for cell in cells} in ({size} for size in range(5, 20))
    return any(map(str.isalpha, cells[0]))


def _is_ever_given(table: Table, column: int, answer: int | None) -> bool:
    """Whether a fair share of the answers contain the cell beside them."""
    if answer is None:
        return False
    rows = zip(_cells(table, column), _cells(table, answer), strict=True)
    given = [bool(re.search(rf"(?<!\w){re.escape(cell)}(?!\w)", it)) for cell, it in rows if cell]
    return 4 * sum(given) >= len(given)


def _is_set_for_each_question(table: Table, column: int) -> bool:
    """A reference stays the same wherever its question is repeated, and the answers do not."""
    (question, *_), answer = _named(table, _QUESTIONS, ()) or [column], answer_column(table, ())
    seen: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for asked, *texts in zip(
        *(_cells(table, it) for it in (question, column, answer)), strict=True
    ):
        seen[asked].add((texts[0], texts[1]))
    fixed = all(len({reference for reference, _ in each}) == 1 for each in seen.values())
    repeated = sum(len(each) for each in seen.values() if len(each) > 1)
    return fixed and 2 * repeated > sum(map(len, seen.values()))


def _cells(table: Table, column: int) -> list[str]:
    return [row.cells[column].strip().casefold() for row in table.preview]


def _texts(table: Table, at: int, columns: Sequence[int]) -> set[str]:
    """With each item of a list such as "Lyon; Paris"."""
    cells = [text for column in columns for text in texts_in(table, table.preview[at], column)]
    items = [item for cell in cells for item in re.split(r"[;|\n]|, ", cell)]
    return {text.strip().casefold() for text in (*cells, *items)} - {""}


def _keys(table: Table) -> list[str]:
    return [name_key(re.sub(r"['’]s\b", "", name)) for name in table.header or ()]


def _named(table: Table, patterns: Sequence[str], taken: Sequence[int]) -> list[int]:
    keys = _keys(table)
    for pattern in patterns:
        found = [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if found := [at for at in found if at not in taken]:
            return found
    return []


def _listed(table: Table, columns: Sequence[int]) -> str:
    return " or ".join(describe_column(table, column) for column in columns)


def _doubt(table: Table, doubt: str) -> ColumnError:
    return ColumnError(
        f"{table.name}: {doubt}.",
        "Name every column of right answers with --reference, and if need be, the column to check "
        "with --answer.",
    )


def _only(table: Table, found: Sequence[int], role: str, option: str) -> int:
    if len(found) != 1:
        form = " A form with a column for each question needs --key FILE." * (not found)
        raise ColumnError(
            f"{table.name}: cannot tell which column holds the {role} among {list_columns(table)}.",
            f"Choose it with {option} NAME, or by position from 1.{form}",
        )
    return found[0]
