import csv
import datetime
import errno
import json
import os
import random
import sys
import tempfile
import tracemalloc
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from treesim.errors import DataError
from treesim.tables.read.reading import open_table
from treesim.tables.write import parquet, workbook
from treesim.tables.write.writing import check_output, write_extended, write_new

SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"]
PIECES = [
    *("NA", "007", '"so"', '"', "well,", "a;b", "é", "猫", "🙂", "two\nlines", "a\tb", "x\r\ny"),
    *("x\u2028y", "'", "1.50", "=1+1", "-", "#N/A", "<b>&amp;", "\x1b[0m", "_x0041_", "\\", " "),
]


@pytest.fixture
def extend(tmp_path):
    """Add a column to a file with this content, and give the output's path."""

    def extend(content, output="out.csv", values=None, source="in.csv", **options):
        path = tmp_path / source
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        output = output and tmp_path / output
        with open_table(path) as table:
            added = ([value] for value in values or [2.5] * table.count)
            write_extended(output, table, ["similarity"], added, **options)
        return output

    return extend


@pytest.mark.parametrize("seed", range(12))
def test_any_text_survives_a_tour_of_all_formats(tmp_path, seed):
    generator = random.Random(seed)
    names = ["question", "answer", "note"]
    rows = [
        [
            "".join(generator.choices(PIECES, k=generator.randint(1, 4))) + end
            for end in ("w", "", "")
        ]
        for _ in range(generator.randint(1, 30))
    ]
    path = tmp_path / "start.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=generator.choice(",;")).writerows([names, *rows])
    for suffix in generator.sample(SUFFIXES, 5):
        added = [[generator.choice([None, 7])] for _ in rows]
        with open_table(path) as table:
            path = tmp_path / f"next{suffix}"
            write_extended(path, table, [suffix[1:]], added, raw_cells=True)
        names.append(suffix[1:])
        rows = [[*row, str(value or "")] for row, [value] in zip(rows, added, strict=True)]
        with open_table(path) as table:
            assert (table.header, [row.cells for row in table.rows()]) == (names, rows)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Marks\r\n\r\nid;text;answer\r\n007;NA;é\r\n;;\r\n8;b\r\n".encode("cp1252"),
            "\ufeffMarks\r\n\r\nid;text;answer;similarity\r\n007;NA;é;2,5\r\n;;\r\n8;b;;2,5\r\n",
        ),
        ("sep=;\ncat;dog;1.5\n", "sep=;\ncat;dog;1.5;2.5\n"),
        ('"a, b",c\n', '"a, b",c,2.5\n'),
        ("a, b\tc\n", '"a, b",c,2.5\n'),
    ],
)
def test_the_output_lines_up_with_the_input_and_keeps_its_manner(extend, content, expected):
    assert extend(content).read_bytes().decode() == expected


def test_stray_quotes_in_tsv_stay_as_typed_but_hide_no_formula(extend):
    output = extend('5" nail\t"Go\n"=1+1"\tb\n', "out.tsv")
    assert output.read_text() == '5" nail\t"Go\t2.5\n\'"=1+1"\tb\t2.5\n'


def test_formulas_are_defused_in_csv_and_are_text_in_xlsx(extend, caplog):
    content = "=1+1,@SUM(A1),-3.5\n+cmd,- a list,+7\n"
    assert extend(content).read_text() == "'=1+1,'@SUM(A1),-3.5,2.5\n'+cmd,'- a list,+7,2.5\n"
    assert "as a formula (4 in all). To keep such cells as typed, add --raw-cells" in caplog.text
    assert extend(content, raw_cells=True).read_text() == content.replace("\n", ",2.5\n")
    sheet = openpyxl.load_workbook(extend(content, "out.xlsx", ["=A1", "#N/A"])).active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}
    assert [sheet["A1"].value, sheet["D1"].value] == ["=1+1", "=A1"]


def test_json_lines_come_back_as_typed(extend):
    content = '{"b":1.50, "a": "\\u00e9", "c": [1e3]}\n{}\n{"a": null, "d": 12345678901234567890}\n'
    assert extend(content, "out.jsonl", [1.5, float("nan")]).read_text().splitlines() == [
        '{"b":1.50, "a": "\\u00e9", "c": [1e3], "similarity": 1.5}',
        '{"similarity": null}',
        '{"a": null, "d": 12345678901234567890, "similarity": null}',
    ]


def test_parquet_types_come_back(extend, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 1)
    columns = {
        "text": pa.array(["a", "b", "a"]).dictionary_encode(),
        "small": pa.array([1, None, 3], pa.int8()),
        "when": pa.array([1, 2, None], pa.timestamp("ns", "UTC")),
        "day": [datetime.date(2024, 3, 1)] * 3,
        "price": [Decimal("1.50")] * 3,
        "tags": [["x"], [], None],
        "raw": [b"\xff", b"", None],
    }
    pq.write_table(pa.table(columns), tmp_path / "given")
    content = (tmp_path / "given").read_bytes()
    written = pq.read_table(extend(content, "out.parquet", [None, 1, 2.5]))
    assert written.select(list(columns)).to_pylist() == pa.table(columns).to_pylist()
    assert written.schema.types == [*pq.read_schema(tmp_path / "given").types, pa.float64()]
    assert written["similarity"].to_pylist() == [None, 1.0, 2.5]
    first = json.loads(extend(content, "out.jsonl").read_text().splitlines()[0])
    assert (first["small"], first["day"], first["tags"]) == (1, "2024-03-01", ["x"])
    assert openpyxl.load_workbook(extend(content, "out.xlsx")).active["E2"].value == 1.5


def test_categories_keep_their_order_and_structs_their_shape(extend, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 1)
    grade = pd.Categorical(["x", "y"] * 300, ["y", "x", "z"], ordered=True)
    frame = pd.DataFrame({"grade": grade, "pair": [{"de": "a", "en": "b"}] * 600})
    content = frame.to_parquet(row_group_size=250)
    written = pd.read_parquet(extend(content, "out.parquet", range(600)))
    pd.testing.assert_frame_equal(written, frame.assign(similarity=range(600)))
    assert extend(content).read_text().startswith("grade,pair.de,pair.en,similarity\nx,a,b,2.5\n")


@pytest.mark.parametrize("output", ["out.csv", "out.tsv"])
def test_our_reader_gets_back_a_text_that_was_guarded(extend, output):
    texts = ["=1+1", "- a list", "'=1+1", "'tis so", "-3", "@home"]
    content = "".join(json.dumps({"question": text, "answer": "b"}) + "\n" for text in texts)
    for _ in range(2):
        content = (path := extend(content, output, source="in")).read_bytes()
        with open_table(path) as table:
            assert [row.texts[0] for row in table.rows()] == texts


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("change", ["sorted", "emptied", "removed"])
def test_an_input_that_is_saved_again_stops_the_job(tmp_path, suffix, change):
    path, output = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    rows = [[f"text {number:03}", "b"] for number in range(400)]
    (tmp_path / "like.csv").write_text("a,b\n")
    with open_table(tmp_path / "like.csv") as like:
        write_new(path, like, ["question", "answer"], rows)
        write_new(other := tmp_path / f"other{suffix}", like, ["question", "answer"], rows[::-1])
    os.utime(path, (0, 0))

    def added():
        for number, row in enumerate(table.rows()):
            assert row.cells == rows[number]
            if number == 100:
                path.write_bytes(other.read_bytes() if change == "sorted" else b"")
                path.unlink() if change == "removed" else None
            yield [number]

    with open_table(path) as table, pytest.raises(DataError, match="was changed or removed while"):
        write_extended(output, table, ["n"], added())
    assert not output.exists()


def test_a_column_of_mixed_types_goes_to_parquet_as_text(extend, monkeypatch, caplog):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 1)
    written = pq.read_table(extend('{"id": 1.50}\n{"id": "x"}\n{"id": 2}\n', "out.parquet"))
    assert written["id"].to_pylist() == ["1.50", "x", "2"]
    assert "written as text, because their values differ in type: 'id'" in caplog.text


def test_no_column_is_overwritten(extend, caplog):
    output = extend("text,text,,Similarity\na,b,c,1\n", "out.jsonl")
    expected = {"text": "a", "text_2": "b", "column_3": "c", "Similarity": "1", "similarity_2": 2.5}
    assert json.loads(output.read_text()) == expected
    assert "the new one is named 'similarity_2'" in caplog.text


def test_a_new_table_follows_the_manner_of_the_input(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("Title\nquestion;answer\na;b\n")
    with open_table(tmp_path / "in.csv") as table:
        write_new(None, table, ["match", "score"], [["No. 1", 4.5], [None, 2]])
        write_new(tmp_path / "none.parquet", table, ["match"], [])
    assert capsys.readouterr().out == "match;score\nNo. 1;4,5\n;2\n"
    assert pq.read_table(tmp_path / "none.parquet").to_pydict() == {"match": []}


def test_standard_output_streams_and_is_inert_on_a_terminal(extend, capsys, monkeypatch):
    def values():
        yield 1
        assert capsys.readouterr().out == "a\x1b[2J,b,1\n"
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        yield 2

    extend("a\x1b[2J,b\nc\x1b[2J,\x9bd\n", None, values())
    assert capsys.readouterr().out == "c\\u001b[2J,\\u009bd,2\n"


def test_what_a_sheet_cannot_hold_is_refused(extend, monkeypatch):
    with pytest.raises(DataError, match="line 2: a cell has 32,768 characters"):
        extend(f"a,b\n{'x' * 32_768},c\n", "out.xlsx")
    with pytest.raises(DataError, match="Row 1 of the output: a cell has 32,768"):
        extend("a,b\n", "out.xlsx", ["x" * 32_768])
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    with pytest.raises(DataError, match="over a sheet's limit of 2 rows"):
        extend("a,b\n\nc,d\n", "out.xlsx")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("fault", ["interrupt", "full disk"])
def test_a_fault_leaves_the_old_output_and_no_other_file(tmp_path, monkeypatch, suffix, fault):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    source, output = tmp_path / "in.csv", tmp_path / f"out{suffix}"
    source.write_text("a b,c d\n" * 400)
    output.write_text("old")
    room = resource.getrlimit(resource.RLIMIT_FSIZE)

    def added():
        if fault == "interrupt":
            yield ["x"]
            raise KeyboardInterrupt
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, room[1]))
        yield from ([f"{number}" * 100] for number in range(400))

    with open_table(source) as table, pytest.raises((KeyboardInterrupt, OSError)) as caught:  # noqa: PT012
        try:
            write_extended(output, table, ["more"], added())
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, room)
    assert fault == "interrupt" or caught.value.errno == errno.EFBIG
    assert (set(tmp_path.iterdir()), output.read_text()) == ({source, output}, "old")


def test_outputs_are_checked_before_the_work(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("a,b\n")
    (tmp_path / "soft.csv").symlink_to(source)
    os.link(source, tmp_path / "hard.csv")
    refusals = dict.fromkeys(["in.csv", "soft.csv", "hard.csv"], "also an input.*--overwrite")
    refusals |= {"out.xls": "which format", ".": "is a folder", "in.csv/a.csv": "not a writable"}
    source.chmod(0o600)
    with open_table(source) as table:
        for name, message in refusals.items():
            with pytest.raises(DataError, match=message):
                check_output(tmp_path / name, [table], overwrite=False)
        check_output(source, [table], overwrite=True)
        write_extended(source, table, ["n"], [[1]])
    assert (source.read_text(), source.stat().st_mode & 0o777) == ("a,b,1\n", 0o600)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 100)
    (tmp_path / "like.csv").write_text("a,b\n")

    def peak(count):
        path = tmp_path / f"in{suffix}"
        with open_table(tmp_path / "like.csv") as like:
            write_new(path, like, ["text", "answer"], [["x" * 4000, "y"]] * count)
        tracemalloc.start()
        try:
            with open_table(path) as table:
                write_extended(tmp_path / f"out{suffix}", table, ["n"], ([1] for _ in table.rows()))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(520) + 400_000 > peak(720)  # the extra rows hold 800,000 characters


def test_a_workbook_shows_a_number_with_its_decimals(extend):
    cell = openpyxl.load_workbook(extend("first,second\na b,c d\n", "out.xlsx")).active["C2"]
    assert (cell.value, cell.number_format) == (2.5, "General")
