"""Reasons as they are quoted from the typed texts."""

import pytest

import treesim
from treesim.data.pairs import Pair
from treesim.differences.aligned_pair import AlignedPair
from treesim.differences.unparsed import flat_alignment
from treesim.features.family import Findings
from treesim.scoring.placing import place
from treesim.text.reading import read_pair, with_texts


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("I'll call you.", "You'll call me.", '"I" and "you"'),
        ("See Section 4.2(a).", "Bananas ripen.", '4.2(a)"'),
        ("Mix 200 g flour and 100 g butter.", "Mix 100 g flour and 200 g butter.", 'for "flour"'),
        ("It rose by 5 percent.", "It rose by 5 percentage points.", "different units"),
        ("Copy %1$s to %2$s", "Copy %2$s to %1$s", 'directions: "%1$s to %2$s"'),
    ],
)
def test_a_reason_quotes_the_words_that_matter(first, second, expected):
    found = treesim.load("fast").explain(first, second).differences
    assert expected in "; ".join(each.description for each in found)


def test_a_phrase_in_another_sentence_has_moved():
    pair = read_pair(Pair("Stir gently. Bake.", "Stir. Bake gently."), False, True)
    parts = []
    for side, spans in enumerate([((0, 12), (0, 5)), ((13, 18), (6, 18))]):
        texts = tuple(text.only([span]) for text, span in zip(pair.texts, spans, strict=True))
        part = with_texts(pair, texts, False)
        flat = flat_alignment(part.first, part.second)
        aligned = AlignedPair(flat)
        aligned.extra(next(it for it in (aligned.left, aligned.right) if it.index == side), [1])
        tokens = flat.first.words, flat.second.words
        parts.append((part, Findings(tokens=tokens, differences=aligned.found)))
    (moved,) = place(pair, parts).differences
    assert (moved.description, moved.first, moved.second) == ('"gently" has moved', (1,), (3,))
