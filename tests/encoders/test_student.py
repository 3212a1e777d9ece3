import numpy as np
import pytest
import torch

from treesim.encoders.bags import COLUMNS, compare_bags
from treesim.encoders.distillation import distil
from treesim.encoders.matching import unit
from treesim.encoders.student import Words, student_vectors
from treesim.text.vectors.lookup import pipeline_vectors


def test_a_student_learns_a_teacher_that_ignores_some_words():
    random = np.random.default_rng(0)
    table, mapping = random.normal(size=(40, 8)).astype(np.float32), random.normal(size=(8, 6))
    teacher = (table @ mapping) * (table[:, :1] > 0)
    rows = [random.integers(40, size=10) for _ in range(2100)]
    targets = np.array([teacher[words].sum(axis=0) for words in rows])
    student = distil(Words(rows[100:], table), targets[100:], hidden=64, epochs=60, seed=0)
    weights = {name: value.numpy() for name, value in student.state_dict().items()}
    learned = student_vectors(weights, table)
    np.testing.assert_allclose(learned, student(torch.from_numpy(table)).detach(), atol=1e-4)
    sums = np.array([learned[words].sum(axis=0) for words in rows[:100]])
    assert (unit(sums) * unit(targets[:100])).sum(axis=1).mean() > 0.95


def test_case_is_ignored_and_an_unknown_word_weighs_like_a_known_one():
    words = Words.of(["Dogs don't", "dogs zzqxv"], pipeline_vectors())
    assert [row.tolist() for row in words.rows] == [[0, 1, 2], [0, 3]]
    assert 4 < np.linalg.norm(words.table[3]) < 8


def test_bag_measures_by_hand():
    sides, rarities = [np.array([[3.0, 0], [0, 1]]), np.array([[1.0, 0]])], [np.ones(2), np.ones(1)]
    columns = dict(zip(COLUMNS, compare_bags(sides, rarities), strict=True))
    assert columns["cosine"] == pytest.approx(3 / np.sqrt(10))
    assert columns["jaccard"] == pytest.approx((3 + 0 + 1) / (9 + 1 + 3))
    assert (columns["strict_length_least"], columns["strict_rarity_least"]) == pytest.approx(
        (0.75, 0.5)
    )
    assert columns["worst_miss_most"] == pytest.approx(1)
    assert compare_bags(sides[::-1], rarities[::-1]) == pytest.approx(list(columns.values()))
