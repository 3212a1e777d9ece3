import numpy as np
import pytest
from safetensors.numpy import load_file

from treesim.encoders.matching import unit
from treesim.text.vectors.wordpieces import FOLDER, LONGEST, wordpiece_vectors


def cosine(first, second):
    vectors = unit(wordpiece_vectors().embed([first, second]))
    return vectors[0] @ vectors[1]


def stored(*pieces):
    arrays, names = load_file(FOLDER / "vectors.safetensors"), (FOLDER / "vocab.txt")
    rows = map(names.read_text("utf-8").splitlines().index, pieces)
    return sum(
        arrays["codebook"][arrays["codes"][it]].ravel() * arrays["scales"][it] for it in rows
    )


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("Harbour", ["harbour"]),
        ("Café", ["cafe"]),
        ("playable", ["playable"]),
        ("unplugs", ["un", "##pl", "##ug", "##s"]),
        ("n't", ["n", "'", "t"]),
    ],
)
def test_a_word_is_the_sum_of_its_longest_pieces(word, pieces):
    found = wordpiece_vectors().embed(["the", word, "end"])[1]
    np.testing.assert_allclose(found, stored(*pieces), atol=1e-5)


def test_synonyms_are_nearer_than_things_of_one_kind():
    synonyms = [("buy", "purchase"), ("car", "automobile"), ("begin", "start")]
    siblings = [("ants", "cockroaches"), ("ibuprofen", "aspirin"), ("violin", "trumpet")]
    assert min(cosine(*it) for it in synonyms) > max(cosine(*it) for it in siblings)


@pytest.mark.parametrize("words", [("🙂", "🚒"), ("สวัสดี", "ᏣᎳᎩ"), ("a" * 200, "b" * 200)])
def test_words_without_pieces_match_only_themselves(words):
    assert abs(cosine(*words)) < 0.3
    assert cosine(words[0], words[0]) == pytest.approx(1)


def test_a_hash_does_not_outweigh_its_sentence():
    (vector,) = wordpiece_vectors().embed(["9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822c"])
    assert np.linalg.norm(vector) == pytest.approx(LONGEST)
