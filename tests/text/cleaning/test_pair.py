import pytest
from hypothesis import given
from hypothesis import strategies as st

from treesim.text.cleaning.pair import clean, clean_pair
from treesim.text.sentences import squeeze


def cleaned(first, second):
    return tuple(squeeze(each).text for each in clean_pair(first, second))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("The waﬄe is ﬂat.", "The waffle is flat."),
        ("A co\xadoperative tea\u200bpot\ufeff", "A cooperative teapot"),
        ("Ｒｏｏｍ　１２！", "Room 12!"),
        ("𝐁𝐨𝐥𝐝 words", "Bold words"),
        ("It isn´t Joe’s, it`s Ann′s.", "It isn't Joe's, it's Ann's."),
        ("It fell to −4, then to –9.", "It fell to -4, then to -9."),
        ("cafe\u0301", "café"),
        ("الغرفة ١٢", "الغرفة 12"),
        ("The pass-\nword was\nwrong.", "The password was wrong."),
        ("WHERE IS MY PARCEL? I NEED IT.", "Where is my parcel? I need it."),
        ("SET THE PUMP TO 5 MW FOR OPS-12", "Set the pump to 5 MW for OPS-12"),
        ("We DIDN'T pay.", "We didn't pay."),
        ("## Press **Start**, *then* _wait_", "Press Start, then wait"),
        ("***Very*** **much _so_**", "Very much so"),
        ("See [the guide](https://example.org/a).", "See the guide."),
        ("- eggs\n- milk", "eggs\nmilk"),
        ('<p class="x">Fish &amp; <i>chips</i>&nbsp;today</p>', "Fish & chips today"),
        ("Line<br>Break", "Line\nBreak"),
        ("10<sup>2</sup>", "10^2"),
        ("Run `make` now", "Run make now"),
        ("E&xit", "Exit"),
        ("Save &As...", "Save As..."),
        ("_Open a file", "Open a file"),
        ("文件(&F)", "文件"),
        ("Move %1$s to %2$s", "Move X to Y"),
        ("Hi {{ user.name }}, you owe ${sum}", "Hi X, you owe Y"),
    ],
)
def test_cleaning(typed, plain):
    assert cleaned(typed, "")[0] == plain


@pytest.mark.parametrize(
    "text",
    [
        "10² is not 102, nor H₂O, nor 1½.",
        "AT&T spends on R&D.",
        "Q&A",
        "Call __init__ with user_name set.",
        "user_name",
        "2 * 3 * 4 and a*b*c",
        "If x<y and y>z, stop.",
        "Use the <b> tag, or a List<String>.",
        "It is ~~not~~ <del>un</del>safe.",
        "A 20% discount, or 50%off at example.org/a%20file",
        "The set {1, 2} and \\frac{a}{b}",
        "- 5 is less than 0",
        "> 5 items",
        "# of items",
        "NASA",
        "a[i](x)",
    ],
)
def test_cleaning_changes_no_meaning(text):
    assert clean(text) == text


def test_code_is_left_alone_where_both_texts_have_some():
    assert cleaned("Use `**kw` or `%s`", "Use `*kw*`") == ("Use `**kw` or `%s`", "Use `*kw*`")


def test_links_keep_their_targets_only_if_those_differ():
    assert cleaned("[Pay](a.org/1)", "[Pay](a.org/2)") == ("Pay (a.org/1)", "Pay (a.org/2)")
    assert cleaned("[Pay](a.org/1)", '<a href="a.org/1">Pay</a>') == ("Pay", "Pay")


def test_placeholders_that_are_exchanged_stay_so():
    assert cleaned("Copy {0} to {1}", "Copy {1} to {0}") == ("Copy X to Y", "Copy Y to X")
    assert cleaned("Copy {to} to {at}", "Copy %s to %s") == ("Copy X to Y", "Copy X to Y")


def test_capitals_take_the_case_of_the_other_text():
    assert cleaned("DOES THE BBC PAY ANN?", "The BBC pays Ann.")[0] == "Does the BBC pay Ann?"


@given(
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from("\xad\u200b\u200d\u2060\ufeff\u202a")))
)
def test_invisible_characters_change_nothing(insertions):
    text = plain = "We **can't** ship 1,500 units to <b>Oslo</b>."
    for at, character in insertions:
        text = text[:at] + character + text[at:]
    assert clean(text) == clean(plain)
