"""A report as one HTML page, with each configuration's plots and worst errors."""

import base64
from typing import Any

import numpy as np
import pandas as pd

from treesim.reports.leaderboard.errors import error_grid
from treesim.reports.leaderboard.rows import Report, Standing
from treesim.reports.leaderboard.tables import grids, label, method
from treesim.reports.pages import render_page

PLOT_BYTES = 4_000_000
_WORST = 5
_LONGEST_TEXT = 300


def sweep_page(report: Report) -> str:
    rows = [row for ranking in report.rankings for row in ranking.rows]
    plots = _embedded_plots(report)
    details = [
        {
            "number": row.number,
            "label": label(row, report.names),
            "jobs": row.jobs,
            "seeds": len(row.runs),
            "plotted_job": row.runs[0].name,
            "plots": plots.get(row.number),
            "groups": _error_groups(row),
            "errors": _worst_errors(row),
        }
        for row in rows
    ]
    return render_page(
        "sweep.html",
        name=report.folder.resolve().name,
        grids=grids(report),
        ranked=len(report.rankings),
        method=method(report),
        details=details,
        left_out=len(rows) - len(plots),
    )


def _embedded_plots(report: Report) -> dict[int, list[tuple[str, str]]]:
    """Names and base64 by row number, while there is room: baselines, then each table's best."""
    queue = sorted(
        (row is not ranking.baseline, place, row.number, row.runs[0].folder)
        for ranking in report.rankings
        for place, row in enumerate(ranking.rows)
    )
    plots, size = {}, 0
    for *_, number, folder in queue:
        files = sorted((folder / "plots").glob("*.png"))
        size += sum(file.stat().st_size for file in files)
        if size <= PLOT_BYTES or not files:
            plots[number] = [(f.stem, base64.b64encode(f.read_bytes()).decode()) for f in files]
    return plots


def _error_groups(row: Standing) -> dict[str, Any] | None:
    """The row's breakdown, with a bar for each group's error as a share of the largest."""
    if row.errors is None or not (grid := error_grid(row)):
        return None
    errors = row.errors.get("mae", pd.Series(0.0, row.errors.index))
    bars = (100 * errors / errors.max()).fillna(0).round().tolist()
    tables: dict[str, list[Any]] = {}
    for (by, group, *figures), bar in zip(grid.cells, bars, strict=True):
        tables.setdefault(by, []).append((_shortened(group), figures, bar))
    return {"headings": grid.headings[2:], "tables": tables, "notes": grid.notes}


def _worst_errors(row: Standing) -> list[Any]:
    tables = [run.predictions for run in row.runs if run.predictions is not None]
    if not tables:
        return []
    pairs = tables[0].assign(predicted=np.mean([table["predicted"] for table in tables], axis=0))
    worst = pairs.loc[(pairs["predicted"] - pairs["gold"]).abs().nlargest(_WORST).index]
    texts = {side: worst[side].map(_shortened) for side in ("subset", "first", "second")}
    return list(worst.assign(**texts).to_dict("records"))


def _shortened(text: str) -> str:
    extra = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}… ({extra:,} more characters)" if extra > 30 else text
