from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import STS_SCALE, SYNTHETIC, Dataset, Pair, Source
from treesim.encoders.entailment import Entailment
from treesim.encoders.probe import Probing
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Training, build_family, describe_family
from treesim.features.pretrained import EncoderCosines
from treesim.text.parsing.parser import Parser

SCREEN = "sentence-transformers/all-MiniLM-L6-v2"
JUDGE = {"kind": "judge", "model": "cross-encoder/nli-MiniLM2-L6-H768", "int8": True}
TRAIN = load_benchmark("sample").train[:45]
CLOSE = Pair("A man is slicing an onion.", "A man cuts up an onion today.")
UNRELATED = Pair("A man is slicing an onion.", "Interest rates fell again in March.")
SAME = Pair("A cat sleeps.", "A cat sleeps.")


def analysed(pairs):
    return Analysis(pairs, Parser(False, False))


def fitted(pairs=TRAIN, sources=None, **settings):
    family = build_family(JUDGE | settings)
    data = Dataset("mine", STS_SCALE, pairs, sources=sources or {})
    training = Training(data, np.arange(len(pairs)) % 3, 0, None, {}, True)
    return family, family.fit_transform(analysed(pairs), training)


@pytest.fixture(scope="module")
def judge():
    return fitted(screen=SCREEN)[0]


def test_neither_the_order_nor_the_batch_matters(judge):
    pairs = [CLOSE, UNRELATED, SAME, Pair("A dog runs.", "A cat runs.")]
    together = judge.transform(analysed(pairs))
    alone = [judge.transform(analysed([pair.mirrored()])).iloc[0] for pair in pairs]
    np.testing.assert_allclose(alone, together, atol=1e-6)


def test_identical_and_unrelated_pairs_are_not_read(judge, monkeypatch):
    read, readings = [], Entailment.readings
    monkeypatch.setattr(Entailment, "readings", lambda *it: read.extend(it[1]) or readings(*it))
    table = judge.transform(analysed([UNRELATED, CLOSE, SAME]))
    assert read == [(CLOSE.second, CLOSE.first)]
    assert table.probe[0] < table.probe[1]
    assert table.entailment_probability[0] < 0.1 < table.probe[2] - table.probe[0]


def test_no_column_jumps_at_the_screens_limit(judge):
    (cosine,) = EncoderCosines(SCREEN).transform(analysed([CLOSE])).cosine

    def columns(limit):
        moved = replace(judge)
        moved.arrays_, moved.unrelated = judge.arrays_, limit
        return moved.transform(analysed([CLOSE])).to_numpy()

    np.testing.assert_allclose(columns(cosine * 0.999), columns(cosine * 1.001), atol=0.03)
    assert abs(columns(cosine / 2) - columns(cosine)).max() > 1


def test_a_saved_judge_pins_both_models_and_gives_the_same_columns(judge, tmp_path):
    judge.save(tmp_path)
    description = describe_family(judge)
    assert len(description["revision"]) == len(description["screen_revision"]) == 40
    (loaded := build_family(description)).load(tmp_path)
    pairs = analysed([CLOSE, UNRELATED, SAME])
    np.testing.assert_array_equal(loaded.transform(pairs), judge.transform(pairs))


def test_the_probe_learns_no_verdict_synthetic_label_or_label_of_its_own_fold():
    subsets = [SYNTHETIC] * 3 + ["verdicts"] * 3 + ["all"] * 18
    pairs = [replace(pair, subset=name) for pair, name in zip(TRAIN, subsets, strict=False)]
    changed = [
        replace(p, gold=5 - p.gold) if n < 6 or n % 3 == 0 else p for n, p in enumerate(pairs)
    ]
    before, after = (
        fitted(each, {"verdicts": Source("yes_no")})[1].probe for each in (pairs, changed)
    )
    np.testing.assert_allclose(before[::3], after[::3])
    assert not np.allclose(before[1::3], after[1::3])


def test_the_probe_is_ridge_with_a_free_level_for_each_source():
    random = np.random.default_rng(0)
    sources = random.integers(2, size=80)
    states = random.normal(size=(80, 6)) * [1, 2, 3, 4, 5, 6] + sources[:, None]
    gold = states[:, 0] + 3 * sources + random.normal(size=80)
    weights, intercept = Probing(states, gold, sources, 10.0).fit(np.ones(80, bool))
    # A huge column is as good as unpenalised.
    design = np.column_stack([StandardScaler().fit_transform(states), 1e4 * sources])
    expected = Ridge(10.0).fit(design, gold).coef_[:6] / states.std(axis=0)
    np.testing.assert_allclose(weights, expected, atol=1e-6)
    assert (states @ weights + intercept).mean() == pytest.approx(gold.mean())


def test_another_layer_changes_the_matches_but_not_the_verdict():
    (_, usual), (_, other) = fitted(TRAIN[:9]), fitted(TRAIN[:9], layer=2)
    (_, named), (_, stored) = fitted(TRAIN[:9], layer=4), fitted(TRAIN[:9], layer=2, shared=True)
    np.testing.assert_allclose(named, usual)
    np.testing.assert_allclose(stored, other, atol=0.01)
    np.testing.assert_allclose(other.entailment_logit, usual.entailment_logit)
    assert abs(other.probe - usual.probe).max() > 0.001
    with pytest.raises(ConfigError, match="Choose from 1 to 5"):
        build_family(JUDGE | {"layer": 6})
