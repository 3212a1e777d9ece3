import csv
import json

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

HOSTILE = "</script><img src=x onerror=document.title='run'><b>bold</b>"
FORMULA = '=HYPERLINK("http://127.0.0.1/","x")'
LONG_WORD = "long" * 100


@pytest.fixture(scope="module")
def page(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    rows = [
        [f"s{n}", f"What is {n % 7} doubled?", f"It is {n % 14}.", 2 * (n % 7)] for n in range(4996)
    ]
    rows += [
        [HOSTILE, HOSTILE, HOSTILE, "Rome"],
        ["formula", "Which city?", FORMULA, "Rome"],
        ["emoji", "Which gases?", f"😀😀 oxygen, {LONG_WORD}", "oxygen and argon"],
        ["unkeyed", "Which city?", "Rome", ""],
    ]
    with (folder / "class.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["student", "question", "answer", "reference"], *rows])
    page = folder / "review.html"
    command(
        "check", folder / "class.csv", "--model", "fast", "-o", folder / "out.csv", "--html", page
    )
    return page


@pytest.fixture
def opened(browser, page):
    browser.get(page.as_uri())
    browser.execute_script("localStorage.clear()")
    browser.refresh()
    return browser


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def search(browser, text):
    (box,) = find(browser, "#search")
    box.clear()
    box.send_keys(text)


def pressed(browser):
    return [each.text for each in find(browser, "[aria-pressed=true]")]


def test_it_opens_offline_with_the_doubtful_first(opened, page):
    opened.get_log("performance")
    opened.refresh()
    assert "5,000 of 5,000" in find(opened, "#status")[0].text
    assert len(find(opened, ".bar")) == 20
    tones = [each.get_attribute("class").split()[0] for each in find(opened, ".row")[:12]]
    assert tones[0] == "warn" != tones[-1]
    assert tones == sorted(tones, key=lambda tone: tone != "warn")
    events = [json.loads(each["message"])["message"] for each in opened.get_log("performance")]
    asked = {
        it["params"]["request"]["url"]
        for it in events
        if it["method"] == "Network.requestWillBeSent"
    }
    assert {url for url in asked if not url.startswith("data:")} == {page.as_uri()}
    for _ in range(3):
        opened.execute_script("document.getElementById('more').click()")  # scrolling would move it
    assert len(find(opened, ".row")) >= 200


def test_text_stays_text_and_marks_fall_on_their_words(opened):
    search(opened, "onerror")
    assert [each.text for each in find(opened, ".row .text")][:2] == [HOSTILE, HOSTILE]
    assert find(opened, "main img, .row b") == []
    assert opened.title != "run"
    search(opened, "emoji")
    marks = [(each.get_attribute("class"), each.text) for each in find(opened, ".row mark")]
    assert marks == [("stated", "oxygen"), ("stated", "oxygen"), ("missing", "argon")]


def test_filters_and_groups(opened):
    Select(find(opened, "#filter")[0]).select_by_value("none")
    assert ["unkeyed" in each.text for each in find(opened, ".row")] == [True]
    Select(find(opened, "#filter")[0]).select_by_value("correct")
    Select(find(opened, "#group")[0]).select_by_visible_text("What is 0 doubled?")
    assert find(opened, "#status")[0].text.startswith(f"{len(range(0, 4996, 14))} of")
    find(opened, "#grouped")[0].click()
    assert [each.text for each in find(opened, "h3")] == ["What is 0 doubled? 357 of 714 correct"]


def test_verdicts_change_by_mouse_and_key_outlast_a_reload_and_download(opened, download):
    search(opened, "Which city?")
    find(opened, ".row")[0].find_element("xpath", ".//button[.='correct']").click()
    ActionChains(opened).send_keys("j", "2").perform()
    opened.refresh()
    search(opened, "Which city?")
    assert pressed(opened) == ["correct", "contradictory"]
    rows = {row["student"]: row for row in download("review")}
    assert len(rows) == 5000
    assert (rows["formula"]["answer"], rows[HOSTILE]["answer"]) == (f"'{FORMULA}", HOSTILE)
    reviewed = {name: row["verdict"] for name, row in rows.items() if row["reviewed"] == "yes"}
    assert reviewed == {"unkeyed": "correct", "formula": "contradictory"}
    find(opened, ".row")[0].click()
    ActionChains(opened).send_keys("u").perform()
    assert [row["student"] for row in download("review") if row["reviewed"] == "yes"] == ["unkeyed"]


def test_a_narrow_window_needs_no_sideways_scrolling(opened):
    opened.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False},
    )
    try:
        for wanted in "emoji", "onerror":
            search(opened, wanted)
            assert opened.execute_script("return document.documentElement.scrollWidth") <= 340
    finally:
        opened.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
