"""Learning curves: the Tree-LSTM's by epoch, and XGBoost's by round."""

import math
import re
from collections.abc import Mapping, Sized
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from treesim.reports.plots.style import COLOURS, GREY, add_legend, add_title, label, new_figure

_LINES = {"train": ("training", "--"), "holdout": ("early-stopping holdout", ":")}
_LINES |= {"val": ("validation", "-")}
_BEST: dict[str, Any] = {"marker": "*", "markersize": 11, "linestyle": "", "markeredgecolor": "w"}


def plot_networks(curves: Mapping[str, pd.DataFrame]) -> Figure:
    """The members of an ensemble share a colour."""
    ensembles = {name: re.sub(r"_member\d+$", "", name) for name in curves}
    colours = dict(zip(dict.fromkeys(ensembles.values()), cycle(COLOURS)))
    figure, (loss, pearson) = new_figure(3.2 + _legend_height(colours), panels=2)
    for name, logged in curves.items():
        table, colour = by_epoch(logged), colours[ensembles[name]]
        loss.plot(table.train_loss, "--", table.val_loss, "-", color=colour, marker=".", ms=4)
        pearson.plot(table.val_pearson, color=colour, marker=".", ms=4)
        if (best := best_epoch(table)) is not None:
            loss.plot(best, table.val_loss[best], color=colour, zorder=3, **_BEST)
            pearson.plot(best, table.val_pearson[best], color=colour, zorder=3, **_BEST)
    entries = [(label(name), {"color": colour}) for name, colour in colours.items()]
    for axes, measure in (loss, "Loss (KL divergence)"), (pearson, "Validation Pearson"):
        axes.set(xlabel="Epoch", ylabel=measure)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    keys = [_key("train"), _key("val"), ("best epoch", _BEST | {"color": GREY})]
    add_legend(figure, keys + entries if len(entries) > 1 else keys, 3)
    add_title(figure, "Tree-LSTM learning curves")
    return figure


def by_epoch(logged: pd.DataFrame) -> pd.DataFrame:
    """Lightning's log with one row for each epoch, counted from 1. A repeated epoch's last wins."""
    table = logged.rename(columns=lambda name: name.rpartition("/")[2])
    table = table.groupby(table.epoch + 1).last()
    return table.reindex(columns=["train_loss", "val_loss", "val_pearson"])


def best_epoch(table: pd.DataFrame) -> int | None:
    """The epoch that training returns to."""
    for merit in table.val_pearson, -table.val_loss:
        if merit.notna().any():
            return int(merit.idxmax())
    return None


def plot_boosters(curves: Mapping[str, pd.DataFrame]) -> Figure:
    figure, (axes,) = new_figure(3.4 + _legend_height(curves), width=6.0)
    keys: dict[str, tuple[str, dict[str, Any]]] = {}
    entries: list[tuple[str, dict[str, Any]]] = []
    measures = set()
    for (name, logged), colour in zip(curves.items(), cycle(COLOURS)):
        table = logged.set_index("round")
        for column, values in table.items():
            split, measure = str(column).split("_")
            measures.add(measure.upper())
            # A lone model's colours are free to tell its splits apart.
            ink = colour if len(curves) > 1 else COLOURS[2 - list(_LINES).index(split)]
            marker = "." if len(table) <= 20 else ""
            axes.plot(values, linestyle=_LINES[split][1], color=ink, marker=marker)
            keys[split] = _key(split, GREY if len(curves) > 1 else ink)
            if split == "holdout":
                axes.plot(values.idxmin(), values.min(), color=ink, zorder=3, **_BEST)
                keys["best"] = "best round", _BEST | {"color": keys[split][1]["color"]}
        entries.append((label(name), {"color": colour}))
    axes.set(xlabel="Boosting round", ylabel=" or ".join(sorted(measures)))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    add_legend(figure, [*keys.values(), *(entries if len(entries) > 1 else [])], 4)
    add_title(figure, "XGBoost learning curves")
    return figure


def _key(split: str, colour: str = GREY) -> tuple[str, dict[str, Any]]:
    name, line = _LINES[split]
    return name, {"color": colour, "linestyle": line}


def _legend_height(names: Sized) -> float:
    return 0.2 * math.ceil(len(names) / 3)
