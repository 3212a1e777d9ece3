"""The runs under a folder, finished or not, as their files describe them."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from treesim.data.predictions import read_run_predictions
from treesim.errors import DataError
from treesim.metrics.summary import proper_measure
from treesim.runtime.progress import track

PAIR_COLUMNS = ["subset", "first", "second", "gold"]
_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError)


@dataclass
class Run:
    folder: Path
    name: str  # its path within the report's folder
    swept: Mapping[str, str] = field(default_factory=dict)  # what its sweep varied, as typed
    config: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, Any] = field(default_factory=dict)
    contents: Mapping[str, str] = field(default_factory=dict)  # a hash of each thing that it read
    predictions: pd.DataFrame | None = None
    failure: str | None = None

    def measure(self, split: str) -> str:
        return proper_measure(self.metrics[split] or {})

    def figure(self, split: str) -> float:
        figure = (self.metrics[split] or {}).get(self.measure(split))
        return np.nan if figure is None else float(figure)


def find_runs(folder: Path) -> list[Run]:
    if not folder.is_dir():
        raise DataError(f"There is no folder {folder}. Give the output_dir of a sweep or a run.")
    runs = [
        _read_run(path, path.relative_to(folder).as_posix())
        for path in track(list(run_folders(folder)), "Reading runs")
    ]
    if not runs:
        raise DataError(f"{folder} holds no runs. Give the output_dir of a sweep or a run.")
    return runs


def run_folders(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """`above` guards against a link that leads back up."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    if _is_run(folder):
        yield folder
        return
    for path in sorted(folder.glob("[!.]*"), key=lambda path: _natural(path.name)):
        yield from run_folders(path, above | {folder.resolve()})


def parse_settings(text: str) -> dict[str, str]:
    """Overrides with spaces or commas between them. A value may hold both."""
    terms = re.split(r"[\s,]+(?=[+~]*[\w.@/]+=)", text.strip())
    parts = (term.lstrip("+~").partition("=") for term in terms)
    return {key: value.strip("'\"") for key, equals, value in parts if equals}


def _is_run(folder: Path) -> bool:
    config = folder / "config.yaml"
    return (
        (folder / "overrides.txt").is_file()
        or all((folder / name).is_file() for name in ("metrics.json", "predictions.tsv"))
        or (config.is_file() and b"output_dir:" in config.read_bytes())
    )


def _natural(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _read_yaml(path: Path) -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return dict(yaml.load(path.read_text(encoding="utf-8"), loader))


def _read_run(folder: Path, name: str) -> Run:
    run = Run(folder, name)
    path = folder / "overrides.txt"
    try:
        if path.exists():
            run.swept = parse_settings(path.read_text(encoding="utf-8"))
        path = folder / "config.yaml"
        finished = (folder / "metrics.json").exists()
        if finished or path.exists():
            run.config = _read_yaml(path)
        if not finished:
            path = folder / "error.txt"
            run.failure = _cause(path)
            return run
        path = folder / "metrics.json"
        metrics = json.loads(path.read_text(encoding="utf-8"))
        run.metrics = {key: metrics[key] for key in ("data", "aggregation", "notes", "val", "test")}
        run.contents = _contents(metrics, run.config)
        run.figure("val"), run.figure("test")
        if metrics["test"]:
            path = folder / "predictions.tsv"
            run.predictions = _read_predictions(path, metrics["test"]["n"])
    except _DAMAGE:
        run.failure = f"Its {path.name} is missing or damaged."
    return run


def _contents(metrics: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, str]:
    contents = {str(name): str(it) for name, it in metrics.get("inputs", {}).items()}
    if isinstance(model := config.get("model"), dict) and model.get("pairs_per_subset"):
        contents.pop("data.train", None)  # each seed draws its own
    return contents


def _cause(path: Path) -> str:
    if path.exists() and (text := path.read_text(encoding="utf-8", errors="replace").strip()):
        lines = text.splitlines()
        return lines[-1] if lines[0].startswith("Traceback") else lines[0]
    return "It has no results: it failed, was stopped, or has not finished yet."


def _read_predictions(path: Path, count: int) -> pd.DataFrame:
    table = read_run_predictions(path)
    table = table.astype({"gold": float, "predicted": float})
    if len(table[PAIR_COLUMNS]) != count:
        raise ValueError(f"{len(table)} rows for {count} pairs")
    return table
