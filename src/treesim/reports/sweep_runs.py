"""The runs under a folder, finished or not, as their files describe them."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from treesim.errors import DataError
from treesim.progress import track

PAIR_COLUMNS = ["subset", "first", "second", "gold"]
_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError)


@dataclass
class Run:
    folder: Path
    name: str  # its path within the report's folder
    swept: Mapping[str, str | None]  # its sweep's keys, with their values where those are known
    config: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, Any] = field(default_factory=dict)
    predictions: pd.DataFrame | None = None
    failure: str | None = None

    def pearson(self, split: str) -> float:
        figure = (self.metrics[split] or {}).get("pearson")
        return np.nan if figure is None else float(figure)


def find_runs(folder: Path) -> list[Run]:
    if not folder.is_dir():
        raise DataError(f"There is no folder {folder}. Give the output_dir of a sweep or a run.")
    runs = [
        _read_run(path, path.relative_to(folder).as_posix() if path != folder else ".", swept)
        for path, swept in track(list(run_folders(folder)), "Reading runs")
    ]
    if not runs:
        raise DataError(f"{folder} holds no runs. Give the output_dir of a sweep or a run.")
    return runs


def run_folders(
    folder: Path, above: frozenset[Path] = frozenset()
) -> Iterator[tuple[Path, Mapping[str, str | None]]]:
    """Each run's folder and swept keys. A grid's job counts even if it never made a folder."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    is_sweep = (folder / "multirun.yaml").is_file()
    if not is_sweep and _is_run(folder):
        yield folder, {}
        return
    keys, grid = _read_sweep(folder / "multirun.yaml") if is_sweep else ([], {})
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    if not names & grid.keys() and any(_is_run(folder / name) for name in names):
        grid = {}  # its jobs' folders are not numbered
    for name in sorted(names | grid.keys(), key=_natural):
        swept: Mapping[str, str | None] = grid.get(name) or dict.fromkeys(keys)
        found = [*run_folders(folder / name, above | {folder.resolve()})]
        if not found and is_sweep and name.isdecimal():
            yield folder / name, swept
        for path, inner in found:
            yield path, inner or swept


def _is_run(folder: Path) -> bool:
    if (folder / "config.yaml").is_file():
        return b"output_dir:" in (folder / "config.yaml").read_bytes() or _has_results(folder)
    return _has_results(folder)


def _has_results(folder: Path) -> bool:
    return (folder / "metrics.json").is_file() and (folder / "predictions.tsv").is_file()


def _natural(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _read_sweep(path: Path) -> tuple[list[str], dict[str, dict[str, str]]]:
    """The keys that a sweep varies and, if it is a plain grid, their values by job number."""
    try:
        hydra = _read_yaml(path)["hydra"]
        lines = [f"{key}={value}" for key, value in (hydra["sweeper"].get("params") or {}).items()]
        parsed = OverridesParser.create().parse_overrides(lines + hydra["overrides"]["task"])
        is_grid = hydra["sweeper"]["_target_"].endswith("BasicSweeper")
    except (*_DAMAGE, HydraException) as error:
        raise DataError(f"{path} is damaged. Delete it to report on the jobs alone.") from error
    # As in Hydra, the command line replaces a configured range but keeps its place in the order.
    latest = {each.get_key_element(): each for each in parsed}.values()
    sweeps = {each.key_or_group: each for each in latest if each.is_sweep_override()}
    if not is_grid or not all(e.is_choice_sweep() or e.is_range_sweep() for e in sweeps.values()):
        return list(sweeps), {}
    if any(re.search(r"glob\(|shuffle\(", each.input_line or "") for each in sweeps.values()):
        return list(sweeps), {}
    points = itertools.product(*(each.sweep_string_iterator() for each in sweeps.values()))
    grid = {str(job): dict(zip(sweeps, point, strict=True)) for job, point in enumerate(points)}
    return list(sweeps), grid


def _read_yaml(path: Path) -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return dict(yaml.load(path.read_text(encoding="utf-8"), loader))


def _read_run(folder: Path, name: str, swept: Mapping[str, str | None]) -> Run:
    run = Run(folder, name, swept)
    path = folder / "config.yaml"
    try:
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
        run.pearson("val"), run.pearson("test")
        if metrics["test"]:
            path = folder / "predictions.tsv"
            run.predictions = _read_predictions(path, metrics["test"]["n"])
    except _DAMAGE:
        run.failure = f"Its {path.name} is missing or damaged."
    return run


def _cause(path: Path) -> str:
    if path.exists() and (text := path.read_text(encoding="utf-8", errors="replace").strip()):
        lines = text.splitlines()
        return lines[-1] if lines[0].startswith("Traceback") else lines[0]
    return "It has no results: it failed, was stopped, or has not finished yet."


def _read_predictions(path: Path, count: int) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    table = table[[*PAIR_COLUMNS, "predicted"]].astype({"gold": float, "predicted": float})
    if len(table) != count:
        raise ValueError(f"{len(table)} rows for {count} pairs")
    return table
