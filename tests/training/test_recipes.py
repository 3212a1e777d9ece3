import json
from collections import Counter

import pandas as pd
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import Pair, gold_scores
from treesim.training.network.ensembles import Ensembles
from treesim.training.recipes.augmentation import Edits

pytestmark = pytest.mark.usefixtures("no_plots")

BASELINE = ["alignment.harmonic", "count.mean", "predict.mean"]
FIVE = [*BASELINE, "glove.mean", "reval.score"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    lines = [f"{pair.first} {pair.second}\n" for pair in load_benchmark("sample").train]
    path.write_text("".join(lines * 5))
    return path


@pytest.mark.parametrize(
    ("recipe", "columns", "learner"),
    [
        ("dls2014", ["alignment.harmonic"], {"kind": "ridge"}),
        ("dls2015", ["alignment.pooled", "predict.mean"], {"kind": "bayesian_ridge"}),
        ("baseline", BASELINE, {"kind": "ridge"}),
        ("boosted", FIVE, {"rounds": 10, "max_depth": 6, "learning_rate": 0.3}),
        ("xgboost", FIVE, {"max_depth": 8, "learning_rate": 0.02, "log_target": True}),
        pytest.param(
            "saarsheff", FIVE, {"patience": 100}, marks=[pytest.mark.real_data, pytest.mark.wordnet]
        ),
    ],
)
def test_a_papers_recipe_has_its_columns_and_learner(
    command, corpus, treelstm_run, tmp_path, recipe, columns, learner
):
    overrides = [f"model={recipe}", "data=sample", f"output_dir={tmp_path}"]
    if "count.mean" in columns:
        overrides.append(f"model.features.count.corpus=[{corpus}]")
    if "reval.score" in columns:
        overrides.append(f"model.features.reval.checkpoint={treelstm_run}")
    command("train", *overrides)
    index = json.loads((tmp_path / "model" / "model.json").read_text())
    assert {name for name in index["columns"] if not name.startswith("mt.")} == set(columns)
    assert (len(index["columns"]) > 60) == (recipe == "saarsheff")
    assert learner.items() <= index["learner"].items()
    table = pd.read_csv(tmp_path / "predictions.tsv", sep="\t")
    scores = treesim.load(tmp_path).score(zip(table["first"], table["second"], strict=True))
    assert scores == pytest.approx(table.predicted.to_numpy(), abs=1e-4)
    assert table.gold.corr(table.predicted) > 0.4


def written(path, pairs, label=lambda pair: pair.gold):
    rows = [(pair.first, pair.second, label(pair)) for pair in pairs]
    pd.DataFrame(rows, columns=["a", "b", "score"]).to_csv(path, index=False)
    return path


def test_the_network_of_best_learns_from_verdicts_as_similarities(
    command, no_data, tmp_path, monkeypatch
):
    pairs, taught, fit = load_benchmark("sample").train, [], Ensembles.fit
    monkeypatch.setattr(Ensembles, "fit", lambda *it: taught.append(it[2:]) or fit(*it))
    verdicts = written(tmp_path / "v.csv", pairs[30:48], lambda pair: int(pair.gold > 3))
    data = "data=file", f"data.train={written(tmp_path / 'p.csv', pairs[:30])}"
    source = f"+data.sources.mine={{file:'{verdicts}',labels:yes_no}}"
    command("train", "model=best", *data, source, f"output_dir={tmp_path / 'run'}")
    ((analysis, training),) = taught
    assert training.data.on_scale(training.data.train).all()
    targets = gold_scores(analysis.pairs)
    table = pd.read_parquet(tmp_path / "run/features/train.parquet")
    assert targets[:30] == pytest.approx(table.gold[:30])
    assert set(table.gold[30:]) == {0, 5}
    yes = table.gold[30:] == 5
    assert len(set(targets[30:])) > 10
    assert targets[30:][yes].min() > targets[30:][~yes].mean()
    model = treesim.load(tmp_path / "run").model
    assert list(model.families) == ["treelstm", "encoder", "nli", "conflicts"]


def test_a_guide_must_be_a_family(command, tmp_path):
    with pytest.raises(SystemExit, match="Give a list of families"):
        command("train", "model=best", "model.guides=[judge]", f"output_dir={tmp_path}")


def test_stops_are_varied_in_each_text_by_itself_and_nothing_else_changes():
    pairs = [Pair("It rains.", "Rain today", 3.0), Pair("Is it wet?", "Well...", 1.0)] * 400
    varied = Edits(stops=0.25).varied(pairs, seed=0)
    assert varied[1::2] == pairs[1::2]
    counts = Counter((it.first, it.second, it.gold) for it in varied[::2])
    expected = {
        ("It rains.", "Rain today", 3): 225,
        ("It rains", "Rain today", 3): 75,
        ("It rains.", "Rain today.", 3): 75,
        ("It rains", "Rain today.", 3): 25,
    }
    assert counts == pytest.approx(expected, abs=20)
    assert Edits().varied(pairs, seed=0) == pairs


def test_fast_trains_with_synthetic_pairs_kept_out_of_its_figures(command, no_data, tmp_path):
    path = written(tmp_path / "p.csv", load_benchmark("sample").train[:120])
    data = "data=file", f"data.train={path}", "+model.edits.count=30"
    command("train", "model=fast", *data, f"output_dir={tmp_path / 'run'}")
    table = pd.read_parquet(tmp_path / "run/features/train.parquet")
    real, synthetic = table[:120], table[120:]
    assert (set(synthetic.subset), set(synthetic.gold), len(synthetic)) == (
        {"synthetic"},
        {2.0},
        30,
    )
    fold_of = dict(zip([*real["first"], *real["second"]], [*real.fold] * 2, strict=True))
    assert all(
        fold_of.get(row.first, fold_of.get(row.second)) == row.fold
        for row in synthetic.itertuples()
    )
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert metrics["val"]["n"] == 120
    assert metrics["val"]["pearson"] > 0.6
    assert treesim.load(tmp_path / "run").score([("A cat.", "A cat.")]) == [5]


def test_a_papers_recipe_never_falls_back_to_the_sample(command, no_data, tmp_path):
    with pytest.raises(SystemExit, match="TREESIM_MIRROR"):
        command("train", "model=baseline", f"output_dir={tmp_path / 'run'}")
