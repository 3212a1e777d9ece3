import json
import subprocess
import sys

import pytest

import treesim
from treesim.errors import ConfigError, DataError, ResourceUnavailableError
from treesim.text.lexicons.ppdb import load_ppdb


@pytest.fixture
def no_ppdb(no_data):
    load_ppdb.cache_clear()


def test_tokens_stay_as_given():
    tokens = ["New York", "-LRB-", "", "don't", " ", "well-known", "-RRB-"]
    assert treesim.align(tokens, ["Visit", *tokens], "vectors") == {(i, i + 1) for i in range(7)}


@pytest.mark.parametrize("empty", [[], "", "  "])
def test_nothing_aligns_with_nothing(empty):
    assert treesim.align(empty, ["dog"], "vectors") == set()
    assert treesim.align(empty, empty, "vectors") == set()


def test_a_string_is_numbered_by_its_tokens():
    assert treesim.tokenise("I don't  swim.") == ["I", "do", "n't", "swim", "."]
    assert treesim.align("I don't  swim.", ["swim"], "vectors") == {(3, 0)}


@pytest.mark.parametrize("text", [None, b"dog", ["dog", 3], "\udcff"])
def test_bad_input_is_refused(text):
    with pytest.raises(DataError):
        treesim.align(text, "dog", "vectors")


def test_an_unknown_similarity_names_the_known_ones():
    with pytest.raises(ConfigError, match="'ppdb' or 'vectors'"):
        treesim.align("a", "b", "wordnet")


def test_only_the_default_falls_back_to_vectors(no_ppdb, caplog):
    assert treesim.align(["buy"], ["purchase"]) == {(0, 0)}
    assert "PPDB is unavailable" in caplog.text
    with pytest.raises(ResourceUnavailableError):
        treesim.align(["buy"], ["purchase"], "ppdb")


@pytest.mark.real_data
def test_ppdb_links_paraphrases_but_not_mere_relatives():
    assert treesim.align("cat bought", "dog purchased") == {(1, 1)}


def test_the_command_prints_json(command, capsys):
    command("align", "dog's bowl", "a bowl", "--tokens", "--json", "--similarity", "vectors")
    assert json.loads(capsys.readouterr().out) == {
        "first": ["dog's", "bowl"],
        "second": ["a", "bowl"],
        "links": [[1, 1]],
        "similarity": "vectors",
    }


def test_the_command_spells_out_control_characters(command, capsys):
    command("align", "dog \x1b[2J", "dog", "--tokens", "--similarity", "vectors")
    assert capsys.readouterr().out == "  0 dog  <->   0 dog\nOnly in the first: \\x1b[2J\n"


def test_the_command_reports_a_missing_ppdb(command, no_ppdb):
    with pytest.raises(SystemExit, match=r"error: .*'vectors'"):
        command("align", "a", "b", "--similarity", "ppdb")


def test_importing_the_command_loads_no_heavy_library():
    code = "import sys, treesim.cli.app; print({'torch', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
