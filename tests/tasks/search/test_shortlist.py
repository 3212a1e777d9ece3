"""The searches by meaning and by spelling, against plain slow ones."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest

from treesim.encoders.matching import unit
from treesim.tasks.search.shortlist import meaning, spelling
from treesim.tasks.search.shortlist.spelling import SpellingSearch


def clustered(seed, count):
    generator = np.random.default_rng(seed)
    centres = generator.normal(size=(40, 48))
    return unit(centres[generator.integers(40, size=count)] + generator.normal(size=(count, 48)))


@pytest.mark.parametrize("seed", range(3))
def test_the_exact_search_in_blocks_equals_a_full_sort(seed, monkeypatch):
    monkeypatch.setattr(meaning, "BLOCK", 200)
    monkeypatch.setattr(meaning, "_FEW", 30 * seed)
    queries, items = np.split(clustered(seed, 90), [31])
    search = meaning.VectorSearch()
    search.add(items[:20]), search.add(items[20:]), search.link()
    expected = np.argsort(-queries @ items.T)[:, :4].tolist()
    assert [found.numbers for found in search.nearest(queries, 4)] == expected


def test_the_graph_finds_nearly_all_the_closest_and_is_the_same_each_time(monkeypatch):
    monkeypatch.setattr(meaning, "EXACT", 500)
    queries, items = np.split(clustered(0, 2050), [50])
    first, second = meaning.VectorSearch(), meaning.VectorSearch()
    for search in first, second:
        for part in np.split(items, [400, 900]):
            search.add(part), search.link()
    found = first.nearest(queries, 10)
    assert first.saved_graph()
    assert second.nearest(queries, 10) == found
    assert first.nearest(queries[:1], 10) == found[:1]
    true = np.argsort(-queries @ items.T)[:, :10]
    assert (
        np.mean([np.isin(*it) for it in zip(true, [it.numbers for it in found], strict=True)])
        > 0.98
    )


@pytest.mark.parametrize("seed", range(3))
def test_spelling_equals_a_plain_sum_over_shared_grams(seed, monkeypatch):
    monkeypatch.setattr(spelling, "_BLOCK", 4)
    chance = random.Random(seed)
    texts = ["".join(chance.choices("ab猫c", k=chance.randrange(30))) for _ in range(70)]
    queries, texts = texts[:10], texts[10:]
    search = SpellingSearch()
    search.add(texts[:25]), search.add([]), search.add(texts[25:])

    def grams(text):
        return {f" {text} "[at : at + 4] for at in range(len(text) - 1)}

    def weight(gram):
        return math.log1p(60 / max(sum(gram in grams(text) for text in texts), 1)) ** 2

    for query, found in zip(queries, search.similar(queries, 60), strict=True):
        shared = {at: grams(query) & grams(text) for at, text in enumerate(texts)}
        total = sum(map(weight, grams(query)))
        expected = {at: sum(map(weight, own)) / total for at, own in shared.items() if own}
        assert dict(found) == pytest.approx(expected)
    for at, found in enumerate(search.similar(texts, 60, earlier_only=True)):
        assert set(dict(found)) == {it for it in range(at) if grams(texts[it]) & grams(texts[at])}


def test_spelling_reads_the_rarest_grams_up_to_its_budget(monkeypatch):
    monkeypatch.setattr(spelling, "BUDGET", 4)
    search = SpellingSearch()
    search.add([*["aaaa"] * 5, "bb", "cc", "cc"])
    for found in search.similar(["aaaa bb cc"] * 2, 8):
        assert [it.number for it in found] == [5, 6, 7]


def test_spelling_ignores_case_accents_and_punctuation():
    search = SpellingSearch()
    search.add(["", "?", "Zoë's AB-12"])
    assert search.similar(["zoes ab12", "", "!"], 3) == [[(2, pytest.approx(1))], [], []]


def test_a_transformer_can_be_loaded_after_a_graph():
    program = (
        "import numpy; from treesim.tasks.search.shortlist import meaning; meaning.EXACT = 4;"
        "search = meaning.VectorSearch(); vectors = numpy.eye(9, 8, dtype='f') + 0.1;"
        "search.add(vectors); search.link(); assert search.saved_graph();"
        "import onnxruntime"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
