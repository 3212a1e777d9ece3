import csv
import json
import struct
import sys
from types import SimpleNamespace

import pytest
import wandb
from wandb.proto.wandb_internal_pb2 import Record

from treesim.training.run.wandb_run import default_mode

NETWORK = "model.features.treelstm.network"
TINY = ["model=treelstm", "data=sample", f"{NETWORK}.max_epochs=2"]
OFFLINE = ["logger=wandb", "logger.mode=offline"]
BLOCK, HEADER = 32768, 7


def read_wandb_records(path):
    """An offline run is a LevelDB log: blocks of chunks, which join into protobuf records."""
    data, position, pending = path.read_bytes(), HEADER, b""
    while position + HEADER <= len(data):
        if (left := BLOCK - position % BLOCK) < HEADER:
            position += left
            continue
        _checksum, size, kind = struct.unpack_from("<IHB", data, position)
        pending += data[position + HEADER : position + HEADER + size]
        position += HEADER + size
        if kind in (1, 4):  # a whole record, or its last chunk
            yield Record.FromString(pending)
            pending = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def read_run(folder):
    (path,) = folder.glob("wandb/offline-run-*/*.wandb")
    records = list(read_wandb_records(path))

    def of_kind(kind):
        return [getattr(record, kind) for record in records if record.HasField(kind)]

    return SimpleNamespace(
        files=path.parent / "files",
        start=of_kind("run")[0],
        config=values(item for each in of_kind("run") for item in each.config.update),
        summary=values(item for each in of_kind("summary") for item in each.update),
        history=[values(each.item) for each in of_kind("history")],
        axes={each.name or each.glob_name: each.step_metric for each in of_kind("metric")},
        artifacts={each.type: each for each in of_kind("artifact")},
        exit_codes=[each.exit_code for each in of_kind("exit")],
    )


def read_rows(path, delimiter=","):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.fixture(scope="module")
def grid(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wandb-sweep") / "sizes"
    varied = [f"{NETWORK}.memory=8,12", "seed=0,1"]
    command("train", "-m", *TINY, *varied, *OFFLINE, f"output_dir={folder}")
    return folder


def test_a_two_by_two_sweep_gives_four_runs_and_a_two_row_report(grid):
    assert len(read_rows(grid / "report" / "results.csv")) == 2
    assert len(list(grid.glob("*/metrics.json"))) == 4
    runs = [read_run(grid / str(job)) for job in range(4)]
    assert len({run.start.run_id for run in runs}) == 4
    for run, (memory, seed) in zip(runs, [(8, 0), (8, 1), (12, 0), (12, 1)], strict=True):
        assert run.start.display_name == f"treelstm.network.memory={memory} seed={seed}"
        assert (run.start.run_group, run.start.job_type, run.exit_codes) == ("sizes", "train", [0])
        assert run.config["seed"] == seed
        assert run.config["model"]["features"]["treelstm"]["network"]["memory"] == memory


def test_a_run_holds_its_figures_and_curves(grid):
    run, metrics = read_run(grid / "3"), json.loads((grid / "3" / "metrics.json").read_text())
    assert run.summary["val/pearson"] == metrics["val"]["pearson"]
    assert run.summary["test/pearson"] == metrics["test"]["pearson"]
    assert run.summary["test/captions/mae"] == metrics["test"]["subsets"]["captions"]["mae"]
    for measure in "train_loss", "val_pearson":
        assert [row["epoch"] for row in run.history if f"treelstm/{measure}" in row] == [0, 1]
    assert run.axes["*"] == "epoch"


def test_a_run_holds_its_predictions_plots_and_model(grid):
    folder = grid / "3"
    run = read_run(folder)
    (path,) = run.files.glob("media/table/predictions*")
    table, saved = json.loads(path.read_text()), read_rows(folder / "predictions.tsv", "\t")
    logged = [dict(zip(table["columns"], row, strict=True)) for row in table["data"]]
    assert [row["first"] for row in logged] == [row["first"] for row in saved]
    scores = [float(row["predicted"]) for row in saved]
    assert [row["predicted"] for row in logged] == pytest.approx(scores)

    plots = {path.read_bytes() for path in folder.glob("plots/*.png")}
    assert plots
    assert {path.read_bytes() for path in run.files.glob("media/images/plots/*")} == plots

    model = folder / "model"
    files = {path.relative_to(model).as_posix() for path in model.rglob("*") if path.is_file()}
    assert {entry.path for entry in run.artifacts["model"].manifest.contents} == files


def test_a_run_holds_the_reports_errors_and_only_the_columns_named(command, tmp_path, no_plots):
    rows = [f"A dog{' not' * n},A cat,{n},{'xy'[n % 2]},ann@example.org" for n in range(6)]
    (tmp_path / "test.csv").write_text("\n".join(["a,b,score,kind,author", *rows]))
    (tmp_path / "theirs.txt").write_text("1\n0\n2\n5\n3\n4\n")
    given = f"data.test={tmp_path}/test.csv", f"predictions={tmp_path}/theirs.txt", "by=kind"
    command("evaluate", "data=file", *given, *OFFLINE, f"output_dir={tmp_path / 'run'}")
    command("report", tmp_path / "run")
    tables = read_run(tmp_path / "run").files / "media/table"
    errors, pairs = (json.loads(next(tables.glob(it)).read_text()) for it in ("err*", "pred*"))
    reported = read_rows(tmp_path / "run/report/errors.csv")
    assert errors["columns"] == ["by", "group", "pairs", "pearson", "mae", "bias"]
    assert [(*row[:2], row[4]) for row in errors["data"]] == [
        (row["by"], row["group"], pytest.approx(float(row["mae"]))) for row in reported
    ]
    assert errors["data"][-1][:3] == ["kind", "y", 3]
    assert "kind" in pairs["columns"]
    assert "author" not in pairs["columns"]


def test_boosting_curves_have_their_own_axis(command, tmp_path, no_plots):
    recipe = ["model=dls2014", "data=sample", "learner=xgboost", "learner.rounds=7"]
    command("train", *recipe, *OFFLINE, f"output_dir={tmp_path}")
    run = read_run(tmp_path)
    assert run.start.display_name == " ".join(sorted(recipe))
    assert not run.start.run_group
    (path,) = tmp_path.glob("curves/xgboost*/metrics.csv")
    name, saved = path.parent.name, read_rows(path)
    logged = [row for row in run.history if f"{name}/round" in row]
    assert len(logged) == 7
    for measure in saved[0].keys() - {"round"}:
        assert run.axes[f"{name}/{measure}"] == f"{name}/round"
        expected = [float(row[measure]) for row in saved]
        assert [row[f"{name}/{measure}"] for row in logged] == pytest.approx(expected)


def test_a_cached_treelstm_column_brings_its_curves(command, tmp_path, capsys):
    others = [f"model.features.{name}=null" for name in ("differences", "centroid", "mt", "rtm")]
    stack = ["data=sample", *others, f"{NETWORK}.memory=4", f"{NETWORK}.max_epochs=2"]
    stack += ["+model.pairs_per_subset=10", "learner=xgboost", "learner.learning_rate=0.5"]
    command("train", "-m", *stack, "learner.patience=2,3", *OFFLINE, f"output_dir={tmp_path}")
    assert capsys.readouterr().err.count("Features treelstm: already fitted") == 1
    trained, cached = (read_run(tmp_path / job) for job in "01")
    for name in (f"treelstm_fold{fold}" for fold in range(3)):
        first, second = (read_rows(tmp_path / job / f"curves/{name}/metrics.csv") for job in "01")
        assert first == second
        key = f"{name}/val_pearson"
        for run in trained, cached:
            logged = [(row["epoch"], row[key]) for row in run.history if key in row]
            assert logged == [(n, pytest.approx(float(first[n][key]))) for n in range(2)]
    assert list(cached.files.glob("media/images/plots/curves_treelstm*"))


@pytest.fixture
def new_user(tmp_path, monkeypatch):
    """The folder of wandb's settings. Silent, wandb does not ask a server for the user's name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WANDB_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    monkeypatch.setenv("WANDB_SILENT", "true")
    # All of wandb's requests go through its service, so without one none can be made.
    monkeypatch.setattr("wandb.sdk.wandb_setup._WandbSetup.ensure_service", lambda self: None)
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("A host was sought."))
    wandb.teardown()
    yield tmp_path
    wandb.teardown()


@pytest.mark.parametrize("host", [None, "https://own.invalid"])
def test_after_wandb_login_a_run_is_not_sent_offline(new_user, host):
    assert default_mode() == "offline"
    assert wandb.login(key="0" * 40, host=host, verify=False)
    wandb.teardown()  # only the files remain, as in a new process
    assert default_mode() is None
    (new_user / "netrc").unlink()
    wandb.teardown()
    assert default_mode() == "offline"


@pytest.mark.parametrize("variable", [("WANDB_API_KEY", "0" * 40), ("WANDB_MODE", "online")])
def test_wandbs_variables_decide(new_user, monkeypatch, variable):
    monkeypatch.setenv(*variable)
    assert default_mode() is None


def test_wandb_disabled_stays_disabled(new_user):
    (new_user / "settings").write_text("[default]\nmode = disabled\n")
    assert default_mode() is None


def test_a_failed_job_closes_its_run_as_failed(command, tmp_path, capfd):
    sweep = ["-m", "model=treelstm", "data=sample", f"output_dir={tmp_path}", *OFFLINE]
    with pytest.raises(SystemExit, match="2 of 2 jobs"):
        command("train", *sweep, "+model.features.treelstm.checkpoint=absent,missing")
    assert "Traceback" not in capfd.readouterr().err
    assert [read_run(tmp_path / job).exit_codes for job in "01"] == [[1], [1]]


def test_wandb_is_not_used_unless_chosen(command, tmp_path, monkeypatch, no_plots):
    monkeypatch.setitem(sys.modules, "wandb", None)  # importing it now fails
    command("train", "-m", *TINY, f"output_dir={tmp_path}")
    assert (tmp_path / "0" / "metrics.json").exists()
    assert not list(tmp_path.rglob("wandb"))
