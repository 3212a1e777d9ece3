import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from matplotlib.image import imsave

import treesim
from treesim.metrics.summary import summarise
from treesim.reports.leaderboard import page

HOSTILE = '<script>alert(1)</script> "NA"\t&'


def make_run(folder, val, noise=1.0, seed=0, swept=None, pairs=60, data="toy", **config):
    folder.mkdir(parents=True)
    config = {"model": {"name": "m"}, "data": {"name": data}} | config
    (folder / "config.yaml").write_text(
        yaml.safe_dump(config | {"seed": seed, "output_dir": str(folder)})
    )
    if swept:
        (folder / "overrides.txt").write_text(f"{swept} seed={seed}\n")
    if val == "failed":
        (folder / "error.txt").write_text("Out of memory\n")
        return
    gold = np.linspace(0, 5, pairs)
    predicted = gold + np.random.default_rng([seed, int(noise * 100)]).normal(0, noise, pairs)
    columns = {"subset": "all", "first": HOSTILE, "second": "NA", "gold": gold}
    pd.DataFrame(columns | {"predicted": predicted}).to_csv(folder / "predictions.tsv", sep="\t")
    test = summarise(predicted, gold, ["all"] * pairs, "pooled") if pairs else None
    metrics = {"data": data, "aggregation": "pooled", "notes": [], "test": test}
    (folder / "metrics.json").write_text(json.dumps(metrics | {"val": {"n": 9, "pearson": val}}))


@pytest.fixture
def sweep(tmp_path):
    """The learner that validates best tests worst."""
    jobs = [("a_1", 0.7, 0.3), ("b&|", 0.8, 2.0), ("c", 0.6, 0.35)]
    for job, ((name, val, noise), seed) in enumerate((j, s) for j in jobs for s in (0, 1)):
        learner = {"kind": "trees", "depth": noise, name: 1}
        val = "failed" if job == 5 else val + seed / 100
        make_run(tmp_path / str(job), val, noise, seed, f"learner={name}", learner=learner)
    return tmp_path


def test_rows_are_ranked_by_validation_and_failures_are_listed(sweep):
    best, second, third, failed = treesim.report(sweep)
    assert [row["learner"] for row in (best, second, third)] == ["b&|", "a_1", "c"]
    assert not any("depth" in key for key in best)
    tests = [json.loads((sweep / j / "metrics.json").read_text())["test"]["pearson"] for j in "23"]
    assert (best["test"], best["test_sd"]) == pytest.approx((np.mean(tests), np.std(tests, ddof=1)))
    assert best["test_low"] < best["test"] < best["test_high"]
    assert (best["seeds"], third["seeds"], best["p"]) == (2, 1, None)
    assert second["difference"] == pytest.approx(second["test"] - best["test"])
    smallest = min(second, third, key=lambda row: row["p"])
    assert smallest["p_holm"] == pytest.approx(2 * smallest["p"])
    assert (failed["jobs"], failed["learner"], failed["failure"]) == ("5", "c", "Out of memory")
    saved = pd.read_csv(sweep / "report/results.csv")
    assert saved["test_low"][0] == pytest.approx(best["test_low"])


@pytest.mark.parametrize(
    "name", ["learner=a_1", "1", "job=0", "row=2", "learner.depth=3e-1 model=m"]
)
def test_ways_to_name_the_baseline(sweep, name):
    assert treesim.report(sweep, baseline=name)[0]["baseline_row"] == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [("model=m", "fits rows 1, 2, 3"), ("learner=z", "fits no run"), ("5", "without results")],
)
def test_a_doubtful_baseline_is_refused(command, sweep, name, message):
    with pytest.raises(SystemExit, match=message):
        command("report", sweep, "--baseline", name)


def test_the_command_prints_and_escapes(command, sweep, capsys):
    command("report", sweep)
    assert re.search(r"b&\| +2, 3 +2 +0.8050 ± 0.0071", capsys.readouterr().out)
    assert r"| 1 | b\&\| | 2, 3 |" in (sweep / "report/results.md").read_text()
    latex = (sweep / "report/results.tex").read_text()
    assert r"2 & a\_1 & 2 & 0.7050 $\pm$ 0.0071" in latex
    assert r"b\&\textbar{}" in latex


def test_latex_holds_only_what_pdflatex_can_set(sweep):
    (sweep / "5/error.txt").write_text("No café/新.csv. See --help", encoding="utf-8")
    treesim.report(sweep)
    latex = (sweep / "report/results.tex").read_text(encoding="utf-8")
    assert r"No café/\textbackslash{}u65b0.csv. See -{}-help" in latex
    assert r"\begin{tabular}{lp{" in latex


def test_the_test_claims_to_cover_seeds_only_where_there_are_several(sweep):
    claim = "test pairs and of seeds"
    treesim.report(sweep)
    assert claim in (sweep / "report/results.md").read_text()
    for job in "13":
        shutil.rmtree(sweep / job)
    treesim.report(sweep)
    assert claim not in (sweep / "report/results.md").read_text()


def test_unrelated_runs_show_choices_and_are_compared_only_on_the_same_pairs(tmp_path):
    for name, val, model in [
        ("x", 0.9, {"name": "a", "size": 1, "own": 3}),
        ("y", 0.8, {"name": "a", "size": 2, "own": 3}),
        ("z", 0.7, {"name": "b", "size": 3, "own": 4}),
        ("z-again", 0.7, {"name": "b", "size": 3, "own": 4}),
    ]:
        make_run(tmp_path / name, val, model=model)
    make_run(tmp_path / "zz/fewer", 0.99, pairs=50)
    make_run(tmp_path / "zz/untested", 0.5, pairs=0)
    rows = treesim.report(tmp_path)
    assert [(row["model"], row["model.size"], row["table"]) for row in rows] == [
        *[("a", "1", 1), ("a", "2", 1), ("b", None, 1), ("b", None, 1)],
        *[("m", None, 2), ("m", None, 3)],
    ]
    assert "model.own" not in rows[0]
    assert (rows[4]["p"], rows[5]["test"], rows[5]["val"]) == (None, None, 0.5)
    assert len(treesim.report(tmp_path / "x")) == 1


def test_damage_and_absence(sweep):
    (sweep / "0/metrics.json").write_text("{")
    (sweep / "1/predictions.tsv").write_text("subset\tfirst\tsecond\tgold\tpredicted\n")
    failures = {row["jobs"]: row["failure"] for row in treesim.report(sweep)}
    assert "metrics.json" in failures["0"]
    assert "predictions.tsv" in failures["1"]
    assert treesim.report(sweep / "5")[0]["failure"] == "Out of memory"
    with pytest.raises(treesim.TreesimError, match="holds no runs"):
        treesim.report(sweep / "report")


def test_the_page_in_a_browser(sweep, browser, monkeypatch):
    for job in "024":
        (sweep / job / "plots").mkdir()
        imsave(sweep / job / "plots/domains.png", np.eye(8))
    size = (sweep / "0/plots/domains.png").stat().st_size
    monkeypatch.setattr(page, "PLOT_BYTES", 2 * size)
    treesim.report(sweep)
    browser.get((sweep / "report/results.html").as_uri())
    assert browser.execute_script("return [...document.images].map(i => i.naturalWidth)") == [8, 8]
    assert browser.execute_script("return document.scripts.length") == 0
    text = browser.find_element("tag name", "main").text
    for expected in "<script>alert(1)</script>", "plots of 1 lower-ranked row", "Out of memory":
        assert expected in text


@pytest.mark.parametrize("edited", ["the class mine.Cell", "data.train"])
def test_runs_of_edited_code_or_data_are_not_averaged_as_seeds(tmp_path, edited):
    for seed, contents in enumerate(["aaaaaaaa", "aaaaaaaa", "bbbbbbbb"]):
        make_run(tmp_path / str(seed), 0.9 - seed / 10, seed=seed)
        path = tmp_path / f"{seed}/metrics.json"
        inputs = {"data.test": "same", edited: contents}
        path.write_text(json.dumps(json.loads(path.read_text()) | {"inputs": inputs}))
    key = f"{edited.split()[-1]}.contents"
    rows = [(row["jobs"], row[key]) for row in treesim.report(tmp_path)]
    assert rows == [("0, 1", "#aaaaaa"), ("2", "#bbbbbb")]


def test_each_row_names_its_class(tmp_path):
    cells = [{"_target_": "a.Gru", "gain": 1}, {"_target_": "a.Gru", "gain": 2}]
    for job, cell in enumerate([*cells, {"_target_": "a.Mean"}, None]):
        swept = f"+model.cell.gain={job + 1}" if job < 2 else None
        make_run(
            tmp_path / str(job), 0.9 - job / 10, swept=swept, model={"name": "m", "cell": cell}
        )
    rows = treesim.report(tmp_path)
    assert [(row["model.cell"], row["model.cell.gain"]) for row in rows] == [
        ("a.Gru", "1"),
        ("a.Gru", "2"),
        ("a.Mean", None),
        ("null", None),
    ]
    assert "model.cell._target_" not in rows[0]
    make_run(tmp_path / "evaluated", 0.1, model=None, checkpoint="best")
    assert treesim.report(tmp_path)[-1]["checkpoint"] == "best"


def test_seeds_that_draw_their_own_training_pairs_share_a_row(tmp_path):
    for seed in range(2):
        make_run(tmp_path / str(seed), 0.9, seed=seed, model={"name": "m", "pairs_per_subset": 9})
        path = tmp_path / f"{seed}/metrics.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"inputs": {"data.train": seed}}))
    assert [row["seeds"] for row in treesim.report(tmp_path)] == [2]
