"""The shortcuts for plain text give what the full steps do."""

import random
import re

import pytest

from treesim.data.pairs import Pair
from treesim.text import reading, sentences
from treesim.text.plain import is_plain, letter_runs
from treesim.text.rewriting import pair as rewriting
from treesim.text.rewriting import typos
from treesim.text.values import literals, numerals, reader

WORDS = """the The a I man Man dog DOG runs cannot Cannot can not can't dont Im youve Yeah nope
    DIDN'T recieve receive hexane hexene one two twenty-first fifteenth day 3 3.5 1,500 $5 km 5/3
    pm May e.g. Mr. (so) "it" 's getName f(x) a.b -v - : :) . ? ! and It Then""".split()  # noqa: SIM905
ODD = ["", " ", "\n", "\t", "é", "İ", "’", "&", "&amp;", "*", "_", "`", "<b>", "#", "%s", "{0}"]
ODD += ['{"a": 1}', "[a](b.c)", "+", "=", "." * 12, "-" * 12, "👍", "。", "\xa0", ".", ",", "'"]


def made_up_pairs(count):
    chance = random.Random(0)

    def text(words):
        joined = " ".join(words)
        at = chance.randint(0, len(joined))
        joined = joined[:at] + chance.choice(ODD) * (chance.random() < 0.3) + joined[at:]
        return chance.choices([joined, joined.upper(), joined.lower()], [8, 1, 1])[0]

    for _ in range(count):
        words = chance.choices(WORDS, k=chance.randint(1, 8))
        others = [it if chance.random() < 0.8 else chance.choice(WORDS) for it in words]
        yield Pair(text(words), text(others))


def everything_read(pairs):
    reader._read_values.cache_clear()
    read = [reading.read_pair(pair, True, True, "small") for pair in pairs]
    return [(it, it.texts, sentences.sentence_spans(it.texts[0].text)) for it in read]


def test_no_shortcut_changes_what_is_read(monkeypatch):
    pairs = list(made_up_pairs(600))
    assert 150 < sum(is_plain(it.first) and is_plain(it.second) for it in pairs) < 450
    quick = everything_read(pairs)
    every_word = frozenset({"dont", "nope", "one"})
    monkeypatch.setattr(reading, "is_plain", lambda _: False)
    for module in rewriting, typos:
        monkeypatch.setattr(module, "letter_runs", lambda _: every_word)
    monkeypatch.setattr(rewriting, "may_hold_emoji", lambda _: True)
    monkeypatch.setattr(sentences, "_MAY_END", re.compile(""))
    assert everything_read(pairs) == quick


def test_each_quick_test_agrees_with_a_plain_pattern():
    code = re.compile(r"[`_/\\@#+]|[\w)]\.\w|\w\(|[- ]-[A-Za-z]|[a-z][A-Z]")
    for text in (pair.first for pair in made_up_pairs(600)):
        assert letter_runs(text) == set(re.findall("[a-z]+", text.lower()))
        assert bool(literals.MAY_HOLD_CODE.search(text)) == bool(code.search(text))
        assert numerals.may_be_spelt(text) or not numerals._ENGLISH.search(text.lower())


@pytest.mark.parametrize("text", ["", " a", "a ", "a  b", "- a", "A B", "I DON'T go", "a_b", "é"])
def test_what_needs_cleaning_is_not_plain(text):
    assert not is_plain(text)
