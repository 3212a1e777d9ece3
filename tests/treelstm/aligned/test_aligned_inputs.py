import tracemalloc

import numpy as np
import pytest

from treesim.treelstm.aligned import comparing
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.pairs import EVIDENCE, MARKS, PARTS
from treesim.treelstm.aligned.scoring import soft_alignment


def partners(pairs):
    best = soft_alignment({}, pairs.evidence).argmax(axis=1)
    return pairs.candidates[np.arange(len(best)), best].tolist()


def test_words_find_their_likes(nodes, sentence):
    pairs = nodes([ParsedPair(sentence("chased dog cat"), sentence("chased cat big hound"))])
    found = partners(pairs)
    assert found[:3] == [3, 6, 4]
    assert [found[node] for node in (3, 4, 6)] == [0, 2, 1]


def test_a_repeated_word_follows_its_head(nodes, sentence):
    first = sentence("ran the dog the cat", [-1, 2, 0, 4, 0])
    second = sentence("ran the cat the dog", [-1, 2, 0, 4, 0])
    assert partners(nodes([ParsedPair(first, second)]))[:5] == [5, 8, 9, 6, 7]


def test_a_sentence_s_figures_are_the_usual_ones(nodes, sentence):
    pairs = nodes([ParsedPair(sentence("dog chased"), sentence("dog big cat ran"), [(0, 0)])])
    first = dict(zip(PARTS, pairs.features[:2].sum(axis=0), strict=False))
    second = dict(zip(PARTS, pairs.features[2:].sum(axis=0), strict=False))
    vectors = pairs.vectors[pairs.words]
    a, b = [0.5, 0.8] @ vectors[:2], vectors[2:].sum(axis=0)
    cosine = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert [first["cosine"], second["cosine"]] == pytest.approx([cosine] * 2, abs=1e-5)
    assert [first["linked"], second["linked"]] == pytest.approx([0.5 / 1.3, 0.25])
    assert [first["length"], second["length"], first["share"]] == pytest.approx([1, 0.5, 1])


def test_links_and_marks_reach_their_nodes(nodes, sentence):
    sides = sentence("ran big"), sentence("ran not Paris")
    pairs = nodes([ParsedPair(*sides, [(1, 2)], [(1, 1, "negation")])])
    linked = pairs.evidence[..., list(EVIDENCE).index("link")] == 1
    assert (linked.nonzero()[0].tolist(), pairs.candidates[linked].tolist()) == ([1, 4], [4, 1])
    marked = np.argwhere(pairs.features[:, -len(MARKS) :]).tolist()
    assert marked == [[3, MARKS.index("negation")]]


def test_blocks_give_what_the_whole_table_gives(nodes, random_readings, monkeypatch):
    readings = random_readings(10, largest=25)
    whole = nodes(readings)
    monkeypatch.setattr(comparing, "CELLS", 30)
    blocked = nodes(readings)
    np.testing.assert_array_equal(blocked.candidates, whole.candidates)
    np.testing.assert_allclose(blocked.evidence, whole.evidence, atol=1e-3)
    np.testing.assert_allclose(blocked.features, whole.features, atol=1e-5)


def test_memory_does_not_grow_with_the_square_of_the_length(nodes, sentence, monkeypatch):
    monkeypatch.setattr(comparing, "CELLS", 20_000)

    def peak(words):
        side = sentence(" ".join(f"w{number % 50}" for number in range(words)))
        tracemalloc.start()
        nodes([ParsedPair(side, side)])
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(1200) < 4 * peak(300)
