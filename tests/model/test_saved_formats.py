"""What an earlier release saved must open whole. Never rewrite these files: add a new folder.

format1/run is a tiny stack on the sample, with most families and learners. format1/adapted is that
model after `fit`. format1/aligned-capped has the aligned Tree-LSTM, rewriting and a cap.
format1/judge-spread has a small judge, and intervals that depend on the pair.
format1/small-pipeline needs version 1 of the small parser and vectors.
The folders named after a commit were saved by it, with the settings below. Each
lies beside the scores that it gave when it was saved.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import treesim

SAVED = Path(__file__).parent / "format1"
NETWORK = "model.features.treelstm.network"
SMALL = ["data=sample", f"{NETWORK}.memory=4", f"{NETWORK}.hidden=3", f"{NETWORK}.max_epochs=2"]
XGBOOST = [f"learner.members.xgboost.{each}" for each in ("rounds=8", "min_child_weight=2")]
COMMANDS = {
    "2632c53-treelstm": ["model=treelstm", *SMALL],
    "2632c53-stack": [*SMALL, "+model.pairs_per_subset=10", *XGBOOST],
    "efb6644-fast-run": ["model=fast", "data=sample"],  # its config has `optional`
}


@pytest.mark.parametrize(
    "scores",
    [
        "run/predictions.tsv",
        "adapted/predictions.tsv",
        "aligned-capped/scores.tsv",
        "judge-spread/scores.tsv",
        "small-pipeline/scores.tsv",
        *(f"2632c53-{name}/scores.tsv" for name in ("treelstm", "stack", "adapted")),
        *(f"efb6644-fast-{name}/scores.tsv" for name in ("run", "adapted")),
    ],
)
def test_a_saved_model_gives_the_scores_that_it_gave(scores, no_data):
    folder = (SAVED / scores).parent
    assert json.loads((folder / "model" / "model.json").read_text())["format"] == 1
    table = pd.read_csv(SAVED / scores, sep="\t", keep_default_na=False).head(30)
    estimates = treesim.load(folder).estimate(zip(table["first"], table.second, strict=True))
    assert estimates == pytest.approx(table[["predicted", "low", "high"]].to_numpy(), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "judge"),
    [("2632c53-best-adapted", "nli-MiniLM2-L6-H768"), ("efb6644-best", "nli-deberta-v3-base")],
)
def test_a_model_made_from_an_earlier_best_keeps_its_own_judge(name, judge, no_data):
    """Its judge is in int8, whose rounding differs between processors and ONNX Runtimes."""
    table = pd.read_csv(SAVED / name / "scores.tsv", sep="\t")
    scorer = treesim.load(SAVED / name)
    assert scorer.model.families["nli"].model == f"cross-encoder/{judge}"
    estimates = scorer.estimate(table[["first", "second"]])
    assert estimates == pytest.approx(table[["predicted", "low", "high"]].to_numpy(), abs=0.1)


def test_an_adapted_checker_keeps_what_it_learned():
    """Its labels were lenient, so it passes answers that the shipped checker fails."""
    folder = SAVED / "efb6644-checker-adapted"
    table = pd.read_csv(folder / "verdicts.tsv", sep="\t")
    found = treesim.check(table.answer, table.reference, model=folder)
    assert [each.verdict for each in found] == list(table.verdict)
    learned = table.probability != table.unadapted
    chances = pd.Series(each.probability for each in found)
    assert list(chances[learned]) == pytest.approx(list(table.probability[learned]), abs=0.002)


def test_a_checker_of_an_earlier_best_keeps_its_untuned_judge(no_data):
    folder = SAVED / "efb6644-best-checker"
    table = pd.read_csv(folder / "verdicts.tsv", sep="\t")
    found = treesim.check(table.answer, table.reference, model=folder)
    assert [each.verdict for each in found] == list(table.verdict)
    assert [each.probability for each in found] == pytest.approx(list(table.probability), abs=0.05)


def test_an_earlier_model_cleans_characters_but_rewrites_no_value():
    scorer, other = treesim.load(SAVED / "2632c53-stack"), "We bought 1500 units."
    texts = "We sold five fine units.", "We sold ﬁve **fi\u200bne** units.", "We sold 5 fine units."
    plain, pasted, digits = scorer.score([(text, other) for text in texts])
    assert pasted == pytest.approx(plain)
    assert digits != pytest.approx(plain)


def test_a_saved_cutoff_is_kept():
    assert 1 < treesim.load(SAVED / "adapted").cutoff < 10


@pytest.mark.parametrize("name", ["run", *COMMANDS])
def test_a_saved_run_can_be_reported(name, tmp_path):
    shutil.copytree(SAVED / name, tmp_path / "run")
    (row,) = treesim.report(tmp_path)
    saved = json.loads((SAVED / name / "metrics.json").read_text())
    assert pytest.approx(saved["test"]["pearson"]) in row.values()


@pytest.mark.parametrize("name", COMMANDS)
def test_its_command_accepts_a_finished_run(name, command, tmp_path, capsys):
    folder = shutil.copytree(SAVED / name, tmp_path / "run")
    command("train", *COMMANDS[name], "resume=true", f"output_dir={folder}")
    assert "already finished" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="seed was 0 and is now 1"):
        command("train", *COMMANDS[name], "resume=true", "seed=1", f"output_dir={folder}")


def test_its_command_finishes_an_unfinished_run(command, tmp_path, capsys):
    folder = shutil.copytree(SAVED / "2632c53-unfinished", tmp_path / "run")
    command("train", *COMMANDS["2632c53-treelstm"], f"output_dir={folder}")
    assert "Continuing the unfinished run" in capsys.readouterr().err
    assert json.loads((folder / "metrics.json").read_text())["test"]["n"] == 120
