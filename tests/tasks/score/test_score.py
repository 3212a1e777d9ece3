import csv
import io
import logging
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import treesim
from treesim.scoring.scorer import Scorer
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading
from treesim.tasks import batches
from treesim.tasks.journal import journal_for
from treesim.tasks.score import rows

ROWS = [
    ["id", "first", "second", "note"],
    ["007", "A man cuts an onion.", "A man is slicing an onion.", "NA"],
    ["008", "The shop is open.", "The shop is not open.", "1.50"],
    ["009", "", "A dog runs.", ""],
    ["010", "A dog runs.", "A brown dog runs on the beach.", "two\nlines"],
    ["011", "A dog runs.", "El perro corre por la calle.", ""],
]


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "pairs.csv", ROWS)


def test_rows_come_back_as_typed_with_the_scorers_scores(command, table, fast, capsys):
    command("score", table, "--model", "fast")
    printed = capsys.readouterr()
    header, *rows = csv.reader(io.StringIO(printed.out))
    assert header == [*ROWS[0], "similarity", "flags"]
    assert [row[:4] for row in rows] == ROWS[1:]
    assert rows.pop(2)[4:] == ["", "Empty cell in first."]
    expected = fast.score([row[1:3] for row in rows])
    assert [float(row[4]) for row in rows] == pytest.approx(expected, abs=6e-4)
    assert "another language" in printed.err


def test_a_full_table_gains_one_column(tmp_path, fast, capsys):
    treesim.score_file(write(tmp_path / "full.csv", ROWS[:3]), model=fast)
    assert list(records(capsys.readouterr().out)[0]) == [*ROWS[0], "similarity"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_a_flag_in_a_late_batch_reaches_every_format(tmp_path, fast, monkeypatch, caplog, suffix):
    monkeypatch.setattr(rows, "batch_size", lambda _: 2)
    typo = ["012", "I lost my pasword.", "I lost my password.", ""]
    source = write(tmp_path / "in.csv", [*ROWS[:3], ROWS[4], typo, ROWS[1]])
    treesim.score_file(source, output := tmp_path / f"out.{suffix}", model=fast)
    with open_table(output, Reading(), ROWS[0]) as found:
        assert found.header[-2:] == ["similarity", "flags"]
        flags = [row.texts[-1] for row in found.rows()]
    assert flags == ["", "", "", *fast.explain(*typo[1:3]).flags, ""]
    assert "1 of the rows are flagged" in caplog.text


def test_an_interrupted_job_keeps_its_batches_private(tmp_path, fast):
    with journal_for(tmp_path / "out.csv", fast) as journal:
        journal.store("rows", b"a user's text")
        (batch,) = journal.folder.glob("*.batch")
        assert [it.stat().st_mode & 0o777 for it in (journal.folder, batch)] == [0o700, 0o600]


def test_interval_reasons_and_coverage(table, fast, capsys):
    treesim.score_file(table, model=fast, interval=True, reasons=True, coverage=True)
    rows = records(capsys.readouterr().out)
    explained = fast.explain(*ROWS[2][1:3])
    assert rows[1]["reasons"] == explained.differences[0].description.replace("sentence", "column")
    ends = [float(rows[1][f"similarity_{end}"]) for end in ("low", "high")]
    assert ends == pytest.approx(explained.interval, abs=6e-4)
    # dog and runs, of dog and runs; and of brown, dog, runs and beach.
    assert [float(rows[3][f"coverage_{side}"]) for side in ("first", "second")] == [1, 0.5]


def test_the_best_of_several_references_counts(command, tmp_path, capsys):
    rows = [["answer", "one", "two"], ["Ice melts.", "Taxes rose.", "Ice melts."]]
    rows += [["Taxes rose.", "Taxes rose.", ""], ["Ice melts.", "", ""]]
    path = write(tmp_path / "answers.csv", rows)
    command("score", path, "--columns", "answer", "one", "two", "--model", "fast")
    found = [(row["similarity"], row["best_reference"]) for row in records(capsys.readouterr().out)]
    assert found == [("5.0", "two"), ("5.0", "one"), ("", "")]


def test_two_line_aligned_files(command, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Yes, it melts.\n\nTaxes rose.\n")
    (tmp_path / "b.txt").write_text("Yes, it melts.\nA dog.\nTaxes rose.\n")
    command(
        "score", tmp_path / "a.txt", tmp_path / "b.txt", "--model", "fast", "-o", tmp_path / "o.csv"
    )
    rows = list(csv.reader((tmp_path / "o.csv").open()))
    assert [row[2] for row in rows[-3:]] == ["5.0", "", "5.0"]


def test_faults_are_found_before_a_model_is_loaded(command, table):
    for arguments, message in [
        ([table.with_name("piars.csv")], "piars.csv"),
        ([table, "-o", table], "--overwrite"),
        ([table, "--columns", "first", "third"], "no column named 'third'"),
    ]:
        with pytest.raises(SystemExit, match=message):
            command("score", *arguments, "--model", "no-such-model")
    assert list(csv.reader(table.open(newline=""))) == ROWS


def test_a_long_job_on_the_costly_model_mentions_fast(fast, caplog):
    with caplog.at_level(logging.WARNING):
        batches.warn_if_slow(fast, 10**6)
        batches.warn_if_slow(best := treesim.load("best"), 1000)
        assert not caplog.text
        batches.warn_if_slow(best, 10**6)
    assert "--model fast" in caplog.text


def test_an_interrupted_job_scores_only_the_rest(table, fast, monkeypatch):
    whole, output = table.with_name("whole.csv"), table.with_name("out.csv")
    treesim.score_file(table, whole, model=fast)
    monkeypatch.setattr(rows, "batch_size", lambda _: 2)
    calls, estimate = [], Scorer.estimate_and_flag

    def stop_at_the_third_batch(self, pairs):
        calls.append(len(pairs))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return estimate(self, pairs)

    monkeypatch.setattr(Scorer, "estimate_and_flag", stop_at_the_third_batch)
    with pytest.raises(KeyboardInterrupt):
        treesim.score_file(table, output, model=fast)
    assert not output.exists()
    treesim.score_file(table, output, model=fast)
    assert calls == [2, 1, 1, 1]
    assert output.read_bytes() == whole.read_bytes()
    assert {path.name for path in table.parent.iterdir()} == {"pairs.csv", "whole.csv", "out.csv"}


def test_a_journal_serves_only_the_same_model_and_inputs(tmp_path, fast, treelstm_run):
    output = tmp_path / "out.csv"

    def attempt(scorer, inputs, result):
        with pytest.raises(OSError, match="full") as caught, journal_for(output, scorer) as journal:
            raise OSError("full", journal.keep(inputs, lambda: result))
        return caught.value.args[1]

    assert attempt(fast, "rows", b"1") == attempt(fast, "rows", b"2") == b"1"
    assert attempt(fast, "edited rows", b"3") == b"3"
    assert attempt(treesim.load(treelstm_run), "rows", b"4") == b"4"
    with journal_for(output, fast), pytest.raises(treesim.TreesimError, match="Another job"):
        attempt(fast, "rows", b"5")


def test_a_killed_job_resumes_and_leaves_nothing_behind(table, fast, monkeypatch, caplog):
    output = table.with_name("out.csv")
    code = f"""if True:
        import os, treesim, treesim.tasks.score.rows as rows
        rows.batch_size, compute = lambda _: 2, rows.score_batch
        rows.score_batch = lambda scorer, batch: (
            os.kill(os.getpid(), 9) if batch.rows[0][0] == [""] else compute(scorer, batch)
        )
        treesim.score_file({str(table)!r}, {str(output)!r}, model="fast")"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert not output.exists()
    monkeypatch.setattr(rows, "batch_size", lambda _: 2)
    with caplog.at_level(logging.INFO, "treesim"):
        treesim.score_file(table, output, model=fast)
    assert "Resuming" in caplog.text
    assert len(records(output.read_text())) == 5
    assert sorted(table.parent.iterdir()) == [output, table]


def test_very_long_and_very_deep_texts(tmp_path, fast, capsys):
    long = " ".join(f"The team read {number} reports." for number in range(1000))
    chain = "the door" + " of the house" * 1000
    rows = [ROWS[0][1:3], [long, "The team read reports."], [chain, chain + " is red"]]
    treesim.score_file(write(tmp_path / "long.csv", rows), model=fast, reasons=True)
    csv.field_size_limit(10**6)
    first, second = (float(row["similarity"]) for row in records(capsys.readouterr().out))
    assert 0 <= first <= 5
    assert second > 3


def test_no_text_reaches_the_cache(table, fast, tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "cache"))
    treesim.score_file(table, tmp_path / "out.csv", model=fast, reasons=True)
    treesim.dedupe([row[1] for row in ROWS], model=fast)
    assert not [path for path in Path(os.environ["TREESIM_CACHE"]).rglob("*") if path.is_file()]
