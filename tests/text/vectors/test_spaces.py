from collections import Counter

import numpy as np
import pytest

from treesim.errors import DataError
from treesim.text.vectors import space_building
from treesim.text.vectors.space_building import Count, Predict, build_space
from treesim.text.vectors.spaces import corpus_keys


def random_lines(words, count, seed=0):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(words, random.integers(1, 9))) for _ in range(count)]


LINES = [*random_lines([f"w{number}" for number in range(12)], 40), "w1 rare w2 w3"]


def slow_ppmi(keys):
    counts = Counter(
        (word, other)
        for words in map(str.split, LINES)
        for i, word in enumerate(words)
        for j, other in enumerate(words)
        if 0 < abs(i - j) <= 2
    )
    joint = np.array([[counts[word, other] for other in keys] for word in keys], dtype=float)
    joint /= joint.sum()
    return np.log(np.maximum(joint / np.outer(joint.sum(1), joint.sum(0)), 1))


def test_ppmi_matches_a_plain_count(monkeypatch):
    monkeypatch.setattr(space_building, "_LINES_AT_ONCE", 7)
    space = build_space(Count(None, min_count=2), LINES)
    assert space.row("rare") is None
    np.testing.assert_allclose(space.matrix.toarray(), slow_ppmi(space.keys), atol=1e-6)


def test_svd_keeps_the_cosines_of_the_exact_decomposition():
    space = build_space(Count(4, min_count=2), LINES)
    left, strengths, _ = np.linalg.svd(slow_ppmi(space.keys))
    exact = left[:, :4] * strengths[:4]
    np.testing.assert_allclose(space.matrix @ space.matrix.T, exact @ exact.T, atol=1e-4)


def test_cbow_is_repeatable_and_separates_topics(monkeypatch):
    monkeypatch.setattr(Predict, "subsampling", 1e-2)  # every word here is frequent
    topics = [[f"{letter}{number}" for number in range(100)] for letter in "ab"]
    lines = [*random_lines(topics[0], 3000), *random_lines(topics[1], 3000)]
    np.random.default_rng(0).shuffle(lines)
    space, again = (build_space(Predict(16, min_count=1, epochs=10), lines) for _ in range(2))
    np.testing.assert_array_equal(space.matrix, again.matrix)
    cosines = space.matrix @ space.matrix.T - 2 * np.eye(200)
    nearest = [space.keys[row][0] for row in cosines.argmax(axis=1)]
    assert nearest == [key[0] for key in space.keys]


def test_lemmas_find_the_forms_of_the_corpus():
    assert " ".join(corpus_keys("Tom’s dogs can't run 3.5 km!")) == "tom 's dog can not run 3.5 km"
    space = build_space(Count(None, min_count=1), ["Cities were growing"])
    assert [space.row(lemma) for lemma in ("City", "grow", "town")] == [0, 2, None]


@pytest.mark.parametrize("lines", [[], ["?!"], ["one", "two"]])
def test_too_little_text_is_explained(lines):
    with pytest.raises(DataError, match="larger corpus"):
        build_space(Count(5, min_count=1), lines)
