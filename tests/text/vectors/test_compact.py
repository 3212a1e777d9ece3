import numpy as np
import pytest

from treesim.encoders.matching import unit
from treesim.resources.pipeline import SMALL_FOLDER
from treesim.text.vectors.lookup import cosine, pipeline_ranks, pipeline_vectors

SMALL = pipeline_vectors("small")


def test_words_keep_their_vectors_and_their_order():
    words, large = ["the", "house", "translate", "zebra"], pipeline_vectors()
    assert min(map(cosine, SMALL.embed(words), large.embed(words))) > 0.99
    assert (np.diff(pipeline_ranks("small")[list(map(SMALL.row, words))]) > 0).all()


def test_a_misspelt_word_gets_a_vector_from_its_pieces():
    listed = (SMALL_FOLDER / "words.txt").read_text("utf-8").split()[2000:20_000:10]
    words = [it for it in listed if len(it) > 8 and SMALL.row(it[:5] + it[6:]) is None]
    guesses, right = unit(SMALL.embed([it[:5] + it[6:] for it in words])), unit(SMALL.embed(words))
    cosines = guesses @ right.T
    assert (cosines < np.diag(cosines)[:, None]).mean() > 0.85  # noise would give a half


@pytest.mark.parametrize("words", [("Kowalczykowski", "Nowaczykowski"), ("X48213", "X48214")])
def test_two_unknown_names_are_no_paraphrases(words):
    assert cosine(*SMALL.embed(words)) < 0.6
