"""`treesim check`."""

import logging
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from treesim.cli import options
from treesim.errors import ConfigError

log = logging.getLogger(__name__)

# Bad input gives 1, and a mistyped option 2.
GATE_STATUS = 3


def check(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help=f"A {options.FORMATS} file, or - for standard input."),
    ],
    answer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="The answers' column, by name or by position from 1. With --key, the columns to "
            "mark: repeat it, or give a range such as 3-12.",
        ),
    ] = None,
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN...", help="The references' columns. The best one counts."),
    ] = None,
    question: Annotated[str | None, typer.Option(help="The questions' column.")] = None,
    key: Annotated[
        Path | None,
        typer.Option(help="The answer key, for a form export with a column for each question."),
    ] = None,
    output: options.Output = None,
    html: options.Page = None,
    reviewed: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A review page's download. Its decisions count in the output, totals and gate.",
        ),
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN...",
            help="The columns that name the pupil, or a category, for pass rates and totals.",
        ),
    ] = None,
    totals: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write a row for each pupil or category, with marks and a total."
        ),
    ] = None,
    junit: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write JUnit XML, with a test case for each answer."),
    ] = None,
    fail_under: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help=f"Exit with status {GATE_STATUS} if the share of correct answers is below this, "
            "such as 0.9, or if rows of the baseline are gone.",
        ),
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="An earlier output. List the rows that got worse or better.")
    ] = None,
    identifier: Annotated[
        str | None, typer.Option("--id", help="The column that matches rows with an earlier run's.")
    ] = None,
    allow_gone: Annotated[
        int,
        typer.Option(min=0, metavar="COUNT", help="How many rows of the baseline may be gone."),
    ] = 0,
    model: Annotated[str, typer.Option(help="best, fast, or a checker's folder.")] = "best",
    device: options.Device = "cpu",
    trust_code: options.TrustCode = False,
    overwrite: options.Overwrite = False,
    raw_cells: options.RawCells = False,
    sheet: options.Sheet = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    header_row: options.HeaderRow = None,
    key_sheet: Annotated[str | None, options.reading("key", "sheet")] = None,
    key_delimiter: Annotated[str | None, options.reading("key", "delimiter")] = None,
    key_encoding: Annotated[str | None, options.reading("key", "encoding")] = None,
    key_header_row: Annotated[int | None, options.reading("key", "header-row", 0)] = None,
    baseline_sheet: Annotated[str | None, options.reading("baseline", "sheet")] = None,
    baseline_delimiter: Annotated[str | None, options.reading("baseline", "delimiter")] = None,
    baseline_encoding: Annotated[str | None, options.reading("baseline", "encoding")] = None,
    baseline_header_row: Annotated[int | None, options.reading("baseline", "header-row", 0)] = None,
    reviewed_sheet: Annotated[str | None, options.reading("review", "sheet")] = None,
    reviewed_delimiter: Annotated[str | None, options.reading("review", "delimiter")] = None,
    reviewed_encoding: Annotated[str | None, options.reading("review", "encoding")] = None,
    reviewed_header_row: Annotated[int | None, options.reading("review", "header-row", 0)] = None,
) -> None:
    """Check whether each answer is right, by comparing it with its reference.

    Example: treesim check answers.csv -o checked.xlsx --html review.html
    """
    from treesim.reports.check.junit import write_junit
    from treesim.reports.check.summary import summary_lines, totals_lines
    from treesim.reports.review.answers import write_answer_page
    from treesim.tables.table import Reading
    from treesim.tasks.check.columns import Wanted
    from treesim.tasks.check.file import check_file
    from treesim.tasks.check.gate import failures
    from treesim.tasks.check.job import BaselineReading, CheckJob, KeyReading, ReviewedReading
    from treesim.tasks.destination import Destination
    from treesim.tasks.models import checker_name, load_checker

    if fail_under is not None and not 0 <= fail_under <= 1:
        raise ConfigError(f"--fail-under is {fail_under:g}. Give a share from 0 to 1, as 0.9.")
    if len(files) > 1 and reference and by:
        raise ConfigError("With both --reference and --by, repeat the option before each column.")
    if len(files) > 1 and not (reference or (by and sum(map(options.is_file, files)) < 2)):
        raise ConfigError("Give one table. An answer key in another file goes after --key.")
    if allow_gone and (fail_under is None or baseline is None):
        raise ConfigError("--allow-gone loosens a gate. Give --fail-under and --baseline too.")
    if len(answer := answer or []) > 1 and not key:
        raise ConfigError("Give --answer once. Several columns of answers need --key FILE.")
    file, further = options.file_among(files)
    references, by = (reference and [*reference, *further]) or [], (by and [*by, *further]) or []
    inputs = [file, key, baseline, *(reviewed := reviewed or [])]
    html = options.checked_page(html, *inputs)
    totals, junit = (path and path.expanduser() for path in (totals, junit))
    _check_reports(totals, junit, [*inputs, output, html])
    job = CheckJob(
        file,
        Reading(sheet, delimiter, encoding, header_row),
        Wanted(answer[0] if answer and not key else None, references, question),
        Destination.named(output, overwrite, raw_cells),
        key,
        KeyReading(key_sheet, key_delimiter, key_encoding, key_header_row),
        answer,
        baseline,
        BaselineReading(baseline_sheet, baseline_delimiter, baseline_encoding, baseline_header_row),
        identifier,
        gated=fail_under is not None,
        reviewed=reviewed,
        reviewed_reading=ReviewedReading(
            reviewed_sheet, reviewed_delimiter, reviewed_encoding, reviewed_header_row
        ),
        by=by,
        totals=Destination(totals, overwrite, raw_cells) if totals else None,
    )
    load = partial(load_checker, checker_name(model), device, trust_code)
    tally = check_file(job, load, keep=bool(html or junit))
    if html:
        write_answer_page(html, tally)
    if junit:
        write_junit(junit, tally)
    sys.stdout.flush()
    log.info("\n".join(summary_lines(tally)))
    if job.destination.path:
        log.info("Wrote %s.", job.destination.path)
    if totals and tally.totals:
        log.info("\n".join([f"Wrote the totals to {totals}.", *totals_lines(tally.totals)]))
    if fail_under is not None and (failed := failures(tally, fail_under, allow_gone)):
        log.info("\n".join(failed))
        raise typer.Exit(GATE_STATUS)


def _check_reports(
    totals: Path | None, junit: Path | None, others: list[str | Path | None]
) -> None:
    """Refuse what cannot be written, before any work is done."""
    from treesim.tables.write.writing import check_output, check_writable

    taken = {Path(each).expanduser().resolve() for each in others if each}
    for option, path in ("--totals", totals), ("--junit", junit):
        if path and path.resolve() in taken:
            raise ConfigError(f"{path} is also an input or an output. Give {option} another name.")
    check_output(totals, (), overwrite=False)
    if junit:
        if junit.suffix.lower() != ".xml":
            raise ConfigError(f"The report cannot be named {junit}. Name a file that ends in .xml.")
        check_writable(junit)
