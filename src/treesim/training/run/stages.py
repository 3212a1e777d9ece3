"""A fitted model and its results on disk, so that a resumed run does not fit it again."""

from pathlib import Path

import numpy as np
import pandas as pd

from treesim.resources.own_pipelines import Trees
from treesim.runtime.atomic import atomic_folder
from treesim.tasks.models import load
from treesim.training.recipes.fitting import Fitted


def save_fitted(fitted: Fitted, folder: Path) -> None:
    with atomic_folder(folder) as draft:
        fitted.scorer.save(draft / "model")
        np.savez(draft / "estimates.npz", val=fitted.val, test=fitted.test)
        for split, table in fitted.tables.items():
            table.to_parquet(draft / f"{split}.parquet")


def load_fitted(folder: Path, trust_code: bool, trees: Trees) -> Fitted:
    paths = {split: folder / f"{split}.parquet" for split in ("train", "val", "test")}
    tables = {split: pd.read_parquet(path) for split, path in paths.items() if path.exists()}
    with np.load(folder / "estimates.npz") as estimates:
        scorer = load(folder / "model", trust_code=trust_code, trees=trees)
        return Fitted(scorer, tables, estimates["val"], estimates["test"])
