import logging
from contextlib import ExitStack

import pytest

from treesim.data.columns import KNOWN_NAMES, check_texts, guess_label, text_column, text_columns
from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.read.reading import open_table
from treesim.text.parsing.parser import MAX_CHARACTERS


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "table").write_text(content, encoding="utf-8")
        return stack.enter_context(open_table(tmp_path / "table", known_names=KNOWN_NAMES))

    with ExitStack() as stack:
        yield read


@pytest.mark.parametrize(
    ("content", "texts", "label"),
    [
        ("id,day,question,answer\n1,2024-03-01,Why?,Because", [2, 3], None),
        ("question,Model answer,Student answer,mark,year\nWhy so?,It is,It was,2,2024", [2, 1], 3),
        ("q1,A cat sat,A dog sat,yes\nq2,Go home,Stay here,no", [1, 2], 3),
        ("qid,old,new,is_duplicate,views\n1,A cat,A dog,TRUE,20", [1, 2], 3),
        ("text,match,score,grade\nA cat sat,A dog sat,1,2", [0, 1], 2),
        ("q1,猫が座っている,犬が走っている,４．５", [1, 2], 3),
    ],
)
def test_obvious_columns_are_picked_and_said(read, caplog, content, texts, label):
    table = read(content)
    with caplog.at_level(logging.INFO, logger="treesim"):
        assert text_columns(table, None) == texts
    assert "comparing" in caplog.text
    assert guess_label(table, texts) == label


def test_doubt_lists_the_columns_and_names_the_option(read):
    table = read("answer,reference,reference 2\nA cat,A dog,A hen")
    with pytest.raises(DataError, match=r"'answer', 'reference', 'reference 2'.*--columns A B"):
        text_columns(table, None)
    with pytest.raises(DataError, match="with --against NAME"):
        text_column(table, None, "--against")
    for wanted in (["answer"], ["answer", "1"]):
        with pytest.raises(DataError, match="two or more different columns"):
            text_columns(table, wanted)
    assert text_columns(table, ["ANSWER", "3", "reference"]) == [0, 2, 1]


def test_one_column_of_texts(read):
    assert text_column(read("id,topic,body\n1,cats,Why do cats purr?"), None) == 2
    assert text_column(read("answer,question\nThey like to,Why do cats purr?"), None) == 1
    memory = read(
        '<tmx><header srclang="fr"/><tu><tuv lang="en-GB"><seg>cat</seg></tuv>'
        '<tuv lang="fr-FR"><seg>chat</seg></tuv></tu></tmx>'
    )
    chosen = [text_column(memory, wanted) for wanted in (None, "en")]
    assert [memory.header[column] for column in chosen] == ["fr-FR", "en-GB"]


def test_only_texts_to_be_scored_are_held_to_the_parsers_limit(read):
    assert limits.MAX_TEXT_CHARACTERS == MAX_CHARACTERS
    table = read(f"a,b\ncat,dog\n{'x' * 100_000},{'y' * 100_001}\n")
    check_texts(table, [0])
    with pytest.raises(DataError, match="line 3: the text in 'b' has 100,001 characters"):
        check_texts(table, [0, 1])
