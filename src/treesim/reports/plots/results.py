"""Plots of a run's results: predictions, figures by domain, and importance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from treesim.metrics.summary import TITLES, proper_measure
from treesim.reports.plots.published import published_beside
from treesim.reports.plots.style import (
    COLOURS,
    GREY,
    add_legend,
    add_title,
    label,
    name_rows,
    new_figure,
)

_OVERALL = {"pooled": "All, pooled", "weighted": "Weighted mean", "mean": "Mean"}
_MARKERS = "D^sv"
MOST_POINTS, MOST_ROWS = 2000, 60


def plot_predictions(predictions: pd.DataFrame, metrics: Mapping[str, Any]) -> Figure:
    gold, predicted = predictions.gold, predictions.predicted
    figure, (axes,) = new_figure(5.0, width=5.0)
    shown = predictions.sample(min(len(predictions), MOST_POINTS), random_state=0)
    opacity = float(np.clip(12 / np.sqrt(len(shown)), 0.3, 0.8))
    dots: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "linestyle": "", "mew": 0}
    # Whole-number labels would pile every pair onto a few lines.
    levels = np.unique(gold)
    spread = 0.15 * np.diff(levels).min() if 1 < len(levels) <= 11 else 0
    jitter = np.random.default_rng(0).uniform(-spread, spread, len(shown))
    axes.plot(shown.gold + jitter, shown.predicted, ms=3.5, alpha=opacity, **dots)
    equal: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1}
    ends, on_scale = (gold.min(), gold.max()), metrics["test"]["mae"] is not None
    if on_scale:
        axes.plot(ends, ends, **equal)
    trend: dict[str, Any] = {"color": COLOURS[1], "marker": "D", "ms": 5, "mec": "w"}
    bands = pd.cut(gold, 6)
    means = predictions.groupby(bands, observed=True)[["gold", "predicted"]].mean()
    axes.plot(means.gold, means.predicted, **trend)
    axes.set(xlabel="Gold score (jittered)" if spread else "Gold score", ylabel="Predicted score")
    count = f"{len(gold):,} pairs"
    if len(shown) < len(predicted):
        count = f"{len(shown):,} of {count}"
    entries = [(count, dots | {"ms": 4}), ("mean", trend), *[("equal to gold", equal)] * on_scale]
    add_legend(figure, entries, 3)
    overall = _OVERALL[metrics["aggregation"]].lower().removeprefix("all, ")
    measure = proper_measure(metrics["test"])
    result = f"{TITLES[measure]} {_figure(metrics['test'][measure])}"
    add_title(figure, f"{_run(metrics)}\nTest {result} ({overall})")
    return figure


def plot_domains(metrics: Mapping[str, Any]) -> Figure:
    """Of the test pairs, or else of validation, which no published figure compares with."""
    split = "test" if metrics["test"] else "validation"
    results = metrics["test"] or metrics["val"]
    every = results["subsets"] if len(results["subsets"]) > 1 else {}
    largest = sorted(every, key=lambda name: -every[name]["n"])[:MOST_ROWS]
    subsets = [name for name in every if name in largest]
    rows = [*(every[name] for name in subsets), results]
    names = [*map(label, subsets), _OVERALL[metrics["aggregation"]]]
    if "combined" in results:
        names[-1] = "Combined"
    if len(results["subsets"]) == 1 and (only := next(iter(results["subsets"]))) != "all":
        names = [label(only)]
    published = published_beside(metrics["data"], metrics["model"]) if metrics["test"] else []

    height = 0.42 if published else 0.26
    figure, (axes,) = new_figure(1.4 + height * len(rows) + 0.2 * len(published))
    ours: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "linestyle": "", "ms": 7}
    measures = [proper_measure(row) for row in rows]
    values = [row[name] for row, name in zip(rows, measures, strict=True)]
    measure = " or ".join(dict.fromkeys(TITLES[name] for name in measures if name != "combined"))
    axes.plot(np.array(values, dtype=float), range(len(rows)), zorder=3, **ours)
    entries = [(f"{label(metrics['model'])} (this run)", ours)]
    for number, system in enumerate(published):
        figures = [system.subsets.get(name, np.nan) for name in subsets]
        if system.subsets.keys() <= results["subsets"].keys():
            figures.append(system.overall)
        elif not subsets:
            figures.append(system.subsets.get(next(iter(results["subsets"])), np.nan))
        style = ours.copy()
        style.update(color=COLOURS[number + 1], marker=_MARKERS[number], ms=5.5)
        style.update(markerfacecolor="none", markeredgewidth=1.3)
        # Each system has a lane of its own, so that equal figures do not hide each other.
        lane = (-0.2, 0.2, -0.32, 0.32)[number]
        axes.plot(figures, np.arange(len(figures)) + lane, **style)
        entries.append((f"{system.system} ({system.source})", style))
    name_rows(axes, [f"{name} ({row['n']:,})" for name, row in zip(names, rows, strict=True)])
    axes.get_yticklabels()[-1].set_fontweight("bold" if subsets else "normal")
    axes.grid(False, axis="y")
    beside = axes.get_yaxis_transform()
    for number, value in enumerate(values):
        if number % 2 == 0:
            axes.axhspan(number - 0.5, number + 0.5, color="#EEEEEE", linewidth=0, zorder=0)
        text = _figure(value)
        axes.text(1.02, number, text, transform=beside, va="center", color=COLOURS[0], size=9)
    low, high = axes.get_xlim() if np.isfinite(axes.dataLim.intervalx).all() else (0, 1)
    # A narrow axis would make much of a small difference.
    margin = max(0, 0.2 - (high - low)) / 2
    axes.set(xlim=(low - margin, min(high + margin, 1.02)), xlabel=measure)
    if published:
        add_legend(figure, entries, 1)
    part = f", the {len(subsets)} largest of {len(every):,}" if len(subsets) < len(every) else ""
    add_title(figure, f"{_run(metrics)}\n{split.capitalize()} {measure} by domain (pairs){part}")
    return figure


def plot_importance(importance: Mapping[str, Any]) -> Figure:
    every = pd.Series(importance["importance"]).sort_values(ascending=False, kind="stable")
    values = every.head(MOST_ROWS)
    figure, (axes,) = new_figure(1.4 + 0.26 * len(values), width=6.0)
    bars = axes.barh(range(len(values)), values, 0.65, color=COLOURS[0])
    axes.bar_label(bars, fmt="%.3f", padding=3, fontsize=8.5)
    name_rows(axes, [label(name) for name in values.index])
    axes.grid(False, axis="y")
    axes.set(xlim=(0, 1.14 * values.max() or 1), xlabel="Mean change in score when shuffled")
    part = f", the top {len(values)} of {len(every):,}" if len(values) < len(every) else ""
    pairs = f"{importance['pairs']:,} {importance['split']} pairs"
    add_title(figure, f"Importance by feature {importance['by']}{part}\non {pairs}")
    return figure


def _run(metrics: Mapping[str, Any]) -> str:
    return f"{label(metrics['model'])} on {label(metrics['data'])}"


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
