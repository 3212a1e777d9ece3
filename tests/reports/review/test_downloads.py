"""What a page saves, in Chromium and in Firefox, and what the next run makes of it."""

import json
from pathlib import Path

import openpyxl
from selenium.webdriver.support.select import Select

from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading

AWKWARD = [
    "=1+1",
    "'=1+1",
    "-5",
    "-5e3",
    "- one\n- two",
    "@ada",
    ' "a";b|c\td ',
    "a\rb",
    "''+x",
    "é😀",
]
POINTS = "1. Muscles need oxygen (2 marks)\n2. Blood carries it"


def test_a_filtered_download_has_the_rows_shown_and_every_column(each_page):
    page = each_page
    rows = [
        [f"{'kept' if n < 353 else 'other'}{n}", "A dog runs.", "A dog ran."] for n in range(1000)
    ]
    page.write("pairs.csv", [["id", "first", "second"], *rows])
    page.run("score", "pairs.csv", "--interval")
    page.find("#search").send_keys("kept")
    assert page.find("#download").text == "Download the 353 shown"
    assert page.saved(page.browser).name == "page-reviewed-353-of-1000.csv"
    written = page.read("out.csv")
    assert "similarity_low" in written[0]

    def cells(rows):
        return [[float(it[n]) if "simil" in n else it[n] for n in written[0]] for it in rows]

    assert cells(page.download()) == cells(written[:353])
    assert len(page.download("download-all")) == 1000


def test_cells_come_back_unchanged_under_the_names_of_the_output(each_page):
    page = each_page
    records = [{"note": it, "response": it, "gold": "Rome", "gold 2": it} for it in AWKWARD]
    Path("in.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in records))
    source = "in.jsonl"
    for _ in "from JSON", "from CSV, where a cell has its guard":
        page.run("check", source, "--answer", "response", "--reference", "gold", "gold 2")
        assert set(page.download()[0]) > set(page.read("out.csv")[0])
        with open_table("download.csv", Reading(), ()) as table:
            found = [dict(zip(table.header, row.texts, strict=True)) for row in table.rows()]
        assert [{name: it[name] for name in records[0]} for it in found] == records
        page.write(
            source := "in.csv",
            [records[0], *([it[n] for n in records[0]] for it in page.read("out.csv"))],
        )


def test_namesakes_get_a_total_each_and_it_is_the_same_everywhere(each_page):
    page, asked = each_page, ["Capital of France?", "Why does a heart race?"]
    pupils = [
        ["Sam", "Lee", "Lyon", "Muscles need oxygen."],
        ["Sam", "Lee", "Lyon", "Dunno."],
        ["Sam", "Ray", "Paris", ""],
    ]
    page.write("form.csv", [["First name", "Last name", *asked], *pupils])
    page.write("key.csv", [["question", "answer"], [asked[0], "Paris"], [asked[1], POINTS]])
    page.run("check", "form.csv", "--key", "key.csv")
    page.find("#totals summary").click()
    page.find("#together").click()
    page.click("correct", "line 3", "Lyon")
    page.click("confirm", "line 2", "Lyon")
    page.click("incorrect", "line 2", "heart")
    Select(page.card("Dunno").find_elements("tag name", "select")[1]).select_by_value("stated")
    assert "mark 33%" in page.card("Dunno").text
    totals = page.download("download-totals")
    assert [[it[f"{asked[1]} (3 marks)"], it["total"], it["out_of"]] for it in totals] == [
        ["2", "2", "4"],
        ["1", "2", "4"],
        ["0", "1", "4"],
    ]
    table = [list(totals[0]), *(list(it.values()) for it in totals)]
    assert page.texts("#totals th div, #totals bdi")[1:] == [cell for row in table for cell in row]

    page.download()
    again = "check", "form.csv", "--key", "key.csv", "--reviewed", "download.csv"
    page.run(*again, "--totals", "totals.csv", output="out.xlsx")
    assert page.read("totals.csv") == totals
    sheet = openpyxl.load_workbook("out.xlsx").worksheets[1]
    assert [["" if it is None else str(it) for it in row] for row in sheet.values] == table

    page.write("form.csv", [["First name", "Last name", *asked], *pupils[::-1]])
    page.browser.execute_script("localStorage.clear()")
    page.run(*again)
    assert "Took 4 decisions" in page.notices
    marks = [[it[asked[0]], it["total"]] for it in page.download("download-totals")]
    assert marks == [["1", "1"], ["1", "2"], ["0", "2"]]
    page.click("clear", "Dunno")
    assert sum(it["reviewed"] == "yes" for it in page.download()) == 3
