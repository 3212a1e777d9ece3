import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.text.parsing.parser import Parser

SMALL = Parser(pipeline="small")
TEXTS = [text for pair in load_benchmark("sample").test for text in (pair.first, pair.second)]


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Lee can't pay $1,200.50 (or 15%) by 5 p.m.!",
        '"Well-known" e-mail: ann@example.org, https://example.org/a-b?c=1.',
        "It's 10km... isn't it?? :) U.S.-based and/or 3-4 cats' toys",
        "cannot gonna etc. vs. a--b x/y 1990s 'tis",
    ],
)
def test_tokens_are_spacys(text):
    (small,), (large,) = SMALL.parse([text]), Parser().parse([text])
    assert (small.words, small.spaces) == (large.words, large.spaces)


def test_it_mostly_agrees_with_the_large_parser():
    pairs = list(zip(SMALL.parse(TEXTS), Parser().parse(TEXTS), strict=True))
    for name, least in ("tags", 0.94), ("lemmas", 0.96), ("heads", 0.88), ("relations", 0.88):
        alike = [np.equal(getattr(a, name), getattr(b, name)) for a, b in pairs]
        assert np.concatenate(alike).mean() > least, name


def test_a_question_in_lower_case():
    (sentence,) = SMALL.parse(["why did the children stop buying berries"])
    assert sentence.lemmas == ("why", "do", "the", "child", "stop", "buy", "berry")
    assert sentence.heads == (4, 4, 3, 4, -1, 4, 5)
    assert sentence.relations[3::3] == ("nsubj", "dobj")


def test_a_sentence_is_parsed_alike_in_any_batch():
    assert SMALL.parse(TEXTS)[:60] == [SMALL.parse([text])[0] for text in TEXTS[:60]]


@given(st.lists(st.sampled_from([*" ".join(TEXTS[:20]).split(), "?", "猫", "(", "-" * 300, ""])))
def test_any_text_becomes_one_tree_of_all_its_characters(words):
    (sentence,) = SMALL.parse([" ".join(words)])
    assert sentence.text == " ".join(filter(None, words))
    assert sentence.heads.count(-1) == bool(len(sentence))
    tokens = list(range(len(sentence)))
    for _ in sentence.words:
        tokens = [sentence.heads[token] for token in tokens if sentence.heads[token] >= 0]
    assert not tokens


def test_entities_come_from_the_large_pipeline_and_leave_the_parse_alone():
    text = "Angela Merkel flew to Paris."
    (named,), (plain,) = Parser(True, pipeline="small").parse([text]), SMALL.parse([text])
    assert named.entities == ("B-PERSON", "I-PERSON", "", "", "B-GPE", "")
    assert (named.heads, named.tags) == (plain.heads, plain.tags)
