"""The folder that holds one run's results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout
from omegaconf import DictConfig, OmegaConf

from treesim.data.pairs import Pair, pair_table
from treesim.errors import ConfigError
from treesim.reports.plots import write_plots
from treesim.resources.atomic import atomic_file, atomic_folder

# All that a run writes. A training run that starts afresh deletes these.
RESULTS = (
    "model",
    "features",
    "metrics.json",
    "predictions.tsv",
    "config.yaml",
    "curves",
    "checkpoints",
    "plots",
    "importance.json",
)


@contextmanager
def claim(folder: Path, overwrite: bool) -> Iterator[None]:
    """Hold `folder` for this run, unless another run is using it or has left its work there."""
    with locked(folder):
        if not overwrite:
            refuse_if_taken(folder)
        yield


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ConfigError(f"Another run is writing to {folder}. Set another output_dir.") from None
    try:
        yield
    finally:
        lock.release()


def refuse_if_taken(folder: Path) -> None:
    if taken := [name for name in RESULTS if (folder / name).exists()]:
        raise ConfigError(
            f"{folder} already holds a run ({', '.join(taken)}). "
            "Set another output_dir, or add overwrite=true to replace it."
        )


def write_config(folder: Path, config: DictConfig) -> None:
    with atomic_file(folder / "config.yaml") as draft:
        OmegaConf.save(config, draft, resolve=True)


def write_features(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    with atomic_folder(folder / "features") as draft:
        for split, table in tables.items():
            table.to_parquet(draft / f"{split}.parquet")


def write_results(
    folder: Path,
    config: DictConfig,
    pairs: Sequence[Pair],
    estimates: np.ndarray,
    metrics: Mapping[str, Any],
) -> None:
    """`metrics.json` comes last, so its presence marks a finished run."""
    (folder / "metrics.json").unlink(missing_ok=True)
    write_config(folder, config)
    with atomic_file(folder / "predictions.tsv") as draft:
        scores = dict(zip(("predicted", "low", "high"), estimates.T, strict=True))
        pair_table(pairs).assign(**scores).to_csv(draft, sep="\t", index=False)
    write_plots(folder, metrics)
    with atomic_file(folder / "metrics.json") as draft:
        draft.write_text(json.dumps(metrics, indent=2) + "\n", encoding="utf-8")
