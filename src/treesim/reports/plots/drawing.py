"""The plots of a training or evaluation run, drawn from the files in its folder."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from treesim.runtime.atomic import atomic_folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_plots(folder: Path, metrics: Mapping[str, Any]) -> None:
    """Replace `folder/plots` with the plots that apply."""
    from treesim.reports.plots.style import save

    with atomic_folder(folder / "plots") as draft:
        for name, figure in draw_plots(folder, metrics):
            save(figure, draft / f"{name}.png")


def draw_plots(folder: Path, metrics: Mapping[str, Any]) -> Iterator[tuple[str, "Figure"]]:
    from treesim.reports.plots import curves, results

    logged = _read_curves(folder / "curves")
    if networks := {name: table for name, table in logged.items() if "epoch" in table}:
        yield "curves_treelstm", curves.plot_networks(networks)
    if boosters := {name: table for name, table in logged.items() if "round" in table}:
        yield "curves_xgboost", curves.plot_boosters(boosters)
    if metrics["test"] or metrics["val"]:
        yield "domains", results.plot_domains(metrics)
    if metrics["test"] and (path := folder / "predictions.tsv").is_file():
        predictions = pd.read_csv(path, sep="\t", usecols=["gold", "predicted"]).dropna()
        yield "predictions", results.plot_predictions(predictions, metrics)
    if (path := folder / "importance.json").is_file():
        yield "importance", results.plot_importance(json.loads(path.read_bytes()))


def _read_curves(folder: Path) -> dict[str, pd.DataFrame]:
    paths = [path for path in sorted(folder.rglob("metrics.csv")) if path.stat().st_size]
    return {path.parent.relative_to(folder).as_posix(): pd.read_csv(path) for path in paths}
