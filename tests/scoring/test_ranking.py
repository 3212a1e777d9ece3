"""Reasons from a model's matches of words, which these tests set by hand."""

import pytest

from treesim.data.pairs import Pair
from treesim.differences.difference import Difference
from treesim.differences.mismatches import Matched, find_mismatches
from treesim.features.family import Findings
from treesim.scoring.reasons import reasons_for
from treesim.text.parsing.parser import Parser
from treesim.text.reading import read_pair

TEXTS = "The maid put the kettle on the shelf.", "The maid placed the atlas on the shelf."
NAMES = Difference("entity", "different names", (4,), (4,), 3.0)


def reasons(mismatch, share, texts=TEXTS, partners=None, **more):
    """`mismatch` is by word. Each word's partner is at its own position, unless given."""
    sentences = Parser(pipeline="small").parse(list(texts))
    sides = [
        Matched(each, own or range(len(each)), [mismatch.get(word, 0.1) for word in each.words])
        for each, own in zip(sentences, partners or (None, None), strict=True)
    ]
    found = Findings(
        tokens=tuple(each.words for each in sentences),
        compared=True,
        mismatch=tuple(tuple(each.mismatch) for each in sides),
        mismatches=find_mismatches(*sides),
        **more,
    )
    pair = read_pair(Pair(*texts), False, True, "small")
    given = reasons_for(pair, found, share)
    back = reasons_for(pair.mirrored(), found.mirrored(), share)
    assert {each.mirrored().places == it.places for each, it in zip(back, given, strict=True)} <= {
        True
    }
    return [each.description for each in sorted(given, key=lambda it: -it.effect)]


@pytest.mark.parametrize(
    ("mismatch", "share", "expected"),
    [
        ({"kettle": 0.8, "put": 0.3}, 0.5, ['different words: "kettle" against "atlas"']),
        ({"kettle": 0.3, "put": 0.8}, 0.5, ['different words: "put" against "placed"']),
        ({"kettle": 0.3, "put": 0.2}, 0.5, ['differently worded: "kettle" against "atlas"']),
        ({"kettle": 0.8, "put": 0.3}, 0.85, ['differently worded: "kettle" against "atlas"']),
        ({"kettle": 0.3, "put": 0.3}, 0.85, []),
    ],
)
def test_no_more_is_claimed_than_the_matches_and_the_score_show(mismatch, share, expected):
    assert reasons(mismatch, share) == expected


def test_an_added_word_has_no_rival():
    texts = "We sold the boat.", "We sold the stolen boat."
    partners = [0, 1, 2, 4, 5], [0, 1, 2, 3, 3, 4]
    assert reasons({"stolen": 0.9}, 0.9, texts, partners) == [
        '"stolen" is only in the second sentence'
    ]


def test_an_earned_conflict_comes_first_and_a_vetoed_one_is_only_other_words():
    mismatch = {"kettle": 0.6, "put": 0.8}
    verbs, things = (
        f"different words: {it}" for it in ('"put" against "placed"', '"kettle" against "atlas"')
    )
    assert reasons(mismatch, 0.5, differences=[NAMES]) == ["different names", verbs]
    assert reasons(mismatch, 0.5, differences=[NAMES], vetoed=[NAMES]) == [verbs, things]


@pytest.mark.parametrize(("kind", "count"), [("number", 1), ("entity", 0)])
def test_a_vetoed_figure_is_still_told_under_a_high_score(kind, count):
    texts = "They met about nine times.", "They met about seven times."
    vetoed = [Difference(kind, "", (3,), (3,), 3.0)]
    assert len(reasons({"nine": 0.3, "seven": 0.3}, 0.9, texts, vetoed=vetoed)) == count


def test_added_phrases_in_a_row_are_one_reason():
    texts = "We left.", "We left the dog in the yard."
    partners = [0, 1, 7], [0, 1, 1, 1, 1, 1, 1, 2]
    assert reasons({"dog": 0.9, "yard": 0.9}, 0.7, texts, partners) == [
        '"the dog in the yard" is only in the second sentence'
    ]


def test_a_low_score_for_the_same_words_is_put_down_to_their_order():
    texts, partners = ("She is coming.", "Is she coming?"), ([1, 0, 2, 3], [1, 0, 2, 3])
    assert reasons({}, 0.6, texts, partners) == ["the same words are in another order"]


def test_texts_that_are_far_apart_and_share_no_word_get_the_rules_reason():
    texts = "Because it is cold.", "Water expands when freezing."
    whole = Difference("replacement", "different words", (3,), (0, 1, 2, 3), 1.0)
    mismatch = dict.fromkeys(" ".join(texts).replace(".", "").split(), 0.8)
    assert reasons(mismatch, 0.35, texts, differences=[whole]) == ["different words"]
    assert reasons(mismatch, 0.7, texts, differences=[whole]) != ["different words"]
