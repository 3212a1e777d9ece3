"""A decision belongs to one row of one job, in Chromium and in Firefox."""

import json
import shutil
from pathlib import Path

import pytest
from selenium.webdriver.support.wait import WebDriverWait

EARLIER = Path(__file__).with_name("efb6644")
HEADER = ["Timestamp", "First name", "Last name", "Capital of France?", "Capital of Spain?"]
CLASS = [
    ["9:01", "Ada", "Okafor", "Lyon", "Madrid"],
    ["9:02", "Sam", "Lee", "Lyon", "Porto"],
    ["9:03", "Sam", "Lee", "Lyon", "Seville"],
    ["9:04", "Eve", "Ray", "Paris", "Bilbao"],
]
KEY = [["question", "answer"], [HEADER[3], "Paris"], [HEADER[4], "Madrid"]]


def check(page, rows=CLASS, name="responses.csv", key=KEY, header=HEADER):
    page.write(name, [header, *rows])
    page.write("key.csv", key)
    page.run("check", name, "--key", "key.csv")


def mark_one(page, *words):
    if (box := page.find("#together")).is_displayed() and box.is_selected():
        box.click()
    page.click("correct", *words)


def reviewed(page):
    rows = page.download()
    return {
        (it["Timestamp"], it["answer"]): it["verdict"] for it in rows if it["reviewed"] == "yes"
    }


def test_correcting_the_key_keeps_verdicts_or_offers_them_again(each_page):
    check(page := each_page, key=[*KEY[:2], [HEADER[4], "Madird"]])
    mark_one(page, "9:01", "Lyon")
    mark_one(page, "Seville")
    check(page)
    assert "Restored 1 decision " in page.notices
    assert "another look" in page.notices
    assert reviewed(page) == {("9:01", "Lyon"): "correct"}
    assert "Your earlier decision was: correct" in page.texts(".row")[0]
    page.click("keep", "Seville")
    assert reviewed(page) == {("9:01", "Lyon"): "correct", ("9:03", "Seville"): "correct"}


def test_another_class_with_the_same_file_name_starts_clean(each_page):
    check(page := each_page)
    mark_one(page, "9:01", "Lyon")
    others = [[time, first, last[::-1], *answers] for time, first, last, *answers in CLASS]
    check(page, others)
    assert (page.notices, reviewed(page)) == ("", {})
    assert not page.find("#undo").is_enabled()
    mark_one(page, "9:01", "Lyon")
    page.press("u", "u")
    check(page)
    assert reviewed(page) == {("9:01", "Lyon"): "correct"}


def test_a_sorted_renamed_or_longer_export_is_the_same_review(each_page):
    check(page := each_page)
    mark_one(page, "9:03", "Lyon")  # the second of two namesakes with one answer
    check(page, CLASS[::-1], "responses (1).csv")
    assert reviewed(page) == {("9:03", "Lyon"): "correct"}
    check(page, [["9:30", "Sam", "Lee", "Lyon", "Rome"], *CLASS], "late.csv")
    mark_one(page, "Bilbao")
    check(page)
    assert reviewed(page) == {("9:03", "Lyon"): "correct", ("9:04", "Bilbao"): "correct"}


def test_two_tabs_agree_and_download_every_verdict(each_page):
    check(page := each_page)
    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    second = page.browser.current_window_handle
    page.open()
    try:
        for tab, answer in (first, "Porto"), (second, "Seville"), (first, "Bilbao"):
            page.browser.switch_to.window(tab)
            page.click("correct", answer)
        page.browser.switch_to.window(second)
        WebDriverWait(page.browser, 10, 0.05).until(lambda _: len(page.texts(".tag.read")) == 3)
        assert {answer for _, answer in reviewed(page)} == {"Porto", "Seville", "Bilbao"}
        page.click("Undo")  # this tab's last, and not the other's
    finally:
        page.browser.switch_to.window(second)
        page.browser.close()
        page.browser.switch_to.window(first)
    assert {answer for _, answer in reviewed(page)} == {"Porto", "Bilbao"}


def test_starting_clean_lasts_and_can_be_undone(each_page):
    check(page := each_page)
    page.click("correct", "Lyon")
    page.browser.refresh()
    assert "Restored 3 decisions" in page.notices
    page.click("Start clean")
    page.browser.refresh()
    assert (page.notices, reviewed(page)) == ("", {})
    page.click("Undo")
    assert len(reviewed(page)) == 3


def test_a_file_that_is_only_much_the_same_is_offered_the_decisions(chromium_page):
    check(page := chromium_page)
    page.click("correct", "Bilbao")
    check(page, [[f"0{time}:00", *rest] for time, *rest in CLASS])  # as a spreadsheet saves it
    assert reviewed(page) == {}
    page.click("Use them")
    page.browser.refresh()
    assert (reviewed(page), page.texts(".offer")) == ({("09:04:00", "Bilbao"): "correct"}, [])


def test_nameless_answers_that_another_class_gave_too_are_not_applied(chromium_page):
    def answers(*given):
        page.write("in.csv", [["answer", "reference"], *([it, "Paris"] for it in given)])
        page.run("check", "in.csv")

    page = chromium_page
    answers("Paris", "Lyon")
    page.click("correct", "Lyon")
    answers("Lyon", "Paris", "Lyon", "Nice")
    assert [it["reviewed"] for it in page.download()] == ["no"] * 4


def test_a_verdict_is_offered_when_its_pupil_gains_a_namesake(chromium_page):
    check(page := chromium_page, CLASS[:2])
    mark_one(page, "9:02", "Lyon")
    check(page, CLASS[:3])
    assert (reviewed(page), len(page.texts(".again"))) == ({}, 2)


def test_a_full_store_is_reported_and_the_download_is_still_whole(chromium_page):
    check(page := chromium_page)
    page.browser.execute_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.click("correct", "Bilbao")
    assert page.find("#unsaved").is_displayed()
    assert reviewed(page) == {("9:04", "Bilbao"): "correct"}


def with_earlier_storage(page, *arguments):
    shutil.copytree(EARLIER, ".", dirs_exist_ok=True)
    page.run(*arguments)
    stored = json.loads(Path("storage.json").read_text())
    page.browser.execute_script(
        "for (const each of Object.entries(arguments[0])) localStorage.setItem(...each)", stored
    )
    page.browser.refresh()


@pytest.mark.parametrize(("answer", "wanted"), [("Use them", "yes"), ("Leave them", "no")])
def test_what_the_last_release_stored_is_offered_once(each_page, answer, wanted):
    with_earlier_storage(page := each_page, "check", "responses.csv")
    assert "1 decision from an older version" in page.notices
    assert [it["reviewed"] for it in page.download()] == ["no"] * 3
    page.click(answer)
    page.browser.refresh()
    assert page.texts(".offer") == []
    assert [it["reviewed"] for it in page.download()] == ["no", wanted, "no"]


@pytest.mark.parametrize(
    "job", ["score pairs.csv", "dedupe tickets.csv", "rank new.csv tickets.csv"]
)
def test_the_other_pages_offer_what_the_last_release_stored(chromium_page, job):
    with_earlier_storage(page := chromium_page, *job.split())
    before = page.download()
    page.click("Use them")
    page.browser.refresh()
    assert "Restored 1 decision" in page.notices
    assert page.texts(".offer") == []
    after = page.download(
        "download-all" if page.texts("#download-all:not([hidden])") else "download"
    )
    assert after != before
