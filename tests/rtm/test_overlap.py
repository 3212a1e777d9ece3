import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sacrebleu import BLEU
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from treesim.rtm import overlap, surface
from treesim.rtm.retrieval import Index, most_central


@pytest.fixture
def sides(corpus):
    """Word 0 weighs nothing, like "the", and the others 1."""

    def make(first, second):
        bags = overlap.Bags(
            {"a": corpus(first), "b": corpus(second)}, lambda words: 1.0 * (words > 0)
        )
        return bags["a"], bags["b"]

    return make


def test_coverage_by_hand(sides):
    columns = overlap.coverage(*sides([[0, 1, 2]], [[0, 1, 3, 2]]))
    assert len(columns) == 54
    assert (columns["1_precision"], columns["1_recall"]) == (1, 3 / 4)
    assert (columns["2_f1"], columns["1_idf_recall"]) == (2 / 5, 2 / 3)
    assert (columns["12_matches"], columns["skip_matches"], columns["3_matches"]) == (4, 1, 0)


def test_vector_similarity_and_entropy_by_hand(sides):
    pair = sides([[0, 1, 2]], [[0, 1, 3, 4]])
    columns = overlap.vector_similarity(*pair)
    assert columns["1_jaccard"] == 2 / 5
    assert columns["1_cosine"] == pytest.approx(2 / math.sqrt(12))
    assert columns["1_distance"] == pytest.approx(math.sqrt(3))
    expected = -np.log2([2 / 10, 2 / 10, 1 / 10]).mean()
    assert overlap.cross_entropy(*pair, 6)["1"] == pytest.approx(expected)


def test_bleu_matches_sacrebleu(sentences, sides):
    first, second = (sentences(30, seed, words=4, shortest=4) for seed in (0, 1))
    metric = BLEU(tokenize="none", smooth_method="add-k", effective_order=True)
    texts = [[" ".join(map(str, words)) for words in side] for side in (first, second)]
    expected = [metric.sentence_score(a, [b]).score / 100 for a, b in zip(*texts, strict=True)]
    assert overlap.translation_scores(*sides(first, second))["bleu"] == pytest.approx(expected)


def test_nist_halves_at_two_thirds_of_the_length(sides):
    assert overlap.translation_scores(*sides([[1, 2]], [[1, 2, 3]]))["nist"] == pytest.approx(1)


def test_retrieval_ranks_by_fda_score_and_never_finds_the_pair_itself(sentences, corpus):
    pool = sentences(300, words=30, shortest=3)
    query, partner = pool[:2]

    def grams(words):
        return [*words, *pairwise(words)]

    counts, tokens = Counter(g for line in pool for g in grams(line)), sum(map(len, pool))

    def score(line):
        shared = [gram for gram in grams(line) if gram in grams(query)]
        return sum(math.log(tokens / counts[gram]) * np.size(gram) for gram in shared) / len(line)

    (found,) = Index(corpus(pool)).nearest(corpus([query]), corpus([partner]))
    expected = sorted((score(line) for line in pool if line not in (query, partner)), reverse=True)
    assert [score(pool[line]) for line in found] == pytest.approx(expected[:100])
    assert not {0, 1} & set(found)


def test_the_most_central_sentence_by_hand(sides):
    counts = sides([[1, 2], [2, 3], [3, 4]], [[]])[0].counts("1")
    assert most_central(counts, np.array([[0, 1, 2]])) == ([1], [0.5])


@pytest.mark.parametrize("n", range(2, 7))
def test_character_cosines_match_scikit_learn(n):
    texts = ["the banana was bananas.", "a bandana, then a banana"]
    counts = CountVectorizer(analyzer="char", ngram_range=(n, n)).fit_transform(texts)
    expected = cosine_similarity(counts)[0, 1]
    assert surface.character_ngrams(*texts)[f"cosine_{n}"] == pytest.approx(expected)


def test_lix_by_hand():
    assert surface.lix("Elephants eat a lot. We do not.") == pytest.approx(7 / 2 + 100 / 7)


def test_punctuation_by_hand():
    features = surface.punctuation("Well, yes, no.", "Yes, why?")
    assert (features["source_comma"], features["target_total"]) == (2, 2)
    assert features["cosine"] == pytest.approx(2 / math.sqrt(10))
