"""The page as Chromium lays it out."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, pairwise

import pytest

from treesim.data.pairs import Scale
from treesim.differences.difference import Difference
from treesim.reports.compare.tree_drawing import BAND, BAND_GAP
from treesim.treelstm.aligned.phrases import PhraseMatch, with_shares

MEASURE = """
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const box = (element) => {
    const {left, right, top, bottom} = element.getBoundingClientRect();
    const clipped = [...element.children].some(child => child.scrollWidth > child.clientWidth);
    return {left, right, top, bottom, clipped, text: element.firstChild?.textContent};
};
const ends = (path) => {
    const origin = path.ownerSVGElement.getBoundingClientRect();
    const points = [0, path.getTotalLength()].map(at => path.getPointAtLength(at));
    return points.map(point => [origin.left + point.x, origin.top + point.y]);
};
return {
    rows: all(".row").map(row => all(".word", row).map(box)),
    arcs: all(".tree").map(tree => all(".arc", tree).map(ends)),
    links: all(".link").map(ends),
    window: all("#trees").map(box)[0],
    bars: all(".bar").map(box),
    gauge: all(".track, .band, .needle, .cutoff").map(box),
    texts: all(".text").map(text => text.textContent),
    words: document.body.innerText,
    spills: document.documentElement.scrollWidth > document.documentElement.clientWidth,
};
"""


@pytest.fixture(scope="module")
def show(browser, tmp_path_factory):
    """Open a comparison's page, check what must hold of any page, and return its measures."""
    folder, numbers = tmp_path_factory.mktemp("pages"), count()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def open_page(comparison):
            name = f"{next(numbers)}.html"
            (folder / name).write_text(comparison.to_html(), encoding="utf-8")
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            browser.get_log("browser")
            browser.get(url)
            page = browser.execute_script(MEASURE)
            assert requests_from(browser, url) == [url]
            assert browser.get_log("browser") == []  # where a blocked script or load would show
            assert not page["spills"]
            check_drawing(page, comparison.explanation)
            return page

        yield open_page
        server.shutdown()


def requests_from(browser, url):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    urls = [each["request"]["url"] for each in sent if each["documentURL"] == url]
    return [each for each in urls if not each.startswith("data:")]


def touches(point, word, edge, gap=0):
    return word["left"] < point[0] < word["right"] and abs(point[1] - word[edge] - gap) < 2


def check_drawing(page, why):
    if not any(why.tokens):
        assert page["rows"] == []
        return
    for row, heads, arcs, edge in zip(
        page["rows"], why.heads, page["arcs"], ("top", "bottom"), strict=True
    ):
        ordered = sorted(row, key=lambda word: word["left"])
        assert all(one["right"] < other["left"] for one, other in pairwise(ordered))
        pairs = [(head, token) for token, head in enumerate(heads) if head >= 0]
        for (head, token), (start, end) in zip(pairs, arcs, strict=True):
            assert touches(start, row[head], edge)
            assert touches(end, row[token], edge)
    upper, lower = page["rows"]
    assert (len(upper), len(lower)) == tuple(map(len, why.tokens))
    conflicts = {(it.first[0], it.second[0]) for it in why.differences if it.first and it.second}
    gap = BAND + BAND_GAP if why.phrases else 0
    for (i, j), (start, end) in zip(sorted(why.alignment | conflicts), page["links"], strict=True):
        assert touches(start, upper[i], "bottom", gap)
        assert touches(end, lower[j], "top", -gap)


def left_to_right(row):
    return [word["text"] for word in sorted(row, key=lambda word: word["left"])]


def middle(box):
    return (box["left"] + box["right"]) / 2


def test_trees_links_gauge_and_contributions(show, comparison_of):
    comparison = comparison_of(
        "Mammals ate three WMD",
        "Two WMD were eaten by mammals",
        alignment={(0, 5), (1, 3), (3, 1)},
        heads=((1, -1, 3, 1), (1, 3, 3, -1, 3, 4)),
        relations=(
            ("nsubj", "ROOT", "nummod", "dobj"),
            ("nummod", "nsubjpass", "auxpass", "ROOT", "agent", "pobj"),
        ),
        differences=[Difference("number", "three against two", (2,), (0,))],
    )
    page = show(comparison)
    assert left_to_right(page["rows"][0]) == ["Mammals", "ate", "three", "WMD"]
    assert not any(word["clipped"] for row in page["rows"] for word in row)
    assert "three against two" in page["words"]

    track, band, needle = page["gauge"]
    point = (track["right"] - track["left"]) / 5
    places = [(x - track["left"]) / point for x in (band["left"], middle(needle), band["right"])]
    assert places == pytest.approx([1, 2, 3.5], abs=0.02)

    zero = page["bars"][0]["left"]
    point = (page["bars"][0]["right"] - zero) / 3
    spans = [(bar[end] - zero) / point for bar in page["bars"] for end in ("left", "right")]
    assert spans == pytest.approx([0, 3, 1.25, 3, 1.25, 1.75, 1.75, 2, 0, 2], abs=0.04)


def test_another_scale_shows_its_cutoff_and_no_words_of_the_usual_one(show, comparison_of):
    page = show(comparison_of("a", "b", Scale(0, 1), 0.75, score=0.5, interval=(0.0, 1.0)))
    track, _, cutoff, _ = page["gauge"]
    assert cutoff["left"] == pytest.approx(0.25 * track["left"] + 0.75 * track["right"], abs=1)
    assert "unrelated" not in page["words"]


def test_right_to_left_rows_start_on_the_right_and_keep_latin_names(show, browser, comparison_of):
    hebrew, arabic = "הוא גר New York 5 עכשיו .", "يعيش في نيويورك"
    page = show(comparison_of(hebrew, arabic, alignment={(1, 0), (2, 2)}))
    assert left_to_right(page["rows"][0]) == [".", "עכשיו", "New", "York", "5", "גר", "הוא"]
    assert left_to_right(page["rows"][1]) == arabic.split()[::-1]
    assert not any(word["clipped"] for row in page["rows"] for word in row)
    assert "does not parse" in page["words"]
    text = browser.find_element("css selector", ".text")
    assert text.value_of_css_property("direction") == "rtl"


def test_each_row_keeps_its_own_direction(show, comparison_of):
    chinese, arabic = "他 住在 纽约市中心 שלום עולם 。", "يعيش في نيويورك"
    page = show(comparison_of(chinese * 2, arabic, alignment={(1, 0), (2, 2)}))
    assert left_to_right(page["rows"][0])[:5] == ["他", "住在", "纽约市中心", "עולם", "שלום"]
    assert left_to_right(page["rows"][1]) == arabic.split()[::-1]
    assert not any(word["clipped"] for row in page["rows"] for word in row)


@pytest.mark.parametrize(("word", "size"), [("word", 5000), ("מילה", 200)])
def test_a_long_text_scrolls_from_its_first_word_to_its_last(
    show, browser, comparison_of, word, size
):
    shorter = size * 3 // 5
    comparison = comparison_of(
        f"{word} " * size,
        f"{word} " * shorter,
        alignment={(token + size - shorter, token) for token in range(0, shorter, 7)},
        heads=((-1, *[0] * (size - 1)), tuple(range(-1, shorter - 1))),  # a star and a chain
        relations=(("dep",) * size, ("dep",) * shorter),
    )
    page = show(comparison)
    window, (upper, lower) = page["window"], page["rows"]
    assert window["left"] <= upper[0]["left"] < upper[0]["right"] <= window["right"]
    assert window["bottom"] - window["top"] < 700
    for i, j in comparison.explanation.alignment:
        assert middle(upper[i]) == pytest.approx(middle(lower[j]), abs=1)
    last = browser.execute_script(
        "const word = document.querySelector('.word:last-child');"
        "word.scrollIntoView(); return word.getBoundingClientRect().left"
    )
    assert window["left"] - 1 <= last < window["right"]


def test_far_links_leave_the_near_ones_in_view(show, browser, comparison_of):
    show(comparison_of("word " * 60, "word " * 60, alignment={(0, 59), (1, 1), (2, 2), (59, 0)}))
    script = "return [...document.querySelectorAll('.link')].map(link => link.getTotalLength())"
    assert max(browser.execute_script(script)) < 100


def test_markup_stays_text_wherever_it_is_shown(show, browser, comparison_of):
    markup = "\"'><script>window.ran=1</script><img/src=/x.png/onerror=window.ran=1>{{7*7}}"
    comparison = comparison_of(
        f"{markup} &amp;",
        "abc\u202edef\x00 " + "x" * 500,
        model=markup,
        flags=[markup],
        differences=[Difference("only_first", markup, (0,), ())],
        contributions={markup: -1.0},
    )
    page = show(comparison)
    assert page["texts"] == [f"{markup} &amp;", r"abc\u202edef\x00 " + "x" * 500]
    assert page["words"].count(markup) == 6  # model, flag, text, box, reason, contribution
    assert browser.execute_script("return window.ran") is None
    assert browser.find_elements("css selector", "script, img") == []


@pytest.mark.parametrize(
    ("texts", "fields", "said"),
    [
        (("", " "), {}, "both texts are empty"),
        (("", "word"), {"heads": ((), (-1,)), "relations": ((), ("ROOT",))}, "(empty)"),
        (("some text", "more"), {"tokens": ((), ())}, "does not report on single words"),
    ],
)
def test_a_page_says_why_it_has_little_to_draw(show, comparison_of, texts, fields, said):
    assert said in show(comparison_of(*texts, **fields))["words"]


@pytest.fixture
def resize(browser):
    def to(width):
        screen = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    yield to
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_page_fits_a_phone(show, resize, comparison_of):
    resize(360)
    page = show(comparison_of("many words " * 10, "few words", alignment={(1, 1)}))
    assert page["window"]["right"] <= 360


READ = r"""
const all = (selector) => [...document.querySelectorAll(selector)];
const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\w+/g)) {
    const range = new Range();
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1) broken.push(word[0]);
}
const scrolls = (it) => getComputedStyle(it).overflowY == "auto"
    && (it.scrollHeight > it.clientHeight || it.scrollWidth > it.clientWidth);
const percents = (selector) => all(selector).map(it => parseInt(it.textContent) || 0);
return {
    broken,
    scrolling: all("main *").filter(scrolls).map(it => it.id),
    conflicts: all(".kind.conflict").length,
    table: percents("td.share"),
    bars: percents(".phrase"),
};
"""


@pytest.mark.parametrize("width", [390, 700, 1280])
def test_a_long_pairs_page_adds_up_and_hides_nothing(show, browser, resize, comparison_of, width):
    text = "the telecommunications representatives " * 50
    phrases = [PhraseMatch((n, n + 1), (n, n + 1), 0.5, 1 / (n + 1)) for n in range(0, 150, 2)]
    conflicts = [Difference("number", text[:80], (n,), (n,)) for n in range(140, 148)]
    resize(width)
    show(comparison_of(text, text, phrases=with_shares(phrases), differences=conflicts))
    page = browser.execute_script(READ)
    assert (page["broken"], page["scrolling"], page["conflicts"]) == ([], ["trees"], 8)
    *rows, total = page["table"]
    assert sum(rows) == sum(page["bars"]) == total == 100
