import csv
import io
import json
import shutil
from contextlib import redirect_stderr, redirect_stdout

import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark

SAMPLE = load_benchmark("sample").train[:400]  # with half as many, the gain is within chance
TEXTS = [(pair.first, pair.second) for pair in SAMPLE]


def write(path, header, rows, delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def fitted(command, tmp_path_factory):
    """`fast`, adapted to marks out of ten with decimal commas."""
    folder = tmp_path_factory.mktemp("fit")
    rows = [(p.first, p.second, f"{2 * p.gold:.1f}".replace(".", ",")) for p in SAMPLE]
    rows = [("No mark.", "None at all.", ""), ("", "No text.", "3"), *rows]
    marks = write(folder / "marks.csv", ["Reference", "Answer", "Mark"], rows, ";")
    with redirect_stdout(io.StringIO()) as report, redirect_stderr(io.StringIO()) as notes:
        command("fit", marks, "--model", "fast", "-o", folder / "model", "--json")
    return marks, json.loads(report.getvalue()), notes.getvalue()


def test_the_report_and_the_notes(fitted):
    _marks, report, notes = fitted
    assert (report["pairs"], report["scale"]) == (400, {"low": 0, "high": 10})
    assert report["helped"]
    assert report["after"]["mae"] < report["before"]["mae"]
    assert report["precision"] == report["after"]["precision"]
    for note in "lines 2, 3.", "scale to be 0 to 10", "'Mark'":
        assert note in notes


def test_the_saved_model_is_an_ordinary_one_and_equals_that_from_python(fitted):
    report = fitted[1]
    saved = treesim.load(report["model"])
    made = treesim.fit(TEXTS, [2 * pair.gold for pair in SAMPLE], model="fast").scorer
    assert saved.cutoff == made.cutoff == report["cutoff"]
    assert saved.model.has_seen(SAMPLE).sum() == 400
    assert saved.estimate(TEXTS[:5]) == pytest.approx(made.estimate(TEXTS[:5]))

    pair = "The shop opens at nine.", "The store is open from ten."
    assert saved.score([pair, pair[::-1], pair[:1] * 2]) == pytest.approx(
        [saved.score([pair])[0]] * 2 + [10]
    )
    reasons = saved.explain(*pair)
    families = sum(reasons.contributions.values()) - reasons.contributions["calibration"]
    assert reasons.base + families == pytest.approx(reasons.score, abs=1e-4)


def test_an_adapted_model_adapts_again_and_needs_no_other_folder(
    fitted, command, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    base = shutil.copytree(fitted[1]["model"], tmp_path / "base")
    scores = treesim.load(base).score(TEXTS[:40])
    answers = ["Yes" if score > 5 else "no" for score in scores]
    rows = [(n, *TEXTS[n], answer) for n, answer in enumerate(answers)]
    command("fit", write(tmp_path / "same.csv", ["id", "q", "r", "dup"], rows), "--model", base)
    printed = capsys.readouterr()
    assert "Adapting did not help" in printed.out
    assert "--model same-model" in printed.out
    assert "trained on 40 of these 40" in printed.err

    shutil.rmtree(base)
    saved = treesim.load("same-model")
    assert f"cut-off: {saved.cutoff}." in printed.out
    assert (saved.name, saved.scale.high) == ("fast-adapted", 1)
    assert (saved.score(TEXTS[:40]).argsort() == scores.argsort()).all()


def test_nothing_of_value_is_replaced(fitted, command, tmp_path, monkeypatch):
    marks, model = fitted[0], fitted[1]["model"]
    annotated = shutil.copytree(model, tmp_path / "annotated")
    (annotated / "notes.txt").write_text("mine")
    foreign, empty = tmp_path / "foreign", tmp_path / "empty"
    foreign.mkdir()
    (foreign / "model.json").write_text('{"format": "another program"}')
    empty.mkdir()
    monkeypatch.chdir(empty)
    for output, message in [
        (model, "would alter the model"),
        (f"{model}/inside", "would alter the model"),
        (marks, "other than a model"),
        (marks / "below", "cannot be made"),
        (annotated, r"other than a model \(notes.txt\)"),
        (foreign, r"other than a model \(model.json\)"),
        (".", "working folder"),
    ]:
        with pytest.raises(SystemExit, match=message):
            command("fit", marks, "--model", model, "-o", output)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Name it with --label"),
        (["--label", "mine"], "line 3 is 'good'"),
        (["--columns", "a", "b", "--label", "b"], "both a text and the label"),
    ],
)
def test_doubt_about_the_labels_is_an_error(command, tmp_path, options, message):
    rows = [(*texts, "good" if n == 1 else n % 5, n % 3) for n, texts in enumerate(TEXTS[:40])]
    file = write(tmp_path / "two.csv", ["a", "b", "mine", "yours"], rows)
    with pytest.raises(SystemExit, match=message):
        command("fit", file, "-o", tmp_path / "model", *options)


def test_a_column_of_percentages_is_found(command, tmp_path):
    rows = [(*texts, f"{n * 3}%") for n, texts in enumerate(TEXTS[:40])]
    file = write(tmp_path / "memory.csv", ["source", "target", "fuzzy"], rows)
    with pytest.raises(SystemExit, match="line 36 is 102, outside the scale 0 to 100"):
        command("fit", file, "-o", tmp_path / "model")


def test_python_needs_one_label_for_each_pair():
    with pytest.raises(treesim.TreesimError, match="400 pairs and 2 labels"):
        treesim.fit(TEXTS, [1, 2], model="fast")
