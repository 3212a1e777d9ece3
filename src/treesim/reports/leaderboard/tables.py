"""A report's cells and sentences, which every format shares."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from treesim.metrics.significance import LEVEL, RESAMPLES
from treesim.metrics.summary import TITLES
from treesim.reports.leaderboard.rows import Leaderboard, Report, Standing

_MOST_KEY_COLUMNS = 4
_FIGURE = {
    "pooled": "{measure} over {n:,} test pairs",
    "weighted": "mean {measure} of {domains} domains, weighted by size, over {n:,} test pairs",
    "mean": "mean {measure} of {domains} domains, over {n:,} test pairs",
}


@dataclass(frozen=True)
class Grid:
    title: str
    headings: Sequence[str]
    cells: Sequence[Sequence[str]]
    text_columns: int  # those after them hold figures
    notes: Sequence[str] = ()


def grids(report: Report) -> list[Grid]:
    """One for each ranking, then one of the jobs without results."""
    found = [_grid(ranking, report.names) for ranking in report.rankings]
    if report.failures:
        cells = [
            [row.jobs, label(row, report.names), row.runs[0].failure or ""]
            for row in report.failures
        ]
        found.append(Grid("Jobs without results", ["Job", "Settings", "Cause"], cells, 3))
    return found


def label(row: Standing, names: Mapping[str, str]) -> str:
    return " ".join(f"{names[key]}={_rounded(value)}" for key, value in row.settings.items())


def method(report: Report) -> list[str]:
    """What the figures mean, and what they do not cover."""
    rows = [row for ranking in report.rankings for row in ranking.rows]
    tested = [each for each in report.rankings if each.baseline]
    seeds = " and of seeds" * any(len(row.runs) > 1 for each in tested for row in each.rows)
    validated = (row.runs[0] for row in rows if row.runs[0].metrics["val"])
    measures = sorted({TITLES[run.measure("val")] for run in validated})
    sentences = {
        f"Rows are ranked by validation {' or '.join(measures)}, never by test.": len(rows) > 1
        and measures,
        "Rows in different tables have different data, and are not compared.": (
            len(report.rankings) > 1
        ),
        "Figures are means over seeds ± their standard deviation.": any(
            len(row.runs) > 1 for row in rows
        ),
        f"The interval is a {LEVEL:.0%} percentile bootstrap of the test pairs, from "
        f"{RESAMPLES:,} resamples, and does not cover seeds.": any(row.interval for row in rows),
        "Δ is the test figure less the baseline's. p is from a two-sided paired test that covers "
        f"the choice of test pairs{seeds}, with Holm's correction within each table; "
        f"* marks p < {1 - LEVEL:.2f}. It does not cover other domains or training data.": tested,
        "With one seed, a row's p speaks of that trained model alone: another seed may differ.": (
            any(len(row.runs) == 1 for each in tested for row in each.rows)
        ),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def records(report: Report) -> list[dict[str, Any]]:
    """Unrounded figures: one record for each row, then one for each job without results."""
    places = [(n, each, row) for n, each in enumerate(report.rankings, 1) for row in each.rows]
    found = []
    for table, ranking, row in places:
        low, high = row.interval or (None, None)
        difference = row.difference
        record = {
            "row": row.number,
            "table": table,
            "jobs": row.jobs,
            "dataset": ranking.example.metrics["data"],
            **{key: row.settings.get(key) for key in report.names if key != "seed"},
            "seeds": len(row.runs),
            "val": _finite(row.mean("val")),
            "val_sd": _finite(row.spread("val")),
            "test": _finite(row.mean("test")),
            "test_sd": _finite(row.spread("test")),
            "test_low": low,
            "test_high": high,
            "baseline_row": ranking.baseline and ranking.baseline.number,
            "difference": difference and difference.value,
            "difference_low": difference and difference.low,
            "difference_high": difference and difference.high,
            "p": difference and difference.p,
            "p_holm": row.adjusted_p,
            "failure": None,
        }
        found.append(record)
    blank = dict.fromkeys(found[0] if found else ["jobs", *report.names, "failure"])
    for row in report.failures:
        settings = {key: value for key, value in row.settings.items() if key in blank}
        found.append(blank | settings | {"jobs": row.jobs, "failure": row.runs[0].failure})
    return found


def _grid(ranking: Leaderboard, names: Mapping[str, str]) -> Grid:
    rows, metrics = ranking.rows, ranking.example.metrics
    texts = [("#", [str(row.number) for row in rows])]
    # The title names the data.
    keys = [key for key in names if key != "data" and any(key in row.settings for row in rows)]
    if len(keys) > _MOST_KEY_COLUMNS:
        texts.append(("Settings", [label(row, names) for row in rows]))
    else:
        texts += [(names[k], [_rounded(row.settings.get(k, "")) for row in rows]) for k in keys]
    texts.append(("Jobs", [row.jobs for row in rows]))
    figures = {}
    if any(len(row.runs) > 1 for row in rows):
        figures["Seeds"] = [str(len(row.runs)) for row in rows]
    if any(row.runs[0].metrics["val"] for row in rows):
        figures["Validation"] = [_mean(row, "val") for row in rows]
    title = f"{metrics['data']}: no test pairs"
    if test := metrics["test"]:
        domains = len(test["subsets"])
        figure = _FIGURE[metrics["aggregation"] if domains > 1 else "pooled"]
        measure = TITLES[ranking.example.measure("test")]
        title = f"{metrics['data']}: {figure.format(n=test['n'], domains=domains, measure=measure)}"
        figures["Test"] = [_mean(row, "test") for row in rows]
        figures[f"{LEVEL:.0%} interval"] = [
            "[{:.4f}, {:.4f}]".format(*row.interval) if row.interval else "n/a" for row in rows
        ]
    notes = list(ranking.notes)
    if ranking.baseline:
        figures["Δ"] = ["baseline" if row is ranking.baseline else _delta(row) for row in rows]
        figures["p"] = ["" if row is ranking.baseline else _p(row.adjusted_p) for row in rows]
        reason = "the first" if math.isnan(rows[0].mean("val")) else "which validates best"
        reason = "as named" if ranking.baseline_named else reason
        notes.insert(0, f"The baseline is row {ranking.baseline.number}, {reason}.")
    headings, columns = zip(*texts, *figures.items(), strict=True)
    return Grid(title, headings, list(zip(*columns, strict=True)), len(texts), notes)


def _mean(row: Standing, split: str) -> str:
    if math.isnan(mean := row.mean(split)):
        return "n/a"
    return f"{mean:.4f} ± {row.spread(split):.4f}" if len(row.runs) > 1 else f"{mean:.4f}"


def _delta(row: Standing) -> str:
    return f"{row.difference.value:+.4f}" if row.difference else "n/a"


def _p(p: float | None) -> str:
    if p is None:
        return "n/a"
    return ("<0.001" if p < 0.001 else f"{p:.3f}") + "*" * (p < 1 - LEVEL)


def _rounded(value: str) -> str:
    """A search draws its numbers to seventeen digits."""
    try:
        return f"{float(value):.4g}" if "." in value and len(value) > 12 else value
    except ValueError:
        return value


def _finite(figure: float) -> float | None:
    return figure if math.isfinite(figure) else None
