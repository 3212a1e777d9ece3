"""A researcher's cell, head and loss, or a change to treesim's: what was trained is what scores."""

import json
import os
import pickle
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import treesim
from treesim.resources import model_folder

pytestmark = pytest.mark.usefixtures("no_plots")

ROOT = Path(__file__).parents[2]
NETWORK = "model.features.treelstm.network"
PAPER = ["model=treelstm", "data=sample"]
ALIGNED = ["model=treelstm_aligned", "data=sample", "model.features.treelstm.ensemble=1"]
MINE = """
import torch, treesim
from torch import nn

class Cell(treesim.ChildSumCell):
    "It minds the order of the children, and makes a tensor without giving its dtype."
    def __init__(self, input_size, memory, decay=0.3):
        super().__init__(input_size, memory)
        self.decay = decay
    def forward(self, x, child_h, child_c, parent):
        place = torch.arange(len(parent)) - torch.searchsorted(parent, parent)
        h, c = super().forward(x, child_h, child_c * self.decay ** place[:, None], parent)
        return h + torch.zeros(h.shape).index_add(0, parent, child_h).tanh(), c

class Head(nn.Module):
    "It minds the order of the sentences."
    def __init__(self, size, hidden, classes):
        super().__init__()
        self.classify = nn.Linear(3 * size, classes)
    def forward(self, first, second):
        return self.classify(torch.cat([first, first * second, (first - second) ** 2], dim=1))

class Loss(treesim.DivergenceLoss):
    def forward(self, log_probabilities, gold):
        return (log_probabilities.exp() @ self.points - gold).abs().mean()
"""


def own(*roles):
    return [f"+{NETWORK}.{role}._target_=mine.{role.title()}" for role in roles]


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    """Write mine.py in the working folder, as for a new process."""

    def write(code=MINE):
        (tmp_path / "mine.py").write_text(code)
        for name in "mine", "examples", "examples.own_network":
            sys.modules.pop(name, None)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write()
    yield write
    write()


def reported_as_logged(run):
    """The validation Pearson that a run reports, once it is found to be its best epoch's."""
    curve = pd.read_csv(f"{run}/curves/treelstm/metrics.csv")
    reported = json.loads(Path(run, "metrics.json").read_text())["val"]["pearson"]
    assert reported == pytest.approx(curve["treelstm/val_pearson"].max(), abs=1e-4)
    return reported


def loaded_as_trained(run):
    scorer, table = (
        treesim.load(run, trust_code=True),
        pd.read_csv(f"{run}/predictions.tsv", sep="\t"),
    )
    table = table[::-7]  # other batches than the run's
    assert scorer.score(table[["first", "second"]]) == pytest.approx(table.predicted, abs=1e-4)
    return scorer


@pytest.fixture(scope="module", params=[PAPER, ALIGNED], ids=["paper", "aligned"])
def stock(request, train, tmp_path_factory):
    """A recipe, and its validation Pearson with treesim's own classes."""
    train(folder := tmp_path_factory.mktemp("stock"), *request.param)
    log = (folder / "train.log").read_text()
    assert "plain torch" not in log
    assert "scores in torch" not in log
    return request.param, reported_as_logged(folder)


@pytest.mark.parametrize("role", ["cell", "head", "loss"])
def test_an_own_class_trains_and_scores(train, stock, role, capsys):
    recipe, usual = stock
    train("run", *recipe, *own(role))
    log = capsys.readouterr().err
    assert ("trains in plain torch, because it uses mine.Cell" in log) == (role == "cell")
    assert (f"scores in torch, because it uses mine.{role.title()}" in log) == (role != "loss")
    assert reported_as_logged("run") != pytest.approx(usual, abs=1e-3)
    with pytest.raises(treesim.TreesimError, match=f"mine.{role.title()}.*trust_code"):
        treesim.load("run")
    scorer, texts = loaded_as_trained("run"), ("The old dog chased a cat.", "The old dog slept.")
    why = pickle.loads(pickle.dumps(scorer)).explain(*texts)
    assert why.score == pytest.approx(scorer.score([texts])[0])
    assert any(each.cost for each in why.phrases) == (recipe is ALIGNED)


def squash(forward):
    return lambda self, *inputs: tuple(each.tanh() for each in forward(self, *inputs))


def reverse(forward):
    return lambda self, *inputs: 3 * forward(self, *inputs).flip(1)


def square(forward):
    return lambda self, *inputs: forward(self, *inputs) ** 4


@pytest.mark.parametrize("patch", [squash, reverse, square])
def test_a_patched_class_trains_and_scores(train, stock, patch, monkeypatch, capsys):
    recipe, usual = stock
    head = treesim.DistanceAngleHead if recipe is PAPER else treesim.SumDistanceHead
    kind = {squash: treesim.ChildSumCell, reverse: head, square: treesim.DivergenceLoss}[patch]
    with monkeypatch.context() as patches:
        patches.setattr(kind, "forward", patch(kind.forward))
        train("run", *recipe)
        assert reported_as_logged("run") != pytest.approx(usual, abs=1e-4)
        loaded_as_trained("run")
    if patch is not square:
        assert f"in torch, because it uses a patched {kind.__name__}" in capsys.readouterr().err
        with pytest.raises(treesim.TreesimError, match="other scores than when it was trained"):
            loaded_as_trained("run")


@pytest.mark.slow
def test_an_edited_cell_trains_and_scores(tmp_path):
    """The edit changes nothing at the first weights, whose states are all small."""
    source = Path(treesim.__file__).parent
    shutil.copytree(source, "edited/treesim", ignore=shutil.ignore_patterns("models", "pipelines"))
    for name in "models", "pipelines":
        Path("edited/treesim", name).symlink_to(source / name)
    Path("conf").symlink_to(ROOT / "conf")
    cell = Path("edited/treesim/treelstm/cell.py")
    cell.write_text(cell.read_text().replace("* c.tanh()", "* c.clamp(-4, 4).tanh() * (c < 4)"))
    small = [f"{NETWORK}.{each}" for each in ("memory=16", "max_epochs=3", "learning_rate=0.2")]
    command = [sys.executable, ROOT / "train.py", *PAPER, *small, "output_dir=run"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path / "edited")}, check=True)
    log = Path("run/train.log").read_text()
    assert log.index("epoch 1/3") < log.index("the fused engine does not give its results")
    assert "the NumPy copy of the network does not give its scores" in log
    reported_as_logged("run")


def test_the_example_runs_as_its_docstring_says(command, capsys):
    Path("examples").mkdir()
    example = Path(shutil.copy(ROOT / "examples" / "own_network.py", "examples"))
    lines = example.read_text().split('"""')[1].replace("\\\n", "").strip().splitlines()
    train, compare = map(shlex.split, lines[-2:])
    command("train", *train[2:], f"{NETWORK}.max_epochs=2", f"{NETWORK}.memory=16")
    command(*compare[1:])
    assert reported_as_logged("outputs/own") > 0.3


def test_a_cell_is_swept_and_cached_until_its_code_changes(train, command, mine, capsys):
    stack = [
        *PAPER,
        "learner=ridge",
        *own("cell"),
        f"{NETWORK}.max_epochs=1",
        f"{NETWORK}.memory=4",
    ]
    command("train", "-m", *stack, f"+{NETWORK}.cell.decay=0.1,0.9", "output_dir=sweep")
    low, high = (pd.read_parquet(f"sweep/{n}/features/val.parquet")["treelstm.score"] for n in "01")
    assert not np.allclose(low, high)
    for number, (code, cached) in enumerate([(MINE, True), (MINE.replace("tanh", "sin"), False)]):
        mine(code)
        capsys.readouterr()
        command("train", *stack, f"+{NETWORK}.cell.decay=0.1", f"output_dir={number}")
        assert ("treelstm: already fitted" in capsys.readouterr().err) == cached
    with pytest.raises(treesim.TreesimError, match=r"mine\.Cell\) give other scores"):
        loaded_as_trained("0")


def test_a_patch_shares_no_cache_with_treesims_classes(train, monkeypatch):
    stack = [*PAPER, "learner=ridge", f"{NETWORK}.max_epochs=1", "seed=5"]
    usual = train("usual", *stack)
    monkeypatch.setattr(treesim.ChildSumCell, "forward", squash(treesim.ChildSumCell.forward))
    assert train("patched", *stack)["val"] != usual["val"]


def test_no_other_door_imports_a_class_without_trust(train, command, mine):
    first = train("run", *PAPER, *own("cell"))
    mine(MINE + "open('imported', 'w').close()")
    adopt = ["train", *PAPER, "+model.features.treelstm.checkpoint=run"]
    with pytest.raises(SystemExit, match=r"trust their code.*cell\._target_=mine\.Cell"):
        command(*adopt, "output_dir=refused")
    with pytest.raises(treesim.TreesimError, match=r"mine\.Cell.*trust_code=True"):
        treesim.SimilarityModule.load_from_checkpoint("run/checkpoints/treelstm.ckpt")
    hidden = Path(shutil.copytree("run/model", "hidden"))
    index = model_folder.read_index(hidden)
    index["features"]["treelstm"]["network"]["cell"] = None
    (hidden / "model.json").unlink()
    model_folder.write_index(hidden, {k: v for k, v in index.items() if k != "digest"})
    with pytest.raises(treesim.TreesimError, match="other classes than its settings"):
        treesim.load(hidden)
    assert not Path("imported").exists()

    command(*adopt, *own("cell"), "output_dir=adopted")
    assert json.loads(Path("adopted/metrics.json").read_text())["val"] == first["val"]
    opened = treesim.SimilarityModule.load_from_checkpoint(
        "run/checkpoints/treelstm.ckpt", trust_code=True
    )
    assert opened.network.encoder.cell.decay == 0.3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Cell", "class Other", r"Cannot import mine\.Cell"),
        ("Head(nn.Module)", "Head", r"head mine\.Head must subclass torch\.nn\.Module"),
        ("decay=0.3", "decay", r"cannot be built.*'decay'.*\(input_size, memory\)"),
        (".tanh(), c", ".tanh()", "Cell returned no pair"),
        (".tanh(), c", ".tanh(), c[:, :2]", r"Return h and c, each of the shape \(\d+, 16\)"),
        ("3 * size, classes", "3 * size, 1", r"Head must return logits of the shape \(4, 5\)"),
        (".abs().mean()", ".abs()", "Loss must return one number"),
        ("return h +", "return h / parent.bincount(minlength=len(x))[:, None] * 0 +", "not finite"),
        ("return h +", "return h - h.mean(0) +", "does not repeat its scores"),
        ("return h +", "return nn.functional.dropout(h) +", "does not repeat its scores"),
        ("= decay", "= 3 * torch.rand(memory)", "does not repeat its scores"),
    ],
)
def test_a_faulty_class_gets_one_message(train, mine, old, new, message):
    mine(MINE.replace(old, new))
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        train("run", *PAPER, *own("cell", "head", "loss"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ([f"+{NETWORK}.cell=mine.Cell"], "cell"),
        ([f"+{NETWORK}.cell.decay=1"], r"cell\._target_"),
        ([*own("cell"), f"+{NETWORK}.cell.dekay=1"], "The nearest is 'decay'"),
    ],
)
def test_a_faulty_setting_gets_one_message(train, settings, message):
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        train("run", *PAPER, *settings)


def test_two_processes_train_an_own_cell_and_refuse_a_patch(train, mine, monkeypatch):
    mine(MINE.replace("= decay", "= decay; self.unused = nn.Linear(1, 1)"))
    train("run", *PAPER, *own("cell"), "trainer=ddp")
    reported_as_logged("run")
    monkeypatch.setattr(treesim.ChildSumCell, "forward", squash(treesim.ChildSumCell.forward))
    with pytest.raises(SystemExit, match=r"without a patched ChildSumCell\.forward"):
        train("patched", *PAPER, "trainer=ddp")


def test_a_fault_in_an_own_class_shows_only_its_own_calls(train, mine):
    mine(MINE.replace("(first - second) ** 2", "(first - second[:3]) ** 2"))
    with pytest.raises(SystemExit, match=r"failed at mine.py, line \d+, with RuntimeError") as stop:
        train("run", *PAPER, *own("head"))
    assert "second[:3]" in str(stop.value)
    assert str(stop.value).count('File "') == 1


WITH_PARTS = """
import pathlib, treesim

class Cell(treesim.ChildSumCell):
    def __init__(self, input_size, memory, norm, squash, gain):
        super().__init__(input_size, memory)
        self.norm, self.squash = norm(memory), squash
        self.gain = float(pathlib.Path(gain).read_text())
    def forward(self, *level):
        h, c = super().forward(*level)
        return self.gain * self.squash(self.norm(h)), c
"""


def test_a_class_can_be_given_classes_and_files(train, mine):
    mine(WITH_PARTS)
    given = "gain=gain.txt", "squash._target_=torch.nn.Softsign"
    given += "norm._target_=torch.nn.LayerNorm", "norm._partial_=true"
    settings = [*PAPER, *own("cell"), "cache=true", *(f"+{NETWORK}.cell.{it}" for it in given)]
    for run, gain in ("before", "1"), ("run", "0.2"):
        Path("gain.txt").write_text(gain)
        train(run, *settings)
    assert reported_as_logged("run") != pytest.approx(reported_as_logged("before"), abs=1e-4)
    loaded_as_trained("run")
    with pytest.raises(treesim.TreesimError, match=r"torch\.nn\.Softsign.*trust_code"):
        treesim.SimilarityModule.load_from_checkpoint("run/checkpoints/treelstm.ckpt")
