import hashlib

import numpy as np
import pytest

from treesim.data.overlap import pair_hashes, pair_key, remove_overlap, sentence_key
from treesim.data.pairs import Pair


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Don’t go!", "do n't go"),
        ("¿Qué pasó?", "que\u0301 paso\u0301"),
        ("STRASSE", "Straße"),
        ("مرحبا، كيف؟", "مرحبا كيف"),
    ],
)
def test_case_and_punctuation_are_ignored(one, other):
    assert sentence_key(one) == sentence_key(other)


@pytest.mark.parametrize(
    ("one", "other"), [("قطة", "كلب"), ("猫", "犬"), ("कम", "काम"), ("2 m", "3 m"), ("👍", "👎")]
)
def test_different_sentences_differ_in_any_script(one, other):
    assert sentence_key(one) != sentence_key(other)


def test_order_is_ignored_but_the_boundary_is_not():
    assert pair_key(Pair("a b", "c")) == pair_key(Pair("C.", "A b")) != pair_key(Pair("a", "b c"))


def test_hashes_stay_what_saved_models_hold():
    expected = int.from_bytes(hashlib.sha256(b"acat\tthedog").digest()[:8], "little", signed=True)
    hashes = pair_hashes([Pair("The dog.", "A cat!"), Pair("a cat", "the dog")])
    assert hashes.tolist() == [expected, expected]
    assert hashes.dtype == pair_hashes([]).dtype == np.int64


def test_removal_takes_every_copy_and_keeps_the_order():
    train = [Pair("c", "d"), Pair("a", "b"), Pair("B", "A."), Pair("a", "c")]
    assert remove_overlap(train, [Pair("a", "b")]) == [train[0], train[3]]
