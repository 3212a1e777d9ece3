"""From a test file's other columns to `predictions.tsv`, and on to the report."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import pair_table
from treesim.data.predictions import read_run_predictions

pytestmark = pytest.mark.usefixtures("no_plots")

OLDER = Path(__file__).parents[2] / "model/format1/efb6644-fast-run"
OTHERS = {"id": "007", "Genre": "", "=note": "=1+1\r\tNA", "Predicted": "mine", "genre": "again"}


@pytest.fixture(scope="module")
def test_file(tmp_path_factory):
    table = pair_table(load_benchmark("sample").test)
    table = table.assign(**OTHERS | {"Genre": table.pop("subset")})
    path = tmp_path_factory.mktemp("pairs") / "test.csv"
    table.to_csv(path, index=False, lineterminator="\r\n")
    return path


@pytest.fixture(scope="module")
def compared(command, test_file, tmp_path_factory):
    """`fast`, and a system that is exact but for adding 1 to each caption."""
    folder, table = tmp_path_factory.mktemp("compared"), pd.read_csv(test_file)
    theirs = test_file.with_name("theirs.txt")
    (table.gold + (table.Genre == "captions")).to_csv(theirs, index=False, header=False)
    systems = "checkpoint=fast", f"predictions={theirs}", "by=Genre"
    command("evaluate", *systems, "data=file", f"data.test={test_file}", f"output_dir={folder}")
    return folder


def test_other_columns_come_through_unchanged(compared, test_file):
    table = read_run_predictions(compared / "0/predictions.tsv")
    assert list(table)[-5:] == ["id", "Genre", "=note", "Predicted_2", "genre_2"]
    given = pd.read_csv(test_file, dtype=str, keep_default_na=False)
    assert table.iloc[:, -5:].to_numpy().tolist() == given[list(OTHERS)].to_numpy().tolist()
    assert "\t'=note" in (compared / "0/predictions.tsv").read_text()


def test_the_report_finds_where_a_system_errs(compared):
    errors = pd.read_csv(compared / "report/errors.csv", dtype={"jobs": str})
    fast, theirs = (errors[errors.jobs == job].set_index(["by", "group"]) for job in "01")
    genres = theirs.loc["Genre"]
    assert genres.bias.to_dict() == pytest.approx(
        {it: float(it == "captions") for it in genres.index}, abs=1e-9
    )
    assert theirs.difference.to_numpy() == pytest.approx((theirs.mae - fast.mae).to_numpy())
    # Their system has no trees, and is divided by those of `fast`.
    assert theirs.loc["tree depth"].pairs.equals(fast.loc["tree depth"].pairs)
    assert theirs.groupby("by").pairs.sum().tolist() == [120] * 5
    assert "By Genre" in (compared / "report/results.html").read_text(encoding="utf-8")


def test_a_column_can_be_named_afterwards(command, compared, tmp_path, capsys):
    folder = shutil.copytree(compared, tmp_path / "copy")
    command("report", folder, "--by", "ID")
    assert "Test errors of row 1" in capsys.readouterr().out
    assert "| id | 007 | 120 |" in (folder / "report/results.md").read_text(encoding="utf-8")
    with pytest.raises(treesim.TreesimError, match=r"no column 'topic'.*Genre"):
        treesim.report(folder, by="topic")


def test_an_unknown_column_stops_a_run_before_it_trains(command, tmp_path):
    with pytest.raises(SystemExit, match="no column 'topic'"):
        command("train", "data=sample", "by=topic", f"output_dir={tmp_path / 'run'}")
    assert not (tmp_path / "run").exists()


def test_an_older_run_is_broken_down_by_what_its_texts_show(tmp_path):
    treesim.report(folder := shutil.copytree(OLDER, tmp_path / "run"), by="subset")
    found = set(pd.read_csv(folder / "report/errors.csv")["by"])
    assert found == {"all pairs", "words in the longer text", "negation", "subset"}
    assert "There is no tree depth" in (folder / "report/results.md").read_text(encoding="utf-8")
