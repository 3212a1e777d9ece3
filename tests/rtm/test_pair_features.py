import math

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from treesim.rtm import overlap, surface
from treesim.rtm.tokens import tokenise

SOURCE, TARGET = ["the", "cat", "sat"], ["the", "cat", "lay", "down"]


def test_numbers_become_one_label():
    assert tokenise("Up 3.5% to 1,200 in B2") == ["up", "<num>", "to", "<num>", "in", "b2"]


def test_coverage_by_hand():
    features = overlap.coverage(SOURCE, TARGET, lambda word: 0.0 if word == "the" else 1.0)
    assert len(features) == 54
    assert features["1_precision"] == 2 / 4
    assert features["1_recall"] == 2 / 3
    assert features["1_f1"] == pytest.approx(4 / 7)
    assert features["1_idf_recall"] == 1 / 2
    assert features["12_matches"] == 3


def test_vector_similarity_by_hand():
    features = overlap.vector_similarity(SOURCE, TARGET)
    assert features["1_jaccard"] == 2 / 5
    assert features["1_cosine"] == pytest.approx(2 / math.sqrt(12))
    assert features["1_distance"] == pytest.approx(math.sqrt(3))


@pytest.mark.parametrize("n", range(2, 7))
def test_character_cosines_match_scikit_learn(n):
    texts = ["The banana was bananas.", "A bandana, then a banana"]
    counts = CountVectorizer(analyzer="char", ngram_range=(n, n)).fit_transform(texts)
    expected = cosine_similarity(counts)[0, 1]
    assert surface.character_ngrams(*texts)[f"cosine_{n}"] == pytest.approx(expected)


def test_lix_by_hand():
    assert surface.lix("Elephants eat a lot. We do not.") == pytest.approx(7 / 2 + 100 / 7)


def test_punctuation_by_hand():
    features = surface.punctuation("Well, yes, no.", "Yes, why?")
    assert len(features) == 31
    assert (features["source_comma"], features["target_total"]) == (2, 2)
    assert features["cosine"] == pytest.approx(2 / math.sqrt(10))
