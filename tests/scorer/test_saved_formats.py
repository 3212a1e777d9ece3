"""What an earlier release saved must open whole. Never rewrite these files: add a new folder.

format1/run is a tiny stack on the sample, with most families and learners. format1/adapted is that
model after `fit`. Each lies beside the scores that it gave when it was saved.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import treesim

SAVED = Path(__file__).parent / "format1"


@pytest.mark.parametrize("name", ["run", "adapted"])
def test_a_saved_model_gives_the_scores_that_it_gave(name, no_data):
    assert json.loads((SAVED / name / "model" / "model.json").read_text())["format"] == 1
    table = pd.read_csv(SAVED / name / "predictions.tsv", sep="\t")[::4]
    estimates = treesim.load(SAVED / name).estimate(zip(table["first"], table.second, strict=True))
    assert estimates == pytest.approx(table[["predicted", "low", "high"]].to_numpy(), abs=1e-3)


def test_a_saved_cutoff_is_kept():
    assert 1 < treesim.load(SAVED / "adapted").cutoff < 10


def test_a_saved_run_can_be_reported(tmp_path):
    shutil.copytree(SAVED / "run", tmp_path / "run")
    (row,) = treesim.report(tmp_path)
    saved = json.loads((SAVED / "run" / "metrics.json").read_text())
    assert pytest.approx(saved["test"]["pearson"]) in row.values()
