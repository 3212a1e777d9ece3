import numpy as np
import pytest

from treesim.learners.blended import Blended
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner

RIDGE = {"kind": "ridge", "alpha": 1.0}


def examples(noise, drift=3.0):
    """Column 1 ranks each source well, and runs high or low by source. Column 0 is noisy."""
    rng = np.random.default_rng(0)
    sources = np.arange(600) % 6
    gold = rng.normal(size=600)
    drifting = gold + drift * np.array([1, -1, 0.5, -1, 1, -0.5])[sources]
    features = np.c_[gold, drifting] + rng.normal(size=(600, 2)) * [1, noise]
    return Examples(features, gold, sources % 3, sources.astype(str))


def pearson_within_sources(scores, given):
    masks = [given.sources == name for name in set(given.sources)]
    return np.mean([np.corrcoef(scores[mask], given.gold[mask])[0, 1] for mask in masks])


def test_a_score_that_drifts_by_source_ranks_better_blended():
    given = examples(noise=0.3)
    plain, blended = (
        pearson_within_sources(each.out_of_fold(given, 0), given)
        for each in (build_learner(RIDGE), Blended(RIDGE, 1, 0.5))
    )
    assert blended > plain + 0.1


def test_a_good_column_gets_the_most_and_a_useless_one_nothing():
    good, useless = (Blended(RIDGE, 1, 0.25).fit(examples(noise), 0) for noise in (0.3, 1000))
    features = examples(0.3).features
    alone = build_learner(RIDGE).fit(examples(0.3), 0).predict(features)
    assert good.predict(features) == pytest.approx(0.75 * alone + 0.25 * features[:, 1])
    assert useless.share_ < 0.001


def test_its_parts_are_the_shapley_values_of_its_predictions():
    given = examples(noise=0.3)
    learner = Blended(RIDGE, 1, 0.25).fit(given, 0)
    arguments = given.features[0], given.features.mean(axis=0), np.array([1, 0])
    base, parts = learner.attribute(*arguments)
    slow_base, slow_parts = Learner.attribute(learner, *arguments)
    assert [base, *parts] == pytest.approx([slow_base, *slow_parts])


def test_it_is_saved_whole(tmp_path):
    given = examples(noise=0.3)
    learner = Blended(RIDGE, 1, 0.25).fit(given, 0)
    learner.save(tmp_path)
    loaded = build_learner(describe_learner(learner))
    loaded.load(tmp_path)
    assert loaded.predict(given.features) == pytest.approx(learner.predict(given.features))
