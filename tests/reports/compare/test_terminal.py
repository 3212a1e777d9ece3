import io
import re
import sys

import numpy as np
import pytest

from treesim.differences.difference import Difference
from treesim.reports.compare.terminal import print_comparison
from treesim.treelstm.aligned.phrases import PhraseMatch, with_shares


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def shop(comparison_of):
    return comparison_of(
        "The café  isn't open, sadly.",
        "The café is open.",
        tokens=(
            ("The", "café", "is", "n't", "open", ",", "sadly", "."),
            ("The", "café", "is", "open", "."),
        ),
        alignment={(0, 0), (1, 1), (2, 2), (4, 3)},
        differences=[
            Difference("negation", "only one is negated", (3, 4), (3,)),
            Difference("only_first", "one word more", (6,), ()),
        ],
        flags=["A doubt."],
    )


def test_without_colour_brackets_mark_the_words(shop, capsys):
    print_comparison(shop)
    assert capsys.readouterr().out.splitlines() == [
        "2.00 on a scale of 0 to 5. They share some details.",
        "A person would give 1.00 to 3.50, nine times in ten.",
        "",
        "First   The café  is[n't open], {sadly}.",
        "Second  The café is [open].",
        "Key     [conflicts]  {unmatched}",
        "",
        "Trust this score less",
        "  A doubt.",
        "",
        "What differs",
        "  negation  only one is negated",
        "  extra     one word more",
        "",
        "How the model 'mine' got there",
        "  A typical pair                  3.00",
        "  Whether one implies the other  -1.75  ████████████████",
        "  Words that match               +0.50  █████",
        "  Adjustment to the scale        +0.25  ██",
        "  Score                           2.00",
    ]


def test_a_terminal_gets_colour_unless_it_declines(shop, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    print_comparison(shop)
    assert "\x1b[32mThe café  is\x1b[0m\x1b[1;4;31mn't open\x1b[0m" in capsys.readouterr().out
    monkeypatch.setenv("NO_COLOR", "1")
    print_comparison(shop)
    shown = capsys.readouterr().out
    assert "is[n't open]" in shown
    assert not re.search(r"\x1b\[[\d;]*3\dm", shown)


def test_text_is_inert_wherever_it_is_printed(comparison_of, capsys):
    text = "\x1b[2J\x9b\u202e[/red]:smile:\r"
    reasons = {"flags": [text], "differences": [Difference("entity", text, (0,), ())]}
    print_comparison(comparison_of(text + "x", "", model=text, contributions={text: 1}, **reasons))
    assert capsys.readouterr().out.count(r"\x1b[2J\x9b\u202e[/red]:smile:") == 5


def test_a_long_word_is_folded_and_not_cut(comparison_of, capsys):
    print_comparison(comparison_of("ж" * 900, "b"))
    assert capsys.readouterr().out.count("ж") == 900


def test_an_ascii_terminal_gets_escapes_in_place_of_an_error(shop, monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr(sys, "stdout", output)
    print_comparison(shop)
    assert rb"caf\xe9" in output.buffer.getvalue()
    assert b"+0.50  #####" in output.buffer.getvalue()


def test_five_reasons_are_shown_and_the_rest_counted(comparison_of, capsys):
    differences = [Difference("replacement", f"reason {n}", (), ()) for n in range(7)]
    print_comparison(comparison_of("a", "b", differences=differences))
    printed = capsys.readouterr().out
    assert re.findall(r"reason (\d)", printed) == list("01234")
    assert "And 2 more" in printed


def test_a_conflict_is_shown_whatever_its_rank(comparison_of, capsys):
    kinds = ["replacement"] * 7 + ["number"]
    differences = [Difference(kind, f"reason {n}", (), ()) for n, kind in enumerate(kinds)]
    print_comparison(comparison_of("a", "b", differences=differences))
    printed = capsys.readouterr().out
    assert re.findall(r"reason (\d)", printed) == list("012347")
    assert "And 2 more" in printed


@pytest.mark.parametrize("size", [1, 3, 7, 12, 13, 150])
def test_the_printed_shares_add_up(comparison_of, capsys, size):
    costs = [1, *np.random.default_rng(size).uniform(-0.2, 1, size - 1)]
    phrases = with_shares([PhraseMatch((n,), (), 0, cost) for n, cost in enumerate(costs)])
    print_comparison(comparison_of("a " * size, "b", phrases=phrases))
    *rows, total = map(int, re.findall(r"(\d+)%", capsys.readouterr().out))
    assert sum(rows) == total == 100
    assert rows[0] == pytest.approx(100 * phrases[0].share, abs=1)


@pytest.mark.parametrize(
    ("kind", "label"), [("number", "A decisive conflict"), ("replacement", "No decisive conflict")]
)
def test_the_conflict_signal_says_whether_there_is_one(comparison_of, capsys, kind, label):
    differences = [Difference(kind, "they differ", (), ())]
    print_comparison(
        comparison_of("one", "two", differences=differences, contributions={"conflicts": 0.25})
    )
    assert re.search(rf"{label} +\+0\.25", capsys.readouterr().out)
