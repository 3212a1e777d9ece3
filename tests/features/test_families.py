from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import Pair, Scale
from treesim.features.analysis import Analysis
from treesim.features.family import Training, build_family
from treesim.text.parsing.parser import Parser
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.training.lightning.trainers import trainer_factory
from treesim.training.network.ensembles import Ensembles
from treesim.training.recipes.cache import CachedFamily

TREELSTM = {"kind": "treelstm", "network": {"memory": 8, "max_epochs": 1}}


@pytest.fixture
def training(tmp_path):
    sample = load_benchmark("sample")
    data = replace(sample, train=sample.train[:60], val=())
    make_trainer = trainer_factory({"trainer": {"accelerator": "cpu"}}, tmp_path)
    return Training(data, np.arange(60) % 3, 0, Ensembles(make_trainer), {}, stacked=True)


def with_pairs(training, pairs):
    return replace(training, data=replace(training.data, train=pairs))


def relabel_fold_zero(training):
    return with_pairs(
        training,
        [
            pair if fold else replace(pair, gold=5 - pair.gold)
            for pair, fold in zip(training.data.train, training.folds, strict=True)
        ],
    )


@pytest.mark.filterwarnings("ignore:Experiment logs directory")
def test_the_treelstm_column_is_out_of_fold(training):
    before, after = (
        build_family(TREELSTM).fit_transform(Analysis(each.data.train, Parser()), each)["score"]
        for each in (training, relabel_fold_zero(training))
    )
    np.testing.assert_array_equal(before[training.folds == 0], after[training.folds == 0])
    assert not np.allclose(before[training.folds == 1], after[training.folds == 1])


def test_a_treelstm_trained_elsewhere_scores_on_the_runs_scale(training):
    training = replace(training, data=replace(training.data, scale=Scale(100, 200)))
    family = build_family(TREELSTM | {"data": "sample"})
    scores = family.fit_transform(Analysis(training.data.train, Parser()), training)["score"]
    assert 100 <= scores.min() <= scores.max() <= 200
    assert scores.std() > 0
    assert len(family.seen_pairs()) == 480


def test_the_cache_key_follows_everything_that_shapes_a_table(training):
    def key(training, settings=TREELSTM):
        return CachedFamily("name", build_family(settings), training, Path()).folder

    keys = [
        key(training),
        key(replace(training, seed=1)),
        key(replace(training, folds=training.folds[::-1])),
        key(replace(training, trainer_settings={"precision": "bf16-mixed"})),
        key(relabel_fold_zero(training)),
        key(with_pairs(training, [replace(pair, first="x") for pair in training.data.train])),
        key(training, {"kind": "treelstm", "network": {"memory": 9, "max_epochs": 1}}),
    ]
    assert len(set(keys)) == len(keys)
    assert key(training) == keys[0]
    centroid = {"kind": "centroid"}
    assert key(training, centroid) == key(replace(training, seed=1), centroid)


def fit(settings, training, *pairs):
    analysis = Analysis([Pair(*pair) for pair in pairs], Parser())
    return pd.DataFrame(build_family(settings).fit_transform(analysis, training))


def test_the_centroid_is_the_mean_of_known_content_lemmas(training):
    table = fit({"kind": "centroid"}, training, ("The dogs barked at zzqxv.", "A cat!"))
    dog, bark, cat = pipeline_vectors().embed(["dog", "bark", "cat"])
    mean = (dog + bark) / 2
    expected = mean @ cat / np.linalg.norm(mean) / np.linalg.norm(cat)
    assert table["mean"][0] == pytest.approx(expected, abs=1e-6)


def test_alignment_proportions_and_their_harmonic_mean(training):
    pairs = ("The dog chased a red ball.", "A dog slept."), ("Rain.", "Snow.")
    row = fit({"kind": "alignment", "similarity": "vectors"}, training, *pairs).loc[0]
    assert list(row[["first", "second", "harmonic"]]) == pytest.approx([1 / 4, 1 / 2, 1 / 3])
    in_two, in_one = np.log(5 / 3), np.log(5 / 2)
    assert row["idf_least"] == pytest.approx(in_two / (in_two + 3 * in_one))
