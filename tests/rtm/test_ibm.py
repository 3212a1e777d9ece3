import numpy as np
import pytest
from nltk.translate import AlignedSent, IBMModel1, IBMModel2
from scipy.sparse import csr_array

from treesim.rtm import ibm, ibm_features


@pytest.fixture
def bitext(sentences):
    """Word n translates as n + 20, in reverse order. No word repeats, as NLTK needs."""
    sources = [list(dict.fromkeys(sentence)) for sentence in sentences(150, longest=6)]
    return sources, [[word + 20 for word in reversed(source)] for source in sources]


@pytest.mark.parametrize("model", [1, 2])
def test_tables_match_nltks(bitext, corpus, model):
    trainer = ibm.Trainer(*map(corpus, bitext), 40)
    # NLTK starts model 2 from twice as many iterations of model 1.
    for learn_positions in [False] * 2 if model == 1 else [False] * 4 + [True] * 2:
        trainer.step(learn_positions)
    aligned = [AlignedSent(target, source) for source, target in zip(*bitext, strict=True)]
    table = (IBMModel1 if model == 1 else IBMModel2)(aligned, 2).translation_table
    cells = zip(trainer.rows.tolist(), trainer.columns.tolist(), strict=True)
    expected = [table[word][row - 1 if row else None] for row, word in cells]
    np.testing.assert_allclose(trainer.translation, expected, atol=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_likelihood_never_falls(sentences, corpus, seed):
    sides = (corpus(sentences(60, seed + side, shortest=0, longest=40)) for side in (0, 10))
    trainer = ibm.Trainer(*sides, 12)
    likelihoods = [trainer.step(learn_positions=step >= 10) for step in range(25)]
    assert (np.diff(likelihoods) >= -1e-12).all()
    assert likelihoods[-1] > likelihoods[10] > likelihoods[0]


def test_a_translation_aligns_perfectly_and_an_unknown_name_copies(bitext, corpus):
    source, target = map(corpus, bitext)
    forward, backward = ibm.train(source, target, 40), ibm.train(target, source, 40)
    best = ibm_features.best_translations(forward.model1, backward.model1)
    assert best[:12].tolist() == list(range(20, 32))
    sides = corpus([[3, 5, 99]] * 2), corpus([[99, 25, 23], [98, 25, 23]])
    columns = ibm_features.model2(forward, best, *sides)
    assert columns["f1"] == pytest.approx([1, 2 / 3])
    assert columns["word_error_rate"] == pytest.approx([0, 1 / 3])


def test_model1_by_hand(corpus):
    table = csr_array(np.array([[0.5, 0.5], [0.25, 0.75], [0.0, 1.0]], np.float32))
    columns = ibm_features.model1(table, corpus([[0]]), corpus([[0, 1]]))
    assert columns["log_probability"] == pytest.approx(np.log2(0.375 * 0.625))
    assert (columns["mean_best"], columns["least_best"]) == (0.5, 0.25)
