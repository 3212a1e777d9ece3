import csv
import random

import pytest

from treesim.data.tables.reading import open_table
from treesim.errors import DataError


def read_table(path):
    with open_table(path) as table:
        return table


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name)

    return read


def cells(table):
    return [row.cells for row in table.rows()]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("seed", range(5))
def test_what_the_csv_module_writes_is_read_back(tmp_path, delimiter, quoting, seed):
    generator = random.Random(seed)
    words = ["NA", "007", '"so"', "well,", "a;b", "é", "two\nlines", "x\u2028y", "'", "1.50"]
    rows = [
        [*(" ".join(generator.choices(words, k=3)) for _ in range(2)), str(n)] for n in range(30)
    ]
    with (tmp_path / "table").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([["x", "y", "z"], *rows])
    table = read_table(tmp_path / "table")
    assert table.header == ["x", "y", "z"]
    assert cells(table) == rows


@pytest.mark.parametrize("ending", ["", "\t"])
def test_stray_quotes_in_tsv_do_not_swallow_rows(read, ending):
    table = read(f'"It opens\tb\t1{ending}\nc\td\t2\nit closes"\t"e"\t3\n')
    assert cells(table) == [['"It opens', "b", "1"], ["c", "d", "2"], ['it closes"', '"e"', "3"]]


def test_long_cells(read):
    text = "word " * 50_000
    assert cells(read(f"{text},b,1\n")) == [[text, "b", "1"]]


def test_json_values_stay_as_typed(read):
    table = read('{"a": "NA", "n": 1.50}\n\n{"n": null, "b": true}\n')
    assert table.header == ["a", "n", "b"]
    assert cells(table) == [["NA", "1.50", ""], ["", "", "true"]]
    assert [row.line for row in table.rows()] == [1, 3]


def test_lines_count_titles_blanks_and_breaks_in_cells(read, caplog):
    table = read('My export\n\nx,y,z\n"a\nb",c,1\n,,\nd,e,2\n')
    assert [row.line for row in table.rows()] == [4, 7]
    assert "line 1: skipped as a title" in caplog.text


@pytest.mark.parametrize("first", ["cat,dog,n/a", "A cat sat.,A dog sat.,high", "cat,dog,"])
def test_a_first_row_with_a_bad_label_is_not_lost_as_a_header(read, first):
    assert read(f"{first}\nc,d,1\ne,f,2\n").header is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of data"),
        ("x,y,z\na,b,1\nwell, a,b,2\n", "line 3: 4 cells where the table has 3"),
        ('a,b,1\n"open,b,2\nc,d,3\n', "line 2: a quoted cell does not end"),
        ("a,b,1\nпривет,b,1\n".encode("cp1251"), "line 2: this is not UTF-8.*--encoding"),
        ('{"a": 1}\n{"a": \n', "line 2: not JSON"),
        ('{"a": 1}\n[1]\n', "line 2: not a JSON object"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)
