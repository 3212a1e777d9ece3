"""What `treesim check` is asked to do, and the opening of its files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from treesim.errors import ConfigError, DataError
from treesim.tables.read.headers import is_usual_name
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Table
from treesim.tasks.check.baseline import Baseline, read_baseline
from treesim.tasks.check.columns import AnswerColumns, Wanted, announce, find_answer_columns
from treesim.tasks.check.key import open_key, read_form
from treesim.tasks.check.logs.harness import is_harness_log, read_harness_log
from treesim.tasks.check.logs.members import with_objects
from treesim.tasks.check.logs.moodle import read_responses
from treesim.tasks.check.logs.promptfoo import is_promptfoo_log, read_promptfoo_log
from treesim.tasks.check.reviewed import Review
from treesim.tasks.check.roles import names_a_role
from treesim.tasks.check.sheets import Form, Rows, Sheet
from treesim.tasks.destination import Destination

_OF_A_FORM = Wanted("answer", ["reference"], "question")


class KeyReading(Reading):
    def option(self, name: str, value: object) -> str:
        return super().option(f"key_{name}", value)


class BaselineReading(Reading):
    def option(self, name: str, value: object) -> str:
        return super().option(f"baseline_{name}", value)


class ReviewedReading(Reading):
    def option(self, name: str, value: object) -> str:
        return super().option(f"reviewed_{name}", value)


@dataclass(frozen=True)
class CheckJob:
    source: str | Path
    reading: Reading
    wanted: Wanted  # with a key, its columns
    destination: Destination
    key: Path | None = None
    key_reading: Reading = field(default_factory=KeyReading)
    marked: Sequence[str] = ()  # with a key, the form's columns that the user named
    baseline: Path | None = None
    baseline_reading: Reading = field(default_factory=BaselineReading)
    identifier: str | None = None
    gated: bool = False
    reviewed: Sequence[Path] = ()
    reviewed_reading: Reading = field(default_factory=ReviewedReading)
    by: Sequence[str] = ()
    totals: Destination | None = None


def open_inputs(job: CheckJob, files: ExitStack) -> tuple[Sheet, Baseline | None, Review | None]:
    if job.identifier is not None and not (job.baseline or job.reviewed):
        raise ConfigError(
            "--id matches rows with those of an earlier run. Give --baseline or --reviewed too."
        )
    for name, what, given, reading in (
        ("key", "key", job.key, job.key_reading),
        ("baseline", "baseline", job.baseline, job.baseline_reading),
        ("reviewed", "review", job.reviewed, job.reviewed_reading),
    ):
        if not given and any(value is not None for value in astuple(reading)):
            raise ConfigError(f"An option says how to read the {what}. Give --{name} too.")
    sheet, wanted = _open_sheet(job, files)

    @contextmanager
    def opened(path: Path, own: Reading) -> Iterator[tuple[Table, Wanted]]:
        reading = _sharing_encoding(path, own, job.reading)
        with open_table(path, reading, job.wanted.names) as earlier:
            _check_sheet(earlier, reading)
            # An output in JSON Lines is laid out as its input was. Others have the added columns.
            as_input = not isinstance(sheet, Form) and earlier.source.style.suffix == ".jsonl"
            yield _laid_out(earlier, job.wanted) if as_input else (earlier, wanted)

    baseline, review = None, Review() if job.reviewed else None
    if job.baseline:  # it is read whole before anything is written, so the output may replace it
        with opened(job.baseline, job.baseline_reading) as (earlier, columns):
            baseline = read_baseline(earlier, sheet.table, columns, job.identifier)
    for path in job.reviewed:
        with opened(path, job.reviewed_reading) as (earlier, columns):
            assert review is not None
            job.destination.check(earlier)
            review.add(earlier, columns, sheet, job.identifier)
    return sheet, baseline, review


def _open_sheet(job: CheckJob, files: ExitStack) -> tuple[Sheet, Wanted]:
    """With the columns that its output will have."""
    known = job.wanted.names
    if job.key:
        reading = _sharing_encoding(job.key, job.key_reading, job.reading)
        job.destination.check(key := files.enter_context(open_key(job.key, reading, known)))
        _check_sheet(key, reading)
        # The key's questions show which row of the form is its header.
        known = [*(key.header or ()), *(cell for row in key.preview for cell in row.cells[:1])]
    job.destination.check(table := files.enter_context(open_table(job.source, job.reading, known)))
    if job.gated and not (job.key and key.paths == table.paths):
        _check_sheet(table, job.reading)
    if job.key:
        return read_form(table, key, reading, job.wanted, job.marked), _OF_A_FORM
    if not (job.wanted.answer or job.wanted.references) and (responses := read_responses(table)):
        return responses, _OF_A_FORM
    table, wanted = _laid_out(table, job.wanted)
    if table.source.style.sheet is None and table.source.style.left_behind:
        job.destination.check(table)  # some rows are now left out
    columns = find_answer_columns(table, wanted)
    if job.reading.header_row is None:
        _check_header(columns, job.wanted)
    announce(columns)
    return Rows(columns), wanted


def _laid_out(table: Table, wanted: Wanted) -> tuple[Table, Wanted]:
    if is_harness_log(table):
        table, wanted = read_harness_log(table, wanted)
    elif is_promptfoo_log(table):
        table, wanted = read_promptfoo_log(table, wanted)
    return with_objects(table, wanted), wanted


def _check_sheet(table: Table, reading: Reading) -> None:
    if reading.sheet is None and "other sheets" in table.source.style.left_behind:
        raise DataError(
            f"{table.name} is one of several sheets, and the result depends on which is read. Name "
            f"it with {reading.option('sheet', 'NAME')}."
        )


def _check_header(columns: AnswerColumns, wanted: Wanted) -> None:
    """With columns given by position, nothing may show that the first row is not an answer."""
    table, given = columns.table, [wanted.answer or "", *(wanted.references or [""])]
    names = [(table.header or ())[column] for column in columns.taken] if table.header_line else []
    is_named = any(is_usual_name(name) or names_a_role(name) for name in names)
    if names and not is_named and all(map(str.isdecimal, given)):
        raise DataError(
            f"{table.where(table.header_line)}: cannot tell whether this row is a header or an "
            f"answer. Set --header-row {table.header_line} for a header, or --header-row 0."
        )


def _sharing_encoding(path: Path, own: Reading, main: Reading) -> Reading:
    """--encoding serves the job's other files too, but would garble one that is in UTF-8."""
    if own.encoding is None and main.encoding and (path := path.expanduser()).is_file():
        try:
            path.read_bytes().decode()
        except UnicodeDecodeError:
            return replace(own, encoding=main.encoding)
    return own
