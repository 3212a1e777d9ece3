import json
import shutil
from importlib.util import find_spec

import pandas as pd
import pytest
import torch
from scipy.stats import pearsonr

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark

pytestmark = pytest.mark.usefixtures("no_plots")

TREELSTM = ("model=treelstm", "data=sample")


def predictions(folder):
    return pd.read_csv(folder / "predictions.tsv", sep="\t")


def test_a_run_folder_holds_figures_that_its_predictions_bear_out(stack_run):
    metrics, table = json.loads((stack_run / "metrics.json").read_text()), predictions(stack_run)
    assert metrics["test"]["pearson"] == pytest.approx(pearsonr(table.gold, table.predicted)[0])
    assert metrics["val"]["pearson"] > 0.6
    features = pd.read_parquet(stack_run / "features" / "train.parquet")
    assert {"fold", "gold", "treelstm.score", "alignment.harmonic"} <= set(features)
    assert "${" not in (stack_run / "config.yaml").read_text()


def test_the_same_seed_repeats_and_another_differs(train, treelstm_run, tmp_path):
    train(tmp_path / "0", *TREELSTM, "seed=0")
    train(tmp_path / "1", *TREELSTM, "seed=1")
    assert predictions(tmp_path / "0").equals(predictions(treelstm_run))
    assert not predictions(tmp_path / "1").equals(predictions(treelstm_run))


@pytest.mark.skipif(not find_spec("dgl"), reason="DGL has no build for this platform")
def test_the_dgl_engine_learns_the_same(train, treelstm_run, tmp_path):
    train(tmp_path, *TREELSTM, "model.engine=dgl")
    assert pearsonr(predictions(tmp_path).predicted, predictions(treelstm_run).predicted)[0] > 0.9


def test_mixed_precision_takes_effect_and_learns(train, treelstm_run, tmp_path):
    assert (
        train(tmp_path, *TREELSTM, "trainer.precision=bf16-mixed", "+trainer.gradient_clip_val=1")[
            "test"
        ]["pearson"]
        > 0.3
    )
    assert not predictions(tmp_path).equals(predictions(treelstm_run))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("precision", ["32-true", "16-mixed"])
def test_a_gpu_learns(train, tmp_path, precision):
    on_gpu = "trainer=gpu", f"trainer.precision={precision}", "+trainer.gradient_clip_val=1"
    metrics = train(tmp_path, *TREELSTM, "model.pipeline=small", *on_gpu)
    assert metrics["test"]["pearson"] > 0.3


@pytest.mark.parametrize("learner", ["ridge", "xgboost"])
def test_changing_the_learner_reuses_every_table(train, stack_run, tmp_path, capsys, learner):
    train(tmp_path, "data=sample", f"learner={learner}")
    assert ": fitting" not in capsys.readouterr().err
    assert not predictions(tmp_path).equals(predictions(stack_run))
    table = predictions(tmp_path)[:5]
    scores = treesim.load(tmp_path).score(zip(table["first"], table["second"], strict=True))
    assert scores == pytest.approx(table.predicted.to_numpy(), abs=1e-4)


def test_an_earlier_treelstm_is_embedded_with_a_warning(train, treelstm_run, tmp_path, capsys):
    earlier = shutil.copytree(treelstm_run, tmp_path / "earlier")
    train(tmp_path / "run", "data=sample", f"model.features.treelstm.checkpoint={earlier}")
    assert "trained on 420 of these 420 training pairs" in capsys.readouterr().err
    column = pd.read_parquet(tmp_path / "run/features/test.parquet")["treelstm.score"]
    assert column.to_numpy() == pytest.approx(predictions(earlier).predicted.to_numpy())
    shutil.rmtree(earlier)
    assert treesim.load(tmp_path / "run").score([("a cat", "a cat")])[0] > 3


def test_own_files_on_their_own_scale_validate_out_of_fold(train, tmp_path):
    rows = [(pair.first, pair.second, pair.gold * 20) for pair in load_benchmark("sample").train]
    pd.DataFrame(rows, columns=["a", "b", "score"]).to_csv(tmp_path / "p.csv", index=False)
    data = ("model=treelstm", "data=file", f"data.train={tmp_path / 'p.csv'}")
    with pytest.raises(SystemExit, match=r"p\.csv.*data\.high"):
        train(tmp_path / "run", *data)
    metrics = train(tmp_path / "run", *data, "data.high=100")
    assert (metrics["val"]["n"], metrics["test"]) == (420, None)
    assert 5 < treesim.load(tmp_path / "run").score([("a cat", "a cat")])[0] <= 100


def test_the_default_run_falls_back_to_the_sample_and_says_so(train, no_data, tmp_path, capsys):
    metrics = train(tmp_path / "run")
    output = capsys.readouterr()
    assert (metrics["data"], metrics["fallback_from"]) == ("sample", "sts2016")
    assert output.err.startswith("WARNING: USING THE BUILT-IN SAMPLE")
    assert "USING THE BUILT-IN SAMPLE" in output.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["data=sts2016"], "TREESIM_MIRROR"),
        (["-m", "seed=0,1"], "TREESIM_MIRROR"),
        (["model=nonesuch"], "Choose from: .*stack"),
        (["sede=1"], "sede"),
        (["data=sample", "model.features.rtm=false"], "or null"),
        (["data=sample", "model.features.rtm.corpus=a.txt"], "en:FILE"),
        (["a b"], "key=value"),
        (["data=sample", "seed=-1"], "seed=-1"),
        (["data=sample", "model.engine=fast"], "fused or dgl"),
        (["data=sample", "trainer.precision=7"], "trainer settings"),
        (["data=file", "data.train=absent.csv"], "absent.csv"),
        pytest.param(
            ["data=sample", "trainer=gpu"],
            "trainer=cpu",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device"),
        ),
    ],
)
def test_a_fault_is_one_message(command, no_data, tmp_path, arguments, message):
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        command("train", *arguments, f"output_dir={tmp_path / 'run'}")


def test_a_run_replaces_another_only_when_asked(train, treelstm_run, tmp_path):
    folder = shutil.copytree(treelstm_run, tmp_path / "run")
    with pytest.raises(SystemExit, match="overwrite=true"):
        train(folder, *TREELSTM, "seed=1")
    assert predictions(folder).equals(predictions(treelstm_run))
    train(folder, *TREELSTM, "seed=1", "overwrite=true")
    assert not predictions(folder).equals(predictions(treelstm_run))


@pytest.mark.real_data
def test_the_treelstm_learns_sick(train, tmp_path):
    metrics = train(tmp_path, "model=treelstm", "model.features.treelstm.network.memory=50")
    assert (metrics["data"], metrics["test"]["n"]) == ("sick", 4927)
    assert metrics["test"]["pearson"] > 0.75
