"""People review what looks wrong. `fit` must not take that for a fair sample."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import treesim
from treesim.data.benchmarks.answers import student_answers
from treesim.data.benchmarks.catalogue import load_benchmark

CORRECTIONS = Path(__file__).with_name("corrections-only.csv")
WORDS = np.array(["incorrect", "correct"])


@pytest.fixture
def fit(command, tmp_path, capsys):
    def run(frame, *options):
        frame.to_csv(tmp_path / "in.csv", index=False)
        capsys.readouterr()
        command("fit", tmp_path / "in.csv", "--model", "fast", "-o", tmp_path / "mine", *options)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in options else printed

    return run


def check(frame, model):
    return treesim.check(frame.answer, frame.reference, questions=frame.question, model=model)


def passed(frame, model):
    return np.array([each.correct for each in check(frame, model)])


@pytest.mark.parametrize("as_download", [True, False])
def test_corrections_alone_do_not_invert_a_checker(fit, tmp_path, as_download):
    frame = pd.read_csv(CORRECTIONS)
    marked = frame[["question", "answer", "reference"]].assign(
        mine=frame.verdict.where(frame.reviewed == "yes")
    )
    assert "Adapting helped" not in fit(frame if as_download else marked)
    adapted, shipped = (
        np.mean(passed(frame, model) == (frame.verdict == "correct"))
        for model in (tmp_path / "mine", "fast")
    )
    assert adapted >= shipped


def test_a_file_cut_down_to_the_mistakes_is_refused(fit, tmp_path):
    frame = pd.read_csv(CORRECTIONS)
    # Every row is a mistake of the checker's.
    frame["verdict"] = np.where(passed(frame, "fast"), "incorrect", "correct")
    with pytest.raises(SystemExit, match="give the whole file"):
        fit(frame[["question", "answer", "reference", "verdict"]])
    assert not (tmp_path / "mine").exists()


def test_a_verdict_changed_in_a_spreadsheet_counts_as_reviewed(fit):
    frame = pd.read_csv(CORRECTIONS).assign(reviewed="no")
    assert fit(frame, "--json")["unreviewed"] == 116
    with pytest.raises(SystemExit, match=r"No row of .* was reviewed"):
        fit(frame.assign(verdict=frame.checker_verdict))


def test_a_download_is_read_by_its_own_texts_whatever_stands_beside_them(fit):
    frame = pd.read_csv(CORRECTIONS)
    own = ["question", "answer", "reference", "verdict", "reviewed", "checker_verdict"]
    beside = pd.DataFrame({"response": "unused", "gold": "unused too"}, frame.index)
    assert fit(beside.join(frame[own]), "--json")["unreviewed"] == (frame.reviewed == "no").sum()


@pytest.mark.real_data
@pytest.mark.parametrize("review", ["corrections", "doubtful", "complete"])
def test_the_next_quiz_is_marked_no_worse(fit, tmp_path, review):
    rows = student_answers("scientsbank", "train")
    asked = random.Random(0).sample(sorted({row.question for row in rows}), 24)
    frame = pd.DataFrame(
        [(row.question, row.first, row.second, row.gold == 1) for row in rows if row.first],
        columns=["question", "answer", "reference", "right"],
    )
    frame = frame.groupby("question").head(20)
    first, later = (frame[frame.question.isin(half)] for half in (asked[:12], asked[12:]))
    said, right = passed(first, "fast"), first.pop("right").to_numpy()
    doubtful = np.array([each.doubtful for each in check(first, "fast")])
    read = {"corrections": said != right, "doubtful": doubtful, "complete": said | ~said}[review]
    fit(first.assign(verdict=WORDS[1 * np.where(read, right, said)], reviewed=read))
    adapted, shipped = (
        np.mean(passed(later, it) == later.right) for it in (tmp_path / "mine", "fast")
    )
    assert adapted >= shipped


@pytest.fixture(scope="module")
def scored(fast):
    pairs = load_benchmark("sample").train[:200]
    frame = pd.DataFrame([(it.first, it.second) for it in pairs], columns=["first", "second"])
    frame["similarity"] = fast.score(frame.values.tolist())
    return frame, np.array([pair.gold >= 3 for pair in pairs])


def test_a_pairs_page_is_fitted_to_its_decisions_and_not_to_its_scores(fit, scored):
    frame, truth = scored
    page = frame.assign(match=truth, reviewed=(frame.similarity >= 4) != truth)
    report = fit(page, "--json")
    assert (report["yes_no"], report["pairs"]) == (True, 200)
    assert report["unreviewed"] == (~page.reviewed).sum()
    assert "flatter" in fit(page)
    with pytest.raises(SystemExit, match="was reviewed"):
        fit(page.assign(reviewed="no"))


@pytest.mark.parametrize("beside", ["grade", "group_size"])
def test_a_models_own_scores_are_not_guessed_to_be_labels(fit, scored, beside):
    with pytest.raises(SystemExit, match="may hold a model's scores"):
        fit(scored[0].assign(**{beside: 1 + scored[1]}))


def test_a_scorers_mistakes_alone_are_refused(fit, scored):
    frame = scored[0]
    flipped = frame[["first", "second"]].assign(label=frame.similarity < 2.5)
    with pytest.raises(SystemExit, match="only the model's mistakes"):
        fit(flipped)
