"""The review page of `check`."""

import re
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from treesim.checking.inputs import Case
from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tables.cells import name_key, unguard
from treesim.tables.write.written import added_text
from treesim.tasks.check.decision import Decision, decided
from treesim.tasks.check.file import Tally
from treesim.tasks.check.output import Checked
from treesim.tasks.check.sheets import Form, references_cell
from treesim.tasks.check.totals import Totals
from treesim.tasks.destination import column_name
from treesim.tasks.identity import PEOPLE
from treesim.text.edited import stretches

CAUTION = "The checker knows only the reference. It assists a person's marking."
_TEXTS = ["question", "answer", "reference"]


def write_answer_page(path: Path, tally: Tally) -> None:
    sheet, name = tally.sheet, Path(tally.name).name
    totals = tally.totals if tally.totals and tally.totals.is_useful else None
    questions: dict[str, int] = {}
    items: dict[str, int] = {}
    keys = list(map(name_key, sheet.other_names))
    people = [at for at, key in enumerate(keys) if re.fullmatch(PEOPLE, key)]
    texts, inputs = _input_columns(tally)
    rows = []
    for checked in tally.kept:
        entry, case = checked.entry, checked.entry.case
        others, cell_id = [cell.text for cell in entry.others], sheet.cell_id(entry)
        own = {
            "key": [entry.item if cell_id else case.question, case.answer],
            "apart": cell_id,
            "old": [case, " ".join(others[at] for at in people).strip()],
            "line": entry.row.line,
            "others": others,
            "question": questions.setdefault(case.question, len(questions)),
            "item": items.setdefault(entry.item, len(items)),
        }
        optional = {
            "formCell": cell_id,
            "inputs": [entry.row.texts[it] for _, it in inputs if isinstance(it, int)],
            "group": totals and totals.group_of(entry).number,
        }
        rows.append(own | _row(checked) | {key: it for key, it in optional.items() if it})
    data = {
        "old_key": f"check:{fingerprint(name)}",
        "unit": tally.unit,
        "threshold": tally.limits.threshold,
        "others": sheet.other_names,
        "guarded": sheet.table.source.style.guards,
        "texts": texts,
        "inputs": [[name, None if isinstance(it, int) else it] for name, it in inputs],
        "added": tally.added,
        "questions": list(questions),
        "items": list(items),
        "baseline": tally.changes and {"gone": len(tally.changes.gone)},
        "totals": totals and _totals(totals, sheet.table.source.style.guards),
        "rows": rows,
    }
    write_page(
        path,
        "check",
        ["check/marking", "check/totals", "check/card", "check/table", "check/page"],
        data,
        title=f"Answers in {name}",
        byline=tally.model,
        measure="Probability that a person would mark it correct",
        notes=[CAUTION],
    )


def _row(checked: Checked) -> dict[str, Any]:
    case, found = checked.entry.case, checked.found
    marks = [list(map(astuple, side)) for side in found.marks]

    def on_page(decision: Decision | None) -> dict[str, Any] | None:
        if not (made := decision and decided(found, decision)):
            return None
        states = {it.text: it.state for it in made.points}
        return {"verdict": made.verdict, "mark": made.mark, "states": states}

    given, cell = on_page(checked.decision), references_cell(case.references)
    optional = {
        "given": given,
        "lapsed": on_page(checked.lapsed),
        "before": checked.before and [checked.before.verdict, checked.before.shown],
        "cell": cell != (found.reference or "") and cell,
        "references": len(case.references) > 1 and len(case.references),
        "needed": found.needed < len(found.points) and found.needed,
        "remarks": " ".join(found.reasons[:1] * bool(found.rule and len(found.points) > 1)),
        "additions": found.additions,
    }
    return {key: it for key, it in optional.items() if it} | {
        # The browser's decision yields to a file's, unless it was made with that one in view.
        "basis": [case.question, sorted(case.references), given],
        "answer": stretches(case.answer, marks[0]),
        "reference": stretches(found.reference or "", marks[1]),
        "verdict": found.verdict,
        "probability": found.probability,
        "doubtful": found.doubtful,
        "reasons": " ".join(found.reasons),
        "flags": " ".join(found.flags),
        "mark": found.mark,
        "earned": checked.earned,
        "points": [
            [
                it.state,
                it.text,
                ": ".join(filter(None, [it.context, it.evidence])) * (len(found.points) > 1),
                it.doubtful,
                it.weight,
            ]
            for it in found.points
        ],
    }


def _input_columns(tally: Tally) -> tuple[list[str], list[tuple[str, int | str]]]:
    """The download's names for the three texts, and the file's columns that it needs beside them.

    Each of those comes with its position, or with the text that it always equals.
    """
    texts, inputs, sheet = list(_TEXTS), list[tuple[str, int | str]](), tally.sheet
    for column in () if isinstance(sheet, Form) else sorted(sheet.columns.taken):
        name, equal = column_name(sheet.table, column), list(_TEXTS)
        for checked in tally.kept:
            own = dict(zip(_TEXTS, _texts(checked.entry.case), strict=True))
            equal = [it for it in equal if own[it] == checked.entry.row.texts[column]]
        if name_key(name) in equal:
            texts[_TEXTS.index(name_key(name))] = name
        else:
            inputs.append((name, equal[0] if equal else column))
    return texts, inputs


def _texts(case: Case) -> Sequence[str]:
    return case.question, case.answer, references_cell(case.references)


def _totals(totals: Totals, guarded: bool) -> dict[str, Any]:
    """The page works out the figures, between each row's first cells and its note."""
    (names, rows), first = totals.table(), len(totals.names) + bool(totals.unit)
    cells = [list(map(added_text, row[:first])) for row in rows]
    return {
        "title": "pupil" if totals.are_people else " and ".join(totals.names),
        "open": totals.named,
        "names": names,
        "cells": [list(map(unguard, row)) for row in cells] if guarded else cells,
        "notes": notes if any(notes := totals.notes()) else None,
        "worths": list(totals.worths.values()),
        "questions": totals.shown_questions,
    }
