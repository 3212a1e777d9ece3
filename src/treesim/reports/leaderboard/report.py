"""The report on a folder of runs."""

import logging
from collections.abc import Sequence
from pathlib import Path

from treesim.reports.leaderboard.errors import add_errors, error_records
from treesim.reports.leaderboard.formats import comma_separated, latex, markdown, print_report
from treesim.reports.leaderboard.page import sweep_page
from treesim.reports.leaderboard.rows import Report, build_report
from treesim.reports.leaderboard.tables import records
from treesim.runtime.atomic import atomic_file

log = logging.getLogger(__name__)


def write_report(folder: Path, baseline: str | None = None, by: Sequence[str] = ()) -> None:
    """Print the tables, and save them in `folder/report`."""
    report = report_on(folder, baseline, by)
    try:
        print_report(report, errors=bool(by))
    finally:  # a closed pipe should not cost the files
        save_report(report)
    log.info("Saved the report in %s, as md, tex, csv, html", folder / "report")


def report_on(folder: Path, baseline: str | None, by: Sequence[str]) -> Report:
    add_errors(report := build_report(folder, baseline), by)
    return report


def save_report(report: Report) -> None:
    errors = error_records(report)
    files = {
        "results.md": markdown(report),
        "results.tex": latex(report),
        "results.csv": comma_separated(records(report)),
        "results.html": sweep_page(report),
        "errors.csv": comma_separated(errors) if errors else "",
    }
    for name, text in files.items():
        with atomic_file(report.folder / "report" / name) as draft:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
