"""Checking from file to file. Every input is checked before a model is loaded."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from treesim.checking.checker import Checker
from treesim.checking.inputs import Case
from treesim.checking.verdict import CORRECT, Limits, Verdict
from treesim.errors import DataError
from treesim.runtime.progress import job_bar
from treesim.tables.table import Table
from treesim.tasks.batches import BATCH, BATCH_CHARACTERS, warn_if_slow
from treesim.tasks.check.baseline import Changes
from treesim.tasks.check.decision import decided, in_whole_points
from treesim.tasks.check.job import CheckJob, open_inputs
from treesim.tasks.check.output import Checked, write_checked, write_totals
from treesim.tasks.check.reviewed import Review
from treesim.tasks.check.sheets import Entry, Form, Sheet
from treesim.tasks.check.totals import Totals, totals_for
from treesim.tasks.journal import Journal, journal_for
from treesim.text.batching import bounded_batches


@dataclass
class Tally:
    """What a run found. It holds every answer only if a page or a report will show them."""

    sheet: Sheet
    model: str
    limits: Limits
    hollow: int  # records, as of JSON, that hold nothing and so are no rows
    review: Review | None
    totals: Totals | None
    changes: Changes | None = None
    added: Sequence[str] = ()  # the names of the output's own columns
    verdicts: Counter[str | None] = field(default_factory=Counter)
    doubtful: int = 0
    overruled: int = 0  # by a person
    flagged: int = 0
    marks: float = 0.0
    first_flag: str = ""
    kept: list[Checked] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.sheet.table.name

    @property
    def unit(self) -> str:
        """What a row's line counts."""
        return self.sheet.table.source.unit

    @property
    def judged(self) -> int:
        return self.verdicts.total() - self.verdicts[None]

    @property
    def share(self) -> float:
        """Of all the answers, with a reference or not."""
        return self.verdicts[CORRECT] / self.verdicts.total()

    def count(self, checked: Checked) -> None:
        entry, verdict = checked[:2]
        self.verdicts[verdict.verdict] += 1
        self.doubtful += checked.is_open and verdict.verdict is not None
        self.overruled += checked.is_overruled
        self.marks += verdict.mark or 0
        if verdict.flags:
            self.flagged += 1
            place = self.sheet.table.where(entry.row.line)
            self.first_flag = self.first_flag or f"{place}: {verdict.flags[0]}"
        if self.totals:
            self.totals.add(entry, checked.counted, checked.is_open)


def check_file(job: CheckJob, load: Callable[[], Checker], keep: bool = False) -> Tally:
    with ExitStack() as files:
        sheet, baseline, review = open_inputs(job, files)
        several, path = _survey(sheet), job.destination.path
        is_workbook = path is not None and path.suffix.lower() == ".xlsx"
        wants_totals = job.by or job.totals or keep or is_workbook
        totals = totals_for(sheet, job.by, bool(job.totals)) if wants_totals else None
        checker, hollow = load(), _hollow(sheet.table) if job.gated else 0
        warn_if_slow(checker, sheet.count)
        tally = Tally(sheet, checker.model.title, checker.limits, hollow, review, totals)
        if baseline:
            tally.changes = baseline.compared([baseline.record(*it[:2]) for it in sheet.entries()])

        def results(journal: Journal) -> Iterator[Checked]:
            for number, (entry, found) in enumerate(_checked(sheet, checker, journal)):
                checked = _reviewed(entry, found, review or Review(), number, checker.has_own_marks)
                if baseline and tally.changes:
                    now = baseline.record(*entry[:2], checked.verdict.verdict)
                    change, before = tally.changes.note(number, now), tally.changes.earlier[number]
                    checked = checked._replace(change=change, before=before)
                tally.count(checked)
                if keep:
                    tally.kept.append(checked)
                yield checked

        names = ["verdict", "probability", "doubtful", "reasons", *["best_reference"] * several]
        names += [*["change"] * bool(baseline), "flags", "mark", "points"]
        names += ["evidence"] * is_workbook
        if review:
            names += ["reviewed", "checker_verdict", "checker_mark"]
            names += ["form_cell"] * isinstance(sheet, Form)
        tally.added = names
        with journal_for(path, checker) as journal:
            write_checked(job.destination, sheet, results(journal), names, totals)
        if job.totals and totals:
            write_totals(job.totals, sheet, totals)
    return tally


def _reviewed(
    entry: Entry, found: Verdict, review: Review, number: int, own_marks: bool
) -> Checked:
    decision, lapsed = review.decisions.get(number), review.lapsed.get(number)
    if lapsed:
        flag = f"A person marked it {lapsed.verdict} before the question or the reference changed."
        found = replace(found, doubtful=True, flags=[flag, *found.flags])
    earned = found.mark if own_marks else in_whole_points(found)
    if decision and decision.verdict == CORRECT != found.verdict and decision.mark == earned:
        # It was confirmed on the page, and only its verdict was changed in the download.
        decision = decision._replace(mark=None)
    verdict = decided(found, decision) if decision else found
    return Checked(entry, verdict, found, decision, lapsed, None, None, earned)


def _survey(sheet: Sheet) -> bool:
    """Whether any answer has several references."""
    if not (most := max(len(entry.case.references) for entry in sheet.entries())):
        raise DataError(
            f"No answer of {sheet.table.name} has a reference. Fill them in, or name their column "
            "with --reference."
        )
    return most > 1


def _hollow(table: Table) -> int:
    """An empty row of a spreadsheet is only spacing, but a program wrote an empty record."""
    records = () if table.source.names is None else table.source.scan()
    return sum(row.is_empty and row.values is not None for row in records)


def _checked(sheet: Sheet, checker: Checker, journal: Journal) -> Iterator[tuple[Entry, Verdict]]:
    def check(cases: list[Case]) -> bytes:
        return json.dumps(list(map(asdict, checker.verdicts(cases)))).encode()

    batches = bounded_batches(sheet.entries(), BATCH, BATCH_CHARACTERS, lambda it: it.case.length())
    with job_bar("Checking", sheet.count, "answers") as bar:
        for entries in batches:
            cases = [entry.case for entry in entries]
            stored = json.loads(journal.keep([type(checker), cases], partial(check, cases)))
            for entry, fields in zip(entries, stored, strict=True):
                yield entry, Verdict.restore(fields)
            bar.update(len(entries))
