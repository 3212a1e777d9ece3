"""The files behind a training run's plots: XGBoost's curves and the importance of features."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from treesim.resources.atomic import atomic_file
from treesim.scorer.importance import measure_importance
from treesim.scorer.scorer import Scorer


def write_diagnostics(
    folder: Path, scorers: Mapping[str, Scorer], tables: Mapping[str, pd.DataFrame], seed: int
) -> None:
    """`scorers` are by track, and `tables` by split. What an earlier run left is removed."""
    _write_curves(folder / "curves", scorers)
    if importance := measure_importance(scorers, tables, seed):
        with atomic_file(folder / "importance.json") as draft:
            draft.write_text(json.dumps(importance, indent=2) + "\n", encoding="utf-8")
    else:
        (folder / "importance.json").unlink(missing_ok=True)


def _write_curves(folder: Path, scorers: Mapping[str, Scorer]) -> None:
    for earlier in folder.glob("xgboost*/metrics.csv"):
        if earlier.read_bytes().startswith(b"round,"):  # a network may be named so too
            shutil.rmtree(earlier.parent)
    for track, scorer in scorers.items():
        for members, curve in scorer.learner.curves().items():
            parts = ["xgboost", track, *(member for member in members if member != "xgboost")]
            name = re.sub(r"[^\w.+-]", "-", "_".join(filter(None, parts)))
            table = pd.DataFrame({measure: pd.Series(each) for measure, each in curve.items()})
            table.index += 1
            with atomic_file(folder / name / "metrics.csv") as draft:
                table.to_csv(draft, index_label="round", float_format="%.6g")
