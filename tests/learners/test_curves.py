from dataclasses import replace

import numpy as np
import pytest
import xgboost

from treesim.learners.learner import Examples, build_learner

BOOSTER = {"kind": "xgboost", "rounds": 12, "learning_rate": 0.3, "min_child_weight": 1}
RIDGE = {"kind": "ridge", "alpha": 1.0}


def examples(count, seed):
    random = np.random.default_rng(seed)
    features = random.uniform(size=(count, 5))
    gold = 4 * (features[:, 0] > 0.5) + random.uniform(size=count)
    return Examples(features, gold, random.integers(3, size=count), np.full(count, "people"))


TRAIN, VAL = examples(150, 0), examples(60, 1)


def rmse(predicted, gold):
    return pytest.approx(np.sqrt(np.mean((predicted - gold) ** 2)), rel=1e-4)


def test_every_round_has_the_error_of_a_booster_trained_without_curves():
    learner = build_learner(BOOSTER).fit(TRAIN.watching(VAL), 3)
    settings = {"eta": 0.3, "max_depth": 4, "subsample": 0.8, "colsample_bytree": 0.3, "seed": 3}
    plain = xgboost.train(settings, xgboost.DMatrix(TRAIN.features, TRAIN.gold), 12)
    (curve,) = learner.curves().values()
    for measure, split in ("train_rmse", TRAIN), ("val_rmse", VAL):
        staged = (
            plain.inplace_predict(split.features, iteration_range=(0, end)) for end in range(1, 13)
        )
        assert curve[measure].tolist() == [rmse(each, split.gold) for each in staged]


def test_watched_labels_have_no_say_in_early_stopping():
    settings = BOOSTER | {"rounds": 200, "patience": 3, "log_target": True}
    alone = build_learner(settings).fit(TRAIN, 0)
    misled = build_learner(settings).fit(TRAIN.watching(replace(VAL, gold=5 - VAL.gold)), 0)
    assert np.array_equal(alone.predict(VAL.features), misled.predict(VAL.features))
    (curve,) = misled.curves().values()
    best = curve["holdout_rmsle"].argmin()
    assert len(curve["train_rmsle"]) == best + 4
    predicted = np.log1p(misled.predict(VAL.features))
    assert curve["val_rmsle"][best] == rmse(predicted, np.log1p(5 - VAL.gold))


def test_out_of_fold_refits_give_the_validation_curve_without_synthetic_pairs():
    real = np.arange(150) < 120
    data = replace(TRAIN, sources=np.where(real, "people", ""))
    learner = build_learner(BOOSTER).fit(data, 0)
    assert list(learner.curves()[()]) == ["train_rmse"]
    predicted = learner.out_of_fold(data, 0)
    assert learner.curves()[()]["val_rmse"][-1] == rmse(predicted[real], data.gold[real])


@pytest.mark.parametrize(
    ("description", "path"),
    [
        ({"kind": "levelled", "learner": BOOSTER}, ()),
        (BOOSTER | {"select": 3, "pls": 2}, ()),
        ({"kind": "average", "members": {"trees": BOOSTER}}, ("trees",)),
        ({"kind": "top_k", "k": 1, "members": {"trees": BOOSTER | {"select": 2}}}, ("trees",)),
    ],
)
def test_curves_are_found_inside_other_learners(description, path, tmp_path):
    learner = build_learner(description).fit(TRAIN.watching(VAL), 0)
    assert learner.curves()[path]["val_rmse"][-1] == rmse(learner.predict(VAL.features), VAL.gold)
    learner = build_learner(description).fit(TRAIN, 0)
    held_out = learner.out_of_fold(TRAIN, 0)
    # top_k clips its out-of-fold scores.
    assert learner.curves()[path]["val_rmse"][-1] == pytest.approx(
        np.sqrt(np.mean((held_out - TRAIN.gold) ** 2)), rel=0.01
    )
    learner.save(tmp_path)
    loaded = build_learner(description)
    loaded.load(tmp_path)
    assert loaded.curves() == {}


def test_other_members_have_no_curves():
    learner = build_learner({"kind": "average", "members": {"a": RIDGE, "b": BOOSTER}})
    assert list(learner.fit(TRAIN, 0).curves()) == [("b",)]
