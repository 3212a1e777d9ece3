"""A model whose rules serve only the cap skips them for most pairs, and scores as if it did not."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.features import alignment
from treesim.features.family import Training
from treesim.learners.linear import Ridge
from treesim.runtime import parallel
from treesim.scoring.adaptation import Labelled, adapt
from treesim.training.recipes.fitting import fit_recipe
from treesim.training.recipes.scorer import ScorerRecipe

CONFLICT = "The old man bought 3 red apples today.", "The old man bought 5 red apples today."
UNRELATED = "Taxes rose by 3 points.", "A kitten sleeps on 5 cushions."
SHARED = "The shop opens at nine. It sells bread and cheese to the whole village. "
LONG = SHARED + "Two dogs guard it.", SHARED + "Taxes do not rise."
LABELLED = load_benchmark("sample").test
PAIRS = [CONFLICT, UNRELATED, LONG, ("", "a"), *(it.typed for it in LABELLED[:126])]
RULES = {"conflicts": {"similarity": "vectors", "entities": False}}
RECIPE = {"name": "own", "pipeline": "small", "features": RULES | {"centroid": {}}}
RECIPE |= dict.fromkeys(("calibrated", "spread", "rewrite", "by_sentence", "cap_only"), True)
RECIPE |= {"cap": 0.73}


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    folder, sample = tmp_path_factory.mktemp("cap_only") / "model", load_benchmark("sample")
    data = replace(sample, train=sample.train[:100], val=(), test=sample.test[:5])
    training = Training(data, np.arange(100) % 2, 0, None, {}, True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("treesim.training.recipes.scorer.LEAST_PAIRS", 50)
        recipe = ScorerRecipe(RECIPE, {"kind": "ridge", "alpha": 1})
        fit_recipe(recipe, training, False, folder.parent).scorer.save(folder)
    return treesim.load(folder)


@pytest.fixture(scope="module")
def eager(scorer):
    """Reasons need the rules for every pair."""
    return scorer.estimate_and_explain(PAIRS)[0]


def test_the_learner_and_the_interval_do_not_read_the_rules(scorer):
    *learned, flag, scaled = scorer.model.columns
    assert (flag, scaled) == ("conflicts.decisive", "conflicts.decisive_scaled")
    assert {name.split(".")[0] for name in learned} == {"centroid"}
    assert len(scorer.spread.scaling["mean"]) == len(learned)
    assert scorer.model.calibration.scores(scorer.model.learner.start) == pytest.approx(3.5)


@pytest.mark.parametrize(("pair", "aligned"), [(CONFLICT, 1), (UNRELATED, 0), (LONG, 1)])
def test_only_a_pair_that_needs_the_rules_is_aligned(scorer, monkeypatch, pair, aligned):
    calls, align = [], alignment.align_sentences
    monkeypatch.setattr(alignment, "align_sentences", lambda *it: calls.append(it) or align(*it))
    scorer.score([pair])
    assert len(calls) == aligned


def test_the_shortcut_changes_no_estimate_in_any_batch(scorer, eager):
    assert eager[0, 0] < 3.9
    assert scorer.estimate(PAIRS) == pytest.approx(eager, abs=1e-9)
    alone = np.vstack([scorer.estimate([pair]) for pair in PAIRS[:12]])
    assert alone == pytest.approx(eager[:12], abs=1e-9)


@pytest.mark.parametrize("way", ["forks", "staged", "learner at home", "new processes"])
def test_other_processes_agree(scorer, eager, monkeypatch, way):
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    forks = way != "new processes" and sys.platform == "linux"
    monkeypatch.setattr(parallel, "_can_fork", lambda: forks)
    monkeypatch.setattr(parallel, "REPAYS_A_START", 0)
    if way == "staged":
        monkeypatch.setattr("treesim.model.extraction.is_light", lambda _: False)
        monkeypatch.setattr("treesim.model.extraction.FAMILY_SHARE", 8)
    if way == "learner at home":
        monkeypatch.setattr(Ridge, "forks", False)
    try:
        assert scorer.estimate(PAIRS) == pytest.approx(eager, abs=1e-9)
    finally:
        if not forks:
            parallel._workers().shutdown()
            parallel._workers.cache_clear()


def test_features_and_contributions_are_whole(scorer, eager):
    assert scorer.feature_matrix(PAIRS)[eager[:, 0] < 3, -2].any()
    why = scorer.explain(*CONFLICT)
    assert list(why.contributions) == ["conflicts", "centroid", "cap", "calibration"]
    assert why.contributions["cap"] < 0
    assert why.base + sum(why.contributions.values()) == pytest.approx(why.score)


def test_an_adapted_model_still_has_the_rules_column(scorer, tmp_path):
    flagged = scorer.feature_matrix(LABELLED)[:, -2]
    pairs = [replace(it, gold=it.gold * (1 - no)) for it, no in zip(LABELLED, flagged, strict=True)]
    adapt(scorer, Labelled(pairs, scorer.scale, False, None)).scorer.save(tmp_path / "own")
    adapted = treesim.load(tmp_path / "own")
    some = PAIRS[:20]
    assert adapted.estimate(some) == pytest.approx(adapted.estimate_and_explain(some)[0])


@pytest.mark.parametrize("change", [{"cap": None}, {"features": RULES}])
def test_without_a_cap_or_another_family_the_learner_reads_the_rules(change):
    columns = ["conflicts.decisive"]
    assert ScorerRecipe(RECIPE, {"kind": "ridge"}).unlearned(columns) == columns
    assert ScorerRecipe(RECIPE | change, {"kind": "ridge"}).unlearned(columns) == []
