"""A mail's furniture decides no match. The files are model-written and model-labelled."""

import csv
from pathlib import Path

import pytest

import treesim

FILES = Path(__file__).with_name("files")
SIGNED = FILES / "signed-tickets.csv"


def rows(path, **options):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: command(*words, "--model", "fast", "-o", "out.csv") or rows("out.csv")


@pytest.mark.parametrize("model", ["best", "fast"])
def test_tickets_are_joined_by_what_they_ask(model):
    cases = rows(FILES / "tickets.tsv", delimiter="\t", quoting=csv.QUOTE_NONE)
    scorer = treesim.load(model)
    pairs = [[case[side].replace("\\n", "\n") for side in ("first", "second")] for case in cases]
    joined = [len(treesim.dedupe(pair, model=scorer)) == 1 for pair in pairs]
    assert joined == [case["expected"] == "same" for case in cases]


def test_the_output_keeps_what_was_typed(run):
    typed, written = [row["text"] for row in rows(SIGNED)], run("dedupe", SIGNED)
    assert [row["group"] for row in written] == list("1121")
    assert [row["text"] for row in written] == typed
    assert written[3]["representative"] == typed[0]
    assert [row["group"] for row in run("dedupe", SIGNED, "--whole-text")] != list("1121")


def test_a_file_and_its_index_are_searched_alike(run, command):
    Path("new.csv").write_text(
        'text\n"Hi,\nThe phone line is down.\n\nKind regards,\nOwen Brack"\n'
    )
    command("index", SIGNED, "-o", "old", "--model", "fast")
    for words in ("rank", "new.csv", SIGNED), ("rank", "new.csv", "old"):
        first, second, *_ = run(*words)
        assert (first["match_text"], first["similarity"]) == (rows(SIGNED)[2]["text"], "5.0")
        assert float(second["similarity"]) < 4
    assert run("dedupe", "new.csv", "--index", "old")[0]["match_id"] == "3"
    with pytest.raises(SystemExit, match="rebuild it"):
        run("rank", "new.csv", "old", "--whole-text")
    for options in ["--whole-text"], []:  # a later rebuild keeps the setting
        command("index", "old", "-o", "old", *options)
        assert float(run("rank", "new.csv", "old")[0]["similarity"]) < 5


def test_a_translator_s_greeting_counts(run):
    Path("memory.po").write_text('msgid "Hello, the lid is open."\nmsgstr "Hallo, Deckel offen."\n')
    Path("new.txt").write_text("The lid is open. Thank you.\n")
    assert float(run("rank", "new.txt", "memory.po")[0]["similarity"]) < 5
