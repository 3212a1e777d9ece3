"""`treesim report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    folder: Annotated[Path, typer.Argument(help="A sweep, a run, or any folder of runs.")],
    baseline: Annotated[
        str | None,
        typer.Option(
            help="What the other rows are tested against: settings such as learner=ridge, a "
            "job's folder, or row=3. By default, the row with the best validation figure."
        ),
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Also break down the errors by this column of the test file."
        ),
    ] = None,
) -> None:
    """Rank and compare runs, as in: treesim report outputs/sweep --baseline learner=ridge"""

    from treesim.reports.leaderboard.report import write_report

    write_report(folder.expanduser(), baseline, by or ())
