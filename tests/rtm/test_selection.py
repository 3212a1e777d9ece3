import math
from collections import Counter
from dataclasses import replace

import pytest

from treesim.errors import DataError
from treesim.rtm import fda, selection
from treesim.rtm.selection import Selector


def grams(sentence, order):
    spans = ((start, start + n) for n in range(1, order + 1) for start in range(len(sentence)))
    return [tuple(sentence[start:end]) for start, end in spans if end <= len(sentence)]


def naive_selection(pool, task, budget, decay):
    features = {gram for sentence in task for gram in grams(sentence, decay.order)}
    held = [[gram for gram in grams(line, decay.order) if gram in features] for line in pool]
    in_pool, covered = Counter(gram for line in held for gram in line), Counter()
    tokens, left, chosen = sum(map(len, pool)), list(range(len(pool))), []

    def value(gram):
        initial = math.log(tokens / in_pool[gram]) ** decay.rarity_power
        initial *= len(gram) ** decay.length_power
        return initial * decay.factor ** covered[gram] * (1 + covered[gram]) ** -decay.count_power

    def score(line):
        return sum(map(value, held[line])) / len(pool[line]) ** decay.sentence_power

    for _ in range(budget):
        best = max(left, key=score)
        chosen.append((best, score(best)))
        left.remove(best)
        covered.update(held[best])
    return chosen


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("decay", [fda.Decay(), fda.Decay(2, 0.5, 2.0, 0.9, 1.0, 0.7)])
def test_the_lazy_heap_selects_what_the_naive_loop_selects(sentences, corpus, seed, decay):
    pool, task = sentences(80, seed, words=40, shortest=5), sentences(40, seed + 9, words=40)
    features = fda.task_features(corpus(task), decay.order)
    lines, scores = fda.select([corpus(pool)], features, 30, decay)
    expected_lines, expected_scores = zip(*naive_selection(pool, task, 30, decay), strict=True)
    assert lines.tolist() == list(expected_lines)
    assert scores == pytest.approx(expected_scores)


POOL = [(f"palabra{n} x", f"word{n} y") for n in range(200)]
TASK = [[f"word{n}"] for n in range(0, 200, 40)] + [["palabra7"]]


def test_either_side_of_a_parallel_pool_can_earn_a_line_its_place():
    chosen = Selector(12, 1.0, fda.Decay()).select(iter(POOL), ("es", "en"), TASK)
    assert len(chosen) == 12
    assert set(chosen[:6]) == {*POOL[::40], POOL[7]}


@pytest.mark.slow
def test_processes_select_what_one_process_does(monkeypatch):
    selector = Selector(50, 1.0, fda.Decay(), parts=3)
    alone = selector.select(POOL, ("es", "en"), TASK)
    monkeypatch.setattr(selection, "PARALLEL_LINES", 0)
    assert selector.select(POOL, ("es", "en"), TASK) == alone


def test_a_random_selection_has_the_same_size_and_the_share_caps_both():
    selector = Selector(1000, 0.25, fda.Decay())
    best, random = (
        each.select(POOL, ("es", "en"), TASK) for each in (selector, replace(selector, decay=None))
    )
    assert len(set(best)) == len(set(random)) == 50
    assert best != random


def test_an_empty_pool_is_an_error():
    with pytest.raises(DataError, match="no usable line"):
        Selector(5, 1.0, fda.Decay()).select([], ("en",), TASK)
