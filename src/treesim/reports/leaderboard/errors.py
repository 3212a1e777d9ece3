"""Each row's errors by group of test pairs, beside the baseline's on the same pairs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from treesim.data.pairs import Pair
from treesim.metrics.summary import TITLES
from treesim.reports.errors.breakdown import Groups, breakdown, groups_of, require_columns
from treesim.reports.errors.traits import LENGTH, pair_traits
from treesim.reports.leaderboard.rows import Leaderboard, Report, Standing
from treesim.reports.leaderboard.runs import Run
from treesim.reports.leaderboard.tables import Grid

_HEADINGS = TITLES | {"pairs": "Pairs", "mae": "MAE", "bias": "Bias"}
_FORMATS = {"pairs": ",", "bias": "+z.3f", "difference": "+z.3f"}
_END = 20  # characters that a long name keeps at each end


def add_errors(report: Report, by: Sequence[str]) -> None:
    """The columns `by` come after any that the runs themselves named."""
    runs = [run for ranking in report.rankings for row in ranking.rows for run in row.runs]
    if columns := list(dict.fromkeys(name for run in runs for name in _columns(run))):
        require_columns(by, columns)
    named = [name for run in runs for name in run.config.get("by") or ()]
    for ranking in report.rankings:
        if ranking.example.predictions is not None:
            _add_errors(ranking, [*named, *by])


def error_grid(row: Standing) -> Grid | None:
    if row.errors is None:
        return None
    figures = list(row.errors.columns[2:])
    cells = [
        [_short(each["by"]), _short(each["group"]), *(_cell(name, each[name]) for name in figures)]
        for each in row.errors.to_dict("records")
    ]
    judged = _HEADINGS[_judged_by(row.errors)]
    headings = ["By", "Group", *(_HEADINGS.get(name, f"Δ {judged}") for name in figures)]
    notes = {
        "Each figure pools its group's pairs, whatever their domain.": True,
        "Bias is the mean of score less gold.": "bias" in figures,
        f"Δ is this row's {judged} less the baseline's on the same pairs, and is not tested.": (
            "difference" in figures
        ),
        "There is no tree depth, as no run in this table has recorded any trees.": all(
            each[0] != "tree depth" for each in cells
        ),
    }
    said = [note for note, applies in notes.items() if applies]
    return Grid(f"Test errors of row {row.number}, by group", headings, cells, 2, said)


def error_records(report: Report) -> list[dict[str, object]]:
    tables = [
        pd.DataFrame({"row": row.number, "jobs": row.jobs}, row.errors.index).join(row.errors)
        for ranking in report.rankings
        for row in ranking.rows
        if row.errors is not None
    ]
    if not tables:
        return []
    table = pd.concat(tables)
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _add_errors(ranking: Leaderboard, by: Sequence[str]) -> None:
    # A table's runs have the same pairs, so one that lacks a column takes another's.
    every = [run for row in ranking.rows for run in row.runs]
    shared = {name: it for run in every[::-1] for name, it in _columns(run).items()}
    if LENGTH not in shared:  # an older run has no traits
        texts = list(map(Pair, shared["first"], shared["second"]))
        shared |= {str(name): it for name, it in pair_traits(texts).items()}
    for row in ranking.rows:
        pairs = pd.DataFrame(shared | _columns(row.runs[0]))
        groups = groups_of(pairs, by)
        row.errors = errors = _figures(row, groups)
        if ranking.baseline and row is not ranking.baseline:
            judged = _judged_by(errors)
            errors["difference"] = errors[judged] - _figures(ranking.baseline, groups)[judged]


def _judged_by(errors: pd.DataFrame) -> str:
    return next(name for name in ("mae", "auc", "pearson") if name in errors)


def _figures(row: Standing, groups: Groups) -> pd.DataFrame:
    seeds = np.array([_columns(run)["predicted"] for run in row.runs])
    gold = _columns(row.runs[0])["gold"].to_numpy()
    return breakdown(groups, gold, seeds, row.runs[0].metrics["test"])


def _columns(run: Run) -> dict[str, pd.Series]:
    return {} if run.predictions is None else {str(k): v for k, v in run.predictions.items()}


def _short(name: str) -> str:
    """One long value would widen every line. errors.csv has it whole."""
    return name if len(name) <= 3 * _END else f"{name[:_END]}...{name[-_END:]}"


def _cell(name: str, value: float) -> str:
    return "n/a" if np.isnan(value) else format(value, _FORMATS.get(name, ".3f"))
