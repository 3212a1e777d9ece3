"""The figures of benchmarks/rtm.py."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def plot_transfer(matrix: np.ndarray, tracks: list[str], measures: list[str], path: Path) -> None:
    figure = Figure((13, 5), layout="constrained")
    figure.suptitle("Each track's SVR on every track's test pairs (darker is better)")
    for axes, name, values in zip(
        figure.subplots(1, 3), measures, np.moveaxis(matrix, 2, 0), strict=True
    ):
        image = axes.imshow(values, cmap="Blues" if name == "r" else "Blues_r")
        for (row, column), value in np.ndenumerate(values):
            ink = "white" if image.to_rgba(value)[0] < 0.35 else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink)
        axes.set(title=name, xlabel="Trained on", ylabel="Tested on")
        axes.set_xticks(range(len(tracks)), tracks)
        axes.set_yticks(range(len(tracks)), tracks)
    figure.savefig(path, dpi=80)


def plot_svr_search(gammas: np.ndarray, cs: np.ndarray, r_squared: np.ndarray, path: Path) -> None:
    figure = Figure((6, 4.5), layout="constrained")
    axes = figure.subplots()
    contours = axes.contourf(gammas, cs, r_squared, levels=14, cmap="Blues")
    row, column = np.unravel_index(r_squared.argmax(), r_squared.shape)
    axes.plot(gammas[column], cs[row], "o", color="orange", label="best", clip_on=False)
    axes.set(xscale="log", yscale="log", xlabel="γ", ylabel="C", title="SVR search on track 5")
    axes.legend()
    figure.colorbar(contours, label="Out-of-fold R²")
    figure.savefig(path, dpi=80)


def plot_errors(predictions: pd.DataFrame, path: Path) -> None:
    figure = Figure((13, 6), layout="constrained")
    figure.supxlabel("Gold score")
    figure.supylabel("Predicted − gold")
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    groups = [(f"Track {track}", rows) for track, rows in predictions.groupby("subset")]
    for axes, (title, rows) in zip(panels, [*groups, ("All", predictions)], strict=True):
        axes.scatter(rows.gold, rows.predicted - rows.gold, s=8, alpha=0.4, linewidths=0)
        axes.axhline(0, color="grey", linewidth=1)
        axes.set_title(title)
    figure.savefig(path, dpi=80)
