"""The report on a folder of runs."""

import logging
from pathlib import Path

from treesim.reports.leaderboard.formats import comma_separated, latex, markdown, print_report
from treesim.reports.leaderboard.page import sweep_page
from treesim.reports.leaderboard.rows import Report, build_report
from treesim.runtime.atomic import atomic_file

log = logging.getLogger(__name__)

_FORMATS = {"md": markdown, "tex": latex, "csv": comma_separated, "html": sweep_page}


def write_report(folder: Path, baseline: str | None = None) -> None:
    """Print the tables, and save them in `folder/report`."""
    report = build_report(folder, baseline)
    try:
        print_report(report)
    finally:  # a closed pipe should not cost the files
        save_report(report)
    log.info("Saved the report in %s, as %s", folder / "report", ", ".join(_FORMATS))


def save_report(report: Report) -> None:
    for suffix, render in _FORMATS.items():
        with atomic_file(report.folder / "report" / f"results.{suffix}") as draft:
            draft.write_text(render(report), encoding="utf-8", errors="backslashreplace")
