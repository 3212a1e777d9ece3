"""Marking answers on the page, with a mouse, a keyboard or a small screen."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

HEADER = ["student", "question", "answer", "reference"]
FILLER = "We went for a walk with the dog on Sunday. " * 40
ROWS = [
    ["Ada", "Capital of France?", "Lyon", "Paris"],
    ["Ben", "Capital of France?", "Lyon ", "Paris"],
    ["Cy", "Capital of France?", "Paris", "Paris"],
    ["Ada", "Name two gases.", "neon", "Any two of:\n- oxygen\n- argon\n- neon"],
    ["Ben", "Why does ice float?", f"{FILLER}Ice is less dense. {FILLER}", "Ice is less dense."],
]


@pytest.fixture
def page(chromium_page):
    chromium_page.write("in.csv", [HEADER, *ROWS])
    chromium_page.run("check", "in.csv")
    return chromium_page


def reviewed(page):
    return [it["verdict"] if it["reviewed"] == "yes" else "" for it in page.download()]


def test_one_key_confirms_identical_answers_and_undo_takes_back_the_last_decision(page):
    marks = [it["mark"] for it in page.download()]
    page.card("Lyon").find_element("class name", "asked").click()
    page.press(Keys.ENTER)
    assert "Lyon" not in page.find(".row:focus").text
    assert reviewed(page) == ["contradictory", "contradictory", "", "", ""]
    assert [it["mark"] for it in page.download()] == marks
    page.click("incorrect", "Cy")
    page.press("k", "k", "u")
    assert "Cy" in page.find(".row:focus").text
    assert reviewed(page) == ["contradictory", "contradictory", "", "", ""]


def test_keys_reach_the_toolbar_and_come_back(page):
    page.press("j", "j", "t")
    assert page.find(":focus").get_attribute("id") == "filter"
    page.press(Keys.ESCAPE)
    assert page.texts(".row:focus") == page.texts(".row")[1:2]
    page.press("/", "gases", Keys.ESCAPE, "1")
    assert [it["verdict"] for it in page.download()] == ["correct"]


def test_the_mark_and_the_verdict_follow_the_points_that_are_owed(page):
    def put(place, state):
        Select(page.card("gases").find_elements("tag name", "select")[place]).select_by_value(state)
        row = page.download()[3]
        return row["verdict"], row["mark"]

    assert put(0, "contradicted") == ("contradictory", "0.5")
    assert put(1, "stated") == ("correct", "1")
    assert put(2, "missing") == ("contradictory", "0.5")


@pytest.mark.parametrize("width", [390, 700])
def test_nothing_moves_under_a_double_click_and_a_long_answer_shows_its_evidence(page, width):
    browser, metrics = page.browser, {"height": 800, "deviceScaleFactor": 1, "mobile": False}
    places = """return [...document.querySelectorAll('.row button, .row select')]
        .map((it) => it.getBoundingClientRect()).map((it) => [it.x, it.y + scrollY, it.width])"""
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics | {"width": width})
    try:
        browser.refresh()
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        mark = page.card("Sunday").find_element("tag name", "mark")
        box = mark.find_element("xpath", "..").rect
        assert box["y"] <= mark.rect["y"] < box["y"] + box["height"]
        before = browser.execute_script(places)
        for word, label in ("Lyon", "confirm"), ("gases", "correct"):
            button = page.card(word).find_element("xpath", f".//button[.='{label}']")
            browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", button)
            ActionChains(browser, duration=0).double_click(button).perform()
        assert browser.execute_script(places) == before
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert reviewed(page) == ["contradictory", "contradictory", "", "correct", ""]


def test_against_a_baseline_the_worse_are_counted_and_show_both_answers(page):
    shutil.copy("out.csv", "base.csv")
    page.write("in.csv", [HEADER, *ROWS[:2], ["Cy", "Capital of France?", "Nice", "Paris"]])
    page.run("check", "in.csv", "--baseline", "base.csv")
    figures = dict(zip(page.texts("#summary dt"), page.texts("#summary dd"), strict=True))
    assert [figures[it].strip() for it in ("Worse", "Better", "Gone")] == ["1", "0", "2"]
    assert page.texts(".row:first-child .texts .text") == ["Nice", "Paris", "Paris"]
    assert "ANSWER BEFORE: CORRECT" in page.texts(".row")[0]
    assert [it["change"] for it in page.download()] == ["", "", "worse"]
    page.click("correct", "Nice")
    assert [it["change"] for it in page.download()] == [""] * 3


def test_the_page_counts_whole_points_as_the_totals_file_does(chromium_page):
    page = chromium_page
    rows = [["Ada", "fumes", "carbon dioxide"], ["Ben", "carbon dioxide", "carbon dioxide"]]
    page.write("in.csv", [["name", "answer", "reference"], *rows])
    page.run("check", "in.csv", "--by", "name", "--totals", "totals.csv")
    assert float(page.read("out.csv")[0]["mark"]) > 0
    assert "mark 0%" in page.card("fumes").text
    assert page.download("download-totals") == page.read("totals.csv")
    page.click("confirm", "fumes")
    assert "confirmed" in page.card("fumes").text
    assert [it["mark"] for it in page.download()] == ["0", "1"]
