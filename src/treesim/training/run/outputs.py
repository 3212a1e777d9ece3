"""Writing one run's results to its folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from omegaconf import DictConfig, OmegaConf

from treesim.data.predictions import write_run_predictions
from treesim.reports.plots.drawing import write_plots
from treesim.runtime.atomic import atomic_file, atomic_folder


def write_config(folder: Path, config: DictConfig) -> None:
    with atomic_file(folder / "config.yaml") as draft:
        OmegaConf.save(config, draft, resolve=True)


def write_features(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    with atomic_folder(folder / "features") as draft:
        for split, table in tables.items():
            table.to_parquet(draft / f"{split}.parquet")


def write_results(
    folder: Path, config: DictConfig, predictions: pd.DataFrame, metrics: Mapping[str, Any]
) -> None:
    """`metrics.json` comes last, so its presence marks a finished run."""
    (folder / "metrics.json").unlink(missing_ok=True)
    write_config(folder, config)
    with atomic_file(folder / "predictions.tsv") as draft:
        write_run_predictions(draft, predictions)
    write_plots(folder, metrics)
    with atomic_file(folder / "metrics.json") as draft:
        draft.write_text(json.dumps(metrics, indent=2) + "\n", encoding="utf-8")
