"""The columns that checking adds, and the writing of its table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from treesim.checking.verdict import CONTRADICTORY, CORRECT, INCORRECT, Verdict
from treesim.tables.cells import name_key
from treesim.tables.write.writing import write_extended, write_new
from treesim.tables.write.written import TOTALS, Coloured, Layout, Value
from treesim.tasks.check.baseline import Record
from treesim.tasks.check.decision import Decision
from treesim.tasks.check.sheets import Entry, Form, Sheet, references_cell
from treesim.tasks.check.totals import Totals
from treesim.tasks.destination import Destination
from treesim.text.edited import stretches

_LAYOUT = Layout(
    widths=dict.fromkeys(("question", "answer", "reference", "reasons"), 45)
    | {"verdict": 15, "best_reference": 30, "flags": 30, "points": 45, "evidence": 45},
    fills={
        "verdict": {CORRECT: "C6EFCE", CONTRADICTORY: "F4A6A6", INCORRECT: "FFD9D9"},
        "doubtful": {"yes": "FFEB9C"},
        "change": {"better": "C6EFCE", "worse": "FFD9D9"},
    },
)
_COLOURS = {"stated": "1B7A3A", "missing": "9A6700", "contradicted": "C00000", "conflict": "C00000"}


class Checked(NamedTuple):
    entry: Entry
    verdict: Verdict  # a person's, if there is a decision
    found: Verdict  # the checker's
    decision: Decision | None
    lapsed: Decision | None  # made against another reference
    before: Record | None  # in the baseline
    change: str | None
    earned: float | None  # the share of the marks that the checker's verdict is worth in totals

    @property
    def is_overruled(self) -> bool:
        is_same = self.verdict.mark in (self.found.mark, self.earned)
        return self.verdict.verdict != self.found.verdict or not is_same

    @property
    def counted(self) -> Verdict:
        """With the mark that goes into totals."""
        return self.verdict if self.is_overruled else replace(self.verdict, mark=self.earned)

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a person."""
        return self.verdict.doubtful and self.decision is None


def write_checked(
    destination: Destination,
    sheet: Sheet,
    results: Iterator[Checked],
    names: list[str],
    totals: Totals | None,
) -> None:
    """A workbook gets the totals too, which are complete once `results` has run out."""

    def added(checked: Checked) -> list[Value]:
        found = checked.verdict
        cells: dict[str, Value] = {
            "verdict": found.verdict,
            "probability": found.probability,
            "doubtful": "yes" if found.doubtful else "no",
            "reasons": " ".join(found.reasons) or None,
            "best_reference": found.reference,
            "change": checked.change,
            "flags": " ".join(found.flags) or None,
            "mark": found.mark,
            "points": _points_cell(found) or None,
            "evidence": _evidence_cell(checked.entry.case.answer, found) or None,
            "reviewed": "yes" if checked.decision else "no",
            "checker_verdict": checked.found.verdict,
            "checker_mark": checked.found.mark,
        }
        return [sheet.cell_id(checked.entry) if it == "form_cell" else cells[it] for it in names]

    def in_full(checked: Checked) -> list[Value]:
        case = checked.entry.case
        texts = case.question, case.answer, references_cell(case.references)
        return [*checked.entry.others, *texts, *added(checked)]

    layout = replace(
        _LAYOUT, totals=lambda: totals.table() if totals and totals.is_useful else None
    )
    path, table, raw = destination.path, sheet.table, destination.raw_cells
    if isinstance(sheet, Form):
        own = ["question", "answer", "reference", *names]
        taken = set(map(name_key, own))
        kept = [f"{it} (form)" if name_key(it) in taken else it for it in sheet.other_names]
        write_new(path, table, [*kept, *own], map(in_full, results), raw_cells=raw, layout=layout)
    else:
        write_extended(path, table, names, map(added, results), raw_cells=raw, layout=layout)


def write_totals(destination: Destination, sheet: Sheet, totals: Totals) -> None:
    names, rows = totals.table()
    path, raw = destination.path, destination.raw_cells
    write_new(path, sheet.table, names, rows, raw_cells=raw, layout=TOTALS)


def _points_cell(found: Verdict) -> Coloured:
    """A line for each point."""
    lines: list[tuple[str, str | None]] = []
    for point in found.points:
        marks = f" ({point.weight:g} marks)" * (point.weight != 1)
        state = point.state + "?" * point.doubtful
        lines += [("\n" * bool(lines), None), (state, _COLOURS[point.state])]
        lines.append((f": {point.text}{marks}", None))
    return Coloured.of(lines)


def _evidence_cell(answer: str, found: Verdict) -> Coloured:
    marks = [(it.start, it.stop, it.kind) for it in found.marks[0]]
    return Coloured.of((text, _COLOURS.get(kind)) for text, kind in stretches(answer, marks))
