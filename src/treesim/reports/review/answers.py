"""What `treesim check` shows: its summary, and its review page."""

import re
from dataclasses import astuple
from pathlib import Path

from treesim.checking.verdict import VERDICTS
from treesim.grading.terms import quoted
from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tables.cells import name_key
from treesim.tasks.check.baseline import Changes, Record
from treesim.tasks.check.file import Tally, points_cell, references_cell
from treesim.tasks.identity import PEOPLE
from treesim.text.edited import stretches

CAUTION = "The checker knows only the reference. It assists a person's marking."
_MOST_GONE = 10


def summary_lines(tally: Tally) -> list[str]:
    counts = ", ".join(f"{tally.verdicts[each]:,} {each}" for each in VERDICTS)
    lines = [
        f"Checked {_answers(tally.judged)} with {tally.model}: {counts}.",
        f"Correct: {tally.share:.1%}. Doubtful, for a person to read: {tally.doubtful:,}.",
        f"Mean mark: {tally.marks / tally.verdicts.total():.2f} of 1.",
    ]
    if unjudged := tally.verdicts[None]:
        lines.append(f"Counted as not correct, for want of a reference: {_answers(unjudged)}.")
    if tally.flagged:
        lines.append(f"Flagged: {tally.flagged:,}. The first is {tally.first_flag}")
    return lines + (_change_lines(tally.changes, tally.unit) if tally.changes else [])


def _answers(count: int) -> str:
    return f"{count:,} answer{'s' * (count != 1)}"


def _change_lines(changes: Changes, unit: str) -> list[str]:
    def name(old: Record, new: Record) -> str:
        given = " ".join(filter(None, [new.identifier, new.question and quoted(new.question)]))
        return given or f"reference {quoted(' '.join(old.references))}"

    def line(kind: str, old: Record, new: Record) -> str:
        change = " -> ".join(each.verdict or "none" for each in (old, new))
        return f"  {kind}: {unit} {new.line}, {name(old, new)}: {change}, {quoted(new.answer)}"

    gone = len(changes.gone)

    return [
        f"Against {changes.name}: {len(changes.worse):,} worse, {len(changes.better):,} better, "
        f"{changes.unchanged:,} unchanged, {changes.new:,} only here, {gone:,} only there.",
        *(line("worse", *each) for each in changes.worse),
        *(line("better", *each) for each in changes.better),
        *(f"  gone: {name(each, each)}" for each in changes.gone[:_MOST_GONE]),
        *[f"  and {gone - _MOST_GONE:,} more gone"] * (gone > _MOST_GONE),
        *["To match rows whose texts repeat or changed, name their ID with --id."]
        * bool(changes.new and changes.gone),
    ]


def write_answer_page(path: Path, tally: Tally) -> None:
    """A row's ID is its contents, so a person's verdicts outlast a new run with more rows."""
    questions: dict[str, int] = {}
    groups: dict[str, int] = {}
    rows = []
    keys = [name_key(name) for name in tally.others]
    people = [at for at, key in enumerate(keys) if re.fullmatch(PEOPLE, key)]
    for (row, case, cells), found, change in tally.kept:
        others = [cell.text for cell in cells]
        person = " ".join(others[at] for at in people).strip()
        cell = references_cell(case.references)
        group = case.question.strip() or (f"Reference: {cell}" if cell else "No question")
        marks = [list(map(astuple, side)) for side in found.marks]
        rows.append(
            {
                "key": [case.question, case.answer],
                "basis": sorted(case.references),
                "old": [case, person],
                "line": row.line,
                "others": others,
                "person": person,
                "change": change,
                "question": questions.setdefault(case.question, len(questions)),
                "group": groups.setdefault(group, len(groups)),
                "answer": stretches(case.answer, marks[0]),
                "reference": stretches(found.reference or "", marks[1]),
                "references": len(case.references),
                "cell": cell,
                "verdict": found.verdict,
                "probability": found.probability,
                "doubtful": found.doubtful,
                "reasons": " ".join(found.reasons),
                "flags": " ".join(found.flags),
                "remarks": " ".join(found.reasons[:1] * bool(found.rule)),
                "mark": found.mark,
                "points": [
                    [
                        it.state,
                        it.text,
                        ": ".join(filter(None, [it.context, it.evidence])),
                        it.doubtful,
                        it.weight,
                    ]
                    for it in found.points
                ],
                "pointsCell": points_cell(found),
                "additions": found.additions,
            }
        )
    data = {
        "old_key": f"check:{fingerprint(Path(tally.name).name)}",
        "unit": tally.unit,
        "threshold": tally.limits.threshold,
        "others": tally.others,
        "questions": list(questions),
        "groups": list(groups),
        "rows": rows,
    }
    write_page(
        path,
        "check",
        ["check"],
        data,
        title=f"Answers in {Path(tally.name).name}",
        byline=tally.model,
        measure="Probability that a person would mark it correct",
        notes=[CAUTION],
    )
