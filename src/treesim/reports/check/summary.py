"""What `treesim check` prints when it has finished."""

from treesim.checking.verdict import VERDICTS
from treesim.grading.terms import quoted
from treesim.runtime.console import inert
from treesim.tasks.check.baseline import Changes, Record
from treesim.tasks.check.file import Tally
from treesim.tasks.check.reviewed import Review
from treesim.tasks.check.totals import Totals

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
    if tally.review:
        lines += _review_lines(tally.review, tally.overruled)
    if tally.totals and tally.totals.named:
        lines += _rate_lines(tally.totals)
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


def _review_lines(review: Review, overruled: int) -> list[str]:
    lines = [f"Reviewed by a person: {len(review.decisions):,}, of which {overruled:,} changed."]
    if review.lapsed:
        lines.append(
            "Decisions not applied, because the question or the reference has changed: "
            f"{len(review.lapsed):,}. Those answers are flagged and doubtful."
        )
    if review.absent:
        lines.append(
            f"Decisions not applied, because this run lacks their rows: {review.absent:,}."
        )
    return lines


def _rate_lines(totals: Totals) -> list[str]:
    lines = [f"Correct by {' and '.join(totals.names)}:"]
    for group, note in zip(totals.groups.values(), totals.notes(), strict=True):
        count, place = group.answers.total(), f" ({totals.unit} {group.line})"
        lines.append(
            f"  {inert(group.label)}{place * bool(note and totals.unit)}: "
            f"{group.correct / count:.1%}, {group.correct:,} of {count:,}"
        )
    return lines


def totals_lines(totals: Totals) -> list[str]:
    """What to know about a table of totals that was written."""
    noted = [it for it in zip(totals.groups.values(), totals.notes(), strict=True) if it[1]]
    lines = [
        f"Totals with a note: {len(noted):,}. The first is {inert(group.label)}: {note}"
        for group, note in noted[:1]
    ]
    many = f"With {len(totals.questions):,} questions, the totals have no column for each."
    return lines + [many] * (not totals.shown_questions)
