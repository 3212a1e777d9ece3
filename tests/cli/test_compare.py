import errno
import json
import os
import re
import socket
from pathlib import Path

import pytest

import treesim
from treesim.cli.compare import looks_like_a_path
from treesim.data.pairs import Pair
from treesim.encoders.entailment import load_entailment
from treesim.encoders.hub import find_pretrained
from treesim.encoders.sentence import load_encoder

PAIR = "The clinic accepts children.", "The clinic does not accept children."


@pytest.fixture(scope="module")
def fast():
    return treesim.load("fast")


@pytest.fixture
def compare(command, fast, monkeypatch, tmp_path):
    monkeypatch.setattr("treesim.tasks.models.load_scorer", lambda *_: fast)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command("compare", *arguments)


def test_json_is_alone_on_standard_output_beside_a_page(compare, fast, capsys):
    compare(*PAIR, "--json", "--html", "pages/pair.html")
    output, messages = capsys.readouterr()
    result = json.loads(output)
    assert result["score"] == pytest.approx(fast.score([PAIR])[0])
    (predicted,) = fast.model.learner.predict(fast.feature_matrix([Pair(*PAIR)]))
    parts = [result["contributions"][name] for name in fast.model.families]
    assert result["base"] + sum(parts) == pytest.approx(predicted, abs=1e-4)
    assert [difference["kind"] for difference in result["differences"]] == ["negation"]
    assert "pair.html" in messages
    page = Path("pages/pair.html").read_text(encoding="utf-8")
    assert page.count('class="arc"') == 4 + 6


def test_the_documented_fields_are_those_printed(compare, capsys):
    compare(*PAIR, "--json")
    manual = (Path(__file__).parents[2] / "docs/jobs/compare.md").read_text(encoding="utf-8")
    section = manual.split("## JSON")[1].split("\n## ")[0]
    names = "".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert re.findall(r"`(\w+)`", names) == list(json.loads(capsys.readouterr().out))


def test_the_trained_stack_explains_the_example_of_make_run(command, stack_run, capsys):
    recipe = (Path(__file__).parents[2] / "Makefile").read_text().split("run: setup")[1]
    first, second = re.findall(r'"(.+?)"', recipe)[:2]
    command("compare", first, second, "--model", stack_run / "model")
    shown = capsys.readouterr().out
    assert float(shown.split()[0]) > 3
    assert '"red" is only in the first sentence' in shown
    assert "Meaning through the grammar" in shown


@pytest.mark.parametrize(
    "argument",
    [
        "answers.csv",
        "DATA.XLSX",
        "pairs.csv.gz",
        "answers.cvs",
        "exam answers.tsv",
        "./answers",
        "/home/me/answers",
    ],
)
def test_a_mistyped_path_is_never_scored(compare, argument):
    for arguments in [argument], [argument, "A text."], ["A text.", argument]:
        with pytest.raises(SystemExit, match=r"looks like a path.*treesim score"):
            compare(*arguments)


@pytest.mark.parametrize(
    "text",
    [
        *("dog", "csv", "and/or", "1/2/2020", "Node.js", "...", "/shrug", ""),
        *("Save it as answers.csv", "Open answers.csv", "answers.csv is empty", "answers.csv "),
        "https://example.org/answers.csv",
    ],
)
def test_ordinary_text_is_no_path(text):
    assert not looks_like_a_path(text)


def test_a_file_is_refused_but_a_folders_name_is_a_word(compare, capsys):
    Path("notes").touch()
    Path("docs").mkdir()
    with pytest.raises(SystemExit, match=r"'notes' is a file.*treesim score"):
        compare("notes", "docs")
    compare("notes ", "docs", "--json")
    assert json.loads(capsys.readouterr().out)["second"]["tokens"] == ["docs"]


def test_undecodable_bytes_name_the_remedy(compare):
    with pytest.raises(SystemExit, match="Convert it to UTF-8"):
        compare("caf\udce9", "tea")


def test_a_page_replaces_neither_a_folder_nor_a_pipe(compare):
    os.mkfifo("pipe")
    for target in "pipe", ".":
        with pytest.raises(SystemExit, match="not an ordinary file"):
            compare(*PAIR, "--html", target)


def test_a_full_disk_leaves_the_earlier_page(compare, monkeypatch, tmp_path):
    def write_half(path, text, encoding):
        path.write_bytes(text[:100].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("pair.html").write_text("earlier")
    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(SystemExit, match=r"Cannot write pair\.html: No space"):
        compare(*PAIR, "--html", "pair.html")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"pair.html": "earlier"}


def test_with_its_models_cached_best_makes_no_connection(command, monkeypatch, capsys):
    treesim.load("best")
    for loader in find_pretrained, load_encoder, load_entailment:
        loader.cache_clear()
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for method in "connect", "connect_ex":
        monkeypatch.setattr(socket.socket, method, refuse)
    command("compare", *PAIR, "--json")
    assert json.loads(capsys.readouterr().out)["model"] == "best"
    assert attempts == []
