import numpy as np
import pytest
import spacy

from treesim.resources.pipeline import pipeline_folder
from treesim.text.lexicons.ppdb import load_ppdb
from treesim.text.lexicons.words import is_content
from treesim.text.vectors.lookup import pipeline_vectors


def test_vectors_are_spacys_own_for_any_word_of_its_vocabulary():
    words = ["cat", "Paris", "xylophone", "ROOT", "n't"]
    vocabulary = spacy.vocab.Vocab().from_disk(pipeline_folder() / "vocab", exclude=["strings"])
    expected = [vocabulary.get_vector(word) for word in words]
    np.testing.assert_array_equal(pipeline_vectors().embed(words), expected)


def test_an_unknown_word_gets_its_own_small_steady_vector():
    first, other, again = pipeline_vectors().embed(["zzqxv", "vxqzz", "zzqxv"])
    np.testing.assert_array_equal(first, again)
    assert 0 < np.abs(first).max() <= 0.05
    assert not np.allclose(first, other)
    assert pipeline_vectors().row("zzqxv") is None


def test_numbers_and_negations_are_content():
    assert all(map(is_content, ["not", "no", "three", "7", "%"]))
    assert not any(map(is_content, ["The", "be", "...", "“", "'s", "``"]))


@pytest.mark.real_data
def test_ppdb_is_symmetric_and_free_of_carriage_returns():
    ppdb = load_ppdb()
    assert "automobile" in ppdb["car"]
    assert "car" in ppdb["automobile"]
    assert not any("\r" in word for word in ppdb)
