import numpy as np
import pytest
import torch

from treesim.encoders import student as student_module
from treesim.encoders.bags import COLUMNS, compare_bags
from treesim.encoders.distillation import Student, distil, tune
from treesim.encoders.matching import unit
from treesim.encoders.student import WORDPIECES, Words, load_student, student_vectors
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.text.vectors.wordpieces import wordpiece_vectors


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


def random_student(seed, size=300):
    torch.manual_seed(seed)
    return {name: it.numpy() for name, it in Student(size, 32, 16).state_dict().items()}


def test_a_remembered_word_has_the_vector_that_it_has_alone(monkeypatch):
    monkeypatch.setattr(student_module, "REMEMBERED", 5)
    weights, words = random_student(0), ["the", "harbour", "qzxv", "Lisbon", "7", "sails", "the"]
    plain = Words.of(words, pipeline_vectors("small"))
    expected = student_vectors(weights, plain.table.astype(float))[np.concatenate(plain.rows)]
    student = load_student(weights, "small", True)
    together = student.sums(words)
    np.testing.assert_allclose(together, expected, atol=0.02)
    np.testing.assert_array_equal([student.sums([word])[0] for word in words], together)
    assert abs(load_student(random_student(1), "small", True).sums(words) - together).max() > 0.1


def test_a_student_of_word_pieces_is_the_same_with_any_pipeline():
    weights, texts = random_student(2, 192) | {WORDPIECES: np.ones(1)}, ["Unplug the kettles"]
    words = wordpiece_vectors().embed(["unplug", "the", "kettles"]).astype(float)
    for pipeline in "small", "large":
        (found,) = load_student(weights, pipeline, False).sums(texts)
        np.testing.assert_allclose(found, student_vectors(weights, words).sum(axis=0), atol=1e-3)


def test_tuning_learns_which_words_the_labels_ignore():
    random = np.random.default_rng(0)
    table = random.normal(size=(40, 8)).astype(np.float32)
    rows = [random.integers(40, size=6) for _ in range(6000)]

    def cosines(vectors):
        sums = unit(np.array([vectors[words].sum(axis=0) for words in rows]))
        return (sums[::2] * sums[1::2]).sum(axis=1)

    gold, start = cosines(table * (table[:, :1] > 0)), random_student(0, 8)
    tuned = tune(start, Words(rows[400:], table), gold[200:], epochs=25, seed=0).state_dict()
    before, after = (
        np.corrcoef(cosines(student_vectors(each, table))[:200], gold[:200])[0, 1]
        for each in (start, {name: it.numpy() for name, it in tuned.items()})
    )
    assert after > before + 0.2
