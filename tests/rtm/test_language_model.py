from collections import Counter

import numpy as np
import pytest

from treesim.rtm import fluency
from treesim.rtm.language_model import LanguageModel, Scores


def plain_kneser_ney(training, order):
    """The textbook recursion, from the n-grams of the highest order."""
    padded = [["<s>"] * (order - 1) + sentence + ["</s>"] for sentence in training]
    counts = {
        order: Counter(g for s in padded for g in zip(*(s[i:] for i in range(order)), strict=False))
    }
    for n in range(order - 1, 0, -1):
        counts[n] = Counter(gram[1:] for gram in counts[n + 1])

    def probability(gram):
        if not gram:
            return 1 / (len(counts[1]) + 1)
        following = [n for other, n in counts[len(gram)].items() if other[:-1] == gram[:-1]]
        if not following:
            return probability(gram[1:])
        own = max(counts[len(gram)][gram] - 0.75, 0)
        return (own + 0.75 * len(following) * probability(gram[1:])) / sum(following)

    return probability


@pytest.mark.parametrize("order", range(1, 6))
def test_each_order_matches_the_plain_recursion(sentences, corpus, order):
    training = sentences(60, words=6)
    test = [*training[:3], *sentences(6, seed=1, words=9), []]
    probability, expected = plain_kneser_ney(training, order), []
    for sentence in test:
        padded = ["<s>"] * (order - 1) + sentence + ["</s>"]
        expected += [probability(tuple(padded[i : i + order])) for i in range(len(sentence) + 1)]
    bits = LanguageModel(corpus(training)).score(corpus(test)).bits[order - 1]
    np.testing.assert_allclose(2**-bits, expected, rtol=1e-5)


@pytest.mark.parametrize("context", [[], [0], [0, 1, 0, 0, 1], [5, 5, 99, 0]])
def test_probabilities_sum_to_one_after_any_context(sentences, corpus, context):
    model = LanguageModel(corpus(sentences(200, words=6)))
    endings = [[word] for word in (*range(6), 77)] + [[]]  # each word, an unknown one, the end
    scores = model.score(corpus([context + ending for ending in endings]))
    bits = scores.bits[:, scores.tokens.starts[:-1] + len(context)]
    np.testing.assert_allclose((2**-bits).sum(axis=1), 1, rtol=1e-5)


def test_a_corpus_reverses_within_its_sentences(corpus):
    assert corpus([[1, 2, 3], [], [4, 5]]).backwards().words.tolist() == [3, 2, 1, 5, 4]


def test_perplexity_and_brackets_by_hand(corpus):
    # Four words and the end. The ties between the words are 1, -2 and 3 bits: ((a b) [c d]).
    bits = np.array([[4.0, 4, 4, 4, 4], *[[4.0, 3, 6, 1, 1]] * 4])
    tokens = corpus([[0, 1, 2, 3, 4]]).with_words(np.array([0, 1, 2, 3, -2]))
    scores = Scores(tokens, bits, bits > 5)
    columns = {name: value[0] for name, value in fluency.perplexity(scores, scores).items()}
    assert columns["forward2_perplexity"] == 8
    assert columns["forward2_perplexity_without_end"] == 2**3.5
    assert (columns["forward2_worst_token"], columns["forward2_unseen_share"]) == (-6, 0.2)
    assert [value[0] for value in fluency.tree(scores).values()] == [2, 2, 1.5, 1, 1]
