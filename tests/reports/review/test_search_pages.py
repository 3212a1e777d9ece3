"""The pages of score, rank and dedupe, in a browser."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from treesim.resources.fingerprint import fingerprint

EXAMPLES = Path(__file__).parents[3] / "examples"
SEARCHED = Path(__file__).parents[2] / "tasks" / "search" / "files"
HOSTILE = "=1+1 </script><img src=x onerror=document.title='run'><b>bold</b> " + "long" * 60
TICKETS = [
    "How do I reset my password?",
    "Where is my parcel?",
    "How can I reset my password?",
    HOSTILE,
    "How would I reset the password?",
    "",
    "Where is my parcel now?",
    "How would I reset the password?",
    "Has my parcel been sent?",
]
COLUMNS = ["id", "text", "group", "group_size", "is_representative", "representative"]


@pytest.fixture
def run(command, browser, tmp_path, monkeypatch):
    """Run a command, open its page, and give the rows of its output."""
    monkeypatch.chdir(tmp_path)
    with Path("tickets.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(TICKETS)])

    def run(*arguments):
        command(*arguments, "--model", "fast", "-o", "out.csv", "--html", "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        browser.execute_script("localStorage.clear()")
        browser.get_log("browser")
        browser.refresh()
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    yield run
    assert browser.get_log("browser") == []


def texts(browser, selector):
    return [each.text for each in browser.find_elements("css selector", selector)]


def slide(browser, value):
    browser.execute_script(
        "threshold_ = document.getElementById('threshold'); threshold_.value = arguments[0];"
        "threshold_.dispatchEvent(new Event('input'))",
        value,
    )


def picked(rows, names=COLUMNS):
    return [[row[name] for name in names] for row in rows]


def press(browser, text, label):
    """The button with that label, above that text."""
    above = f"//*[div[contains(@class, 'text')]='{text}']/div[@class='top']"
    button = browser.find_element("xpath", f"{above}//button[.='{label}']")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", button)
    button.click()


def test_groups_show_the_weakest_first_and_download_as_the_command_wrote(run, browser, download):
    written = run("dedupe", "tickets.csv")
    scores = [float(it) for it in texts(browser, ".row .member:nth-child(3) .tag")]
    assert len(scores) == 2
    assert scores == sorted(scores)
    assert "would" in texts(browser, ".member mark")
    assert picked(download("page")) == picked(written)


def test_another_threshold_says_that_its_groups_are_an_estimate(run, browser, download):
    strict = run("dedupe", "tickets.csv", "--threshold", 4.9)
    usual = run("dedupe", "tickets.csv")
    assert texts(browser, "#estimate") == [""]
    slide(browser, 4.9)
    browser.refresh()
    assert "Run dedupe again with --threshold 4.9" in texts(browser, "#estimate")[0]
    assert picked(rows := download("page")) == picked(strict) != picked(usual)
    assert rows[0]["estimated_for_threshold"] == "4.9"
    slide(browser, 2.5)
    assert (
        download("page")[8]["representative"] == "Where is my parcel?" != usual[8]["representative"]
    )
    browser.find_element("id", "reset").click()
    assert picked(download("page")) == picked(usual)


def test_copies_are_split_off_as_one_group_and_stay_so(run, browser, download):
    written = run("dedupe", "tickets.csv")
    press(browser, TICKETS[4], "split off")
    browser.refresh()
    rows = download("page")
    assert picked([rows[4], rows[7]], COLUMNS[2:5]) == [["4", "2", "yes"], ["4", "2", "no"]]
    assert int(rows[0]["group_size"]) == int(written[0]["group_size"]) - 2
    press(browser, TICKETS[4], "put back")
    assert picked(download("page")) == picked(written)
    ActionChains(browser).send_keys("j", "s").perform()
    assert texts(browser, ".apart .text") == [TICKETS[4]] * 2
    ActionChains(browser).send_keys("u").perform()
    assert not texts(browser, ".apart")
    assert picked(download("page")) == picked(written)


@pytest.mark.parametrize(
    ("job", "old_key", "row", "value", "changed"),
    [
        ("dedupe", "dedupe", TICKETS[2], True, {"text": TICKETS[2], "group_size": "1"}),
        ("rank", "Matches for", [TICKETS[2], TICKETS[0]], False, {"rank": "1", "match": "no"}),
    ],
)
def test_what_earlier_pages_stored_is_offered(
    run, browser, download, job, old_key, row, value, changed
):
    Path("old.txt").write_text(TICKETS[0])
    run(job, "tickets.csv", *["old.txt"] * (job == "rank"))
    stored = json.dumps({f"{fingerprint(row)}-1": value})
    key = f"treesim:{old_key}:{fingerprint('tickets.csv')}"
    browser.execute_script("localStorage.setItem(...arguments)", key, stored)
    browser.refresh()
    assert not changed.items() <= download("page")[2].items()
    browser.find_element("xpath", "//button[.='Use them']").click()
    assert changed.items() <= download("page")[2].items()


def test_two_groups_that_are_one_question_become_one_row(any_browser, command, saved, tmp_path):
    asked = [
        "Where is my parcel?",
        "The lift is stuck.",
        "Nothing came in the post.",
        "Is it lost?",
    ]
    mails = [f"Hi,\n{asked[at]}\n\nThanks,\n{name}" for at, name in enumerate(["Al", "Bo", "Cy"])]
    tickets, browser = [*enumerate([*mails, asked[2], asked[3]], 11)], any_browser

    def dedupe(name, rows):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([["id", "text"], *rows])
        page = tmp_path / "page.html"
        command("dedupe", tmp_path / name, "--model", "fast", "--html", page)
        browser.get(page.as_uri())
        Select(browser.find_element("id", "filter")).select_by_value("all")

    def groups():
        with saved(browser, "download-groups").open(encoding="utf-8-sig", newline="") as file:
            return picked(csv.DictReader(file), ["id", "text", "group_size", "all_id"])

    dedupe("tickets.csv", tickets)
    press(browser, asked[2], "join…")
    ActionChains(browser).send_keys("parcel", Keys.ENTER).perform()
    assert groups()[0] == ["11", mails[0], "3", "11; 13; 14"]
    press(browser, asked[3], "join…")
    browser.find_element("xpath", f"//dialog//button[bdi='{asked[1]}']").click()
    press(browser, asked[3], "move…")
    ActionChains(browser).send_keys("parcel", Keys.ENTER).perform()
    press(browser, asked[2], "represent")
    assert groups() == [["13", mails[2], "4", "11; 13; 14; 15"], ["12", mails[1], "1", "12"]]

    dedupe("sorted.csv", [*tickets[::-1], (16, asked[0])])
    assert groups() == [["13", mails[2], "5", "15; 14; 13; 11; 16"], ["12", mails[1], "1", "12"]]
    browser.find_element("id", "clean").click()
    assert len(groups()) == 4


def test_only_a_person_merges_a_near_match_with_a_doubt(run, browser, download):
    lines = ["The server hostab is down.", *["The server hostbb is down."] * 2]
    lines += ["I forgot my password.", "I forgot my pasword."]
    Path("orders.csv").write_text("\n".join(["text", *lines]))
    written, names = run("dedupe", "orders.csv"), [*COLUMNS[1:], "flags"]
    assert texts(browser, ".row:first-child .near .text") == lines[:1]
    assert ["hostbb" in it or "pasword" in it for it in texts(browser, ".flag")] == [True] * 2
    assert picked(download("page"), names) == picked(written, names)
    slide(browser, 3)
    assert [row["group"] for row in download("page")] == list("12233")
    browser.find_element("xpath", "//button[.='merge']").click()
    browser.refresh()
    assert [row["group"] for row in download("page")] == list("11122")
    browser.find_element("xpath", "//button[.='keep apart']").click()
    assert picked(download("page"), names) == picked(written, names)


def test_rows_of_an_index_lead_their_groups(run, command, browser, download):
    command("index", EXAMPLES / "faq.csv", "-o", "faq", "--model", "fast")
    written = run("dedupe", "tickets.csv", "--index", "faq")
    assert any("in the index · id: " in it for it in texts(browser, ".about"))
    names = [*COLUMNS, "match_id", "match_question"]
    assert picked(download("page"), names) == picked(written, names)
    slide(browser, 0)
    assert (written[3]["in_index"], download("page")[3]["in_index"]) == ("no", "yes")


def test_each_match_has_its_own_id_and_the_floor_is_the_threshold(run, browser, download):
    Path("new.csv").write_text(
        "id,text\nq1,I forgot my password.\nq2,When will my parcel arrive?\nq3,\n"
    )
    written = run("rank", "new.csv", EXAMPLES / "faq.csv", "--top", 2, "--floor", 1)
    names = list(written[0])
    assert picked(rows := download("page"), names[:3] + names[4:]) == picked(
        written, names[:3] + names[4:]
    )
    assert [row["match"] for row in rows] == ["yes"] * 4 + [""]
    Select(browser.find_element("id", "query")).select_by_index(2)
    shown = zip(texts(browser, ".match .about"), texts(browser, ".match .text"), strict=True)
    assert [(re.search(r"id: (\w+)", about)[1], text) for about, text in shown] == [
        (row["match_id"], row["match_question"]) for row in written[2:4]
    ]
    ActionChains(browser).send_keys(Keys.ESCAPE, "2").perform()
    assert picked(download("page", "download"), ["id", "match", "reviewed"]) == [
        ["q2", "yes", "no"],
        ["q2", "no", "yes"],
    ]


def test_an_opposite_never_starts_as_a_match(run, browser, download):
    Path("new.txt").write_text("Open the cover while the motor is running.\n")
    Path("old.txt").write_text("Never open the cover while the motor is running.\n")
    run("rank", "new.txt", "old.txt", "--fuzzy", "--floor", 0)
    assert [row["match"] for row in download("page")] == ["no"]


def test_picks_from_a_memory_give_a_file_to_go_on_with(any_browser, command, saved, tmp_path):
    browser, page, filled = any_browser, tmp_path / "page.html", tmp_path / "out.xlf"
    files = SEARCHED / "tagged-new.xlf", SEARCHED / "tagged-memory.tmx"
    command("rank", *files, "--model", "fast", "-o", filled, "--html", page)
    browser.get(page.as_uri())
    assert saved(browser, "download-file").read_bytes() == filled.read_bytes()
    cards = browser.find_elements("css selector", ".row")
    tones = [card.get_attribute("class").split()[0] for card in cards]
    assert [tones[at] for at in (0, 2, 4, 8)] == ["warn", "bad", "good", "warn"]
    assert texts(cards[0], ".asked .code") == ['<g id="1">', "</g>"]
    assert "placeholders differ" in texts(cards[8], ".flag")[0]
    target = cards[7].find_element("css selector", ".target")  # it starts with Latin letters
    assert (target.text[:5], target.value_of_css_property("direction")) == ("Wi-Fi", "rtl")

    cards[0].find_element("css selector", ".asked").click()
    ActionChains(browser).send_keys("0", "1", "k", "2").perform()
    second = texts(browser, ".row:nth-child(2) .target")[1]
    browser.refresh()
    units = ElementTree.parse(saved(browser, "download-file")).findall(".//{*}target")
    assert [units[0].text, units[1].text] == [None, second]
    assert units[1].get("state") == "needs-review-translation"
    with saved(browser).open(encoding="utf-8-sig", newline="") as file:
        rows = picked(csv.DictReader(file), ["translation", "rank", "reviewed"])
    assert (len(rows), rows[:2]) == (9, [["", "", "yes"], [second, "2", "yes"]])
    browser.find_element("id", "clean").click()


def test_a_list_of_segments_gets_one_row_each(run, browser, download):
    arguments = EXAMPLES / "new.txt", EXAMPLES / "memory.tmx", "--top", 1, "--floor", 3, "--fuzzy"
    written = run("rank", *arguments)
    assert texts(browser, ".row mark")[:2] == ["machine", "device"]
    rows, names = download("page"), [name for name in written[0] if name != "similarity"]
    assert picked(rows, names) == picked(written, names)
    assert picked(rows, ["translation"]) == picked(written, ["match_de"])


def test_pairs_mark_their_differences_and_hostile_text_stays_text(run, browser, download):
    pairs = [["Pay 5 euros.", "Pay 6 euros."], [HOSTILE, "Rome"], ["", "Rome"], ["Hi.", "Hi."]]
    with Path("pairs.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["first", "second"], *pairs])
    written = run("score", "pairs.csv")
    assert list(written[0]) == ["first", "second", "similarity", "flags"]
    assert [it[0] for it in texts(browser, ".row mark.conflict")[:2]] == ["5", "6"]
    assert HOSTILE in texts(browser, ".text")
    assert not browser.find_elements("css selector", "#rows img, #rows b")
    assert picked(download("page"), ["first", "match"])[1:] == [
        [f"'{HOSTILE}", "no"],
        ["", ""],
        ["Hi.", "yes"],
    ]
    browser.set_window_size(360, 700)
    try:
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    finally:
        browser.set_window_size(1200, 900)
