import re

import numpy as np
import pytest

from treesim.data.benchmarks.jobs import JOBS, load_job
from treesim.data.benchmarks.paraphrases import pairs_by_intent
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import gold_scores
from treesim.errors import ConfigError
from treesim.metrics.measures import auc, pearson


def share_of_reference(pair):
    text, reference = (set(re.findall(r"\w+", each.lower())) for each in pair.typed)
    return len(text & reference) / max(len(reference), 1)


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "size", "baseline"),
    [
        ("scientsbank", 4562, 0.773),
        ("triviaqa", 1940, 0.748),
        ("quora", 10000, 0.700),
        ("paws", 8000, 0.537),
        ("wmt17", 3795, 0.509),
    ],
)
def test_the_quick_form_is_the_one_that_the_figures_are_of(name, size, baseline):
    whole, quick = load_job(name), load_job(name, quick=True).test
    assert (len(whole.test), len(quick)) == (size, 400)
    assert not np.isin(pair_hashes(whole.train), pair_hashes(whole.test)).any()
    measure = auc if JOBS[name].labels == "yes_no" else pearson
    figure = measure(list(map(share_of_reference, quick)), gold_scores(quick))
    assert figure == pytest.approx(baseline, abs=0.0006)


@pytest.mark.real_data
def test_the_jobs_in_other_languages():
    mlqe, pawsx = load_job("mlqe"), load_job("pawsx")
    assert (len(mlqe.train), len(mlqe.test)) == (14000, 2000)
    assert {pair.languages for pair in mlqe.test} == {("et", "en"), ("ro", "en")}
    assert {pair.subset for pair in pawsx.test} == {"de", "es", "fr", "zh"}
    assert not any("NS" in pair.typed for pair in pawsx.test)


@pytest.mark.parametrize("settings", [{"quick": "yes"}, {"rows": 0}, {"rows": 9, "quick": True}])
def test_a_faulty_size_is_refused(settings):
    with pytest.raises(ConfigError, match=r"data\.quick"):
        load_job("paws", **settings)


def test_questions_are_paired_with_others_and_labelled_by_intent():
    intents = {f"{verb} my {thing}": verb for verb in ("lock", "find") for thing in ("card", "key")}
    pairs = pairs_by_intent(list(intents.items()))
    assert {pair.first for pair in pairs} == intents.keys()
    for pair in pairs:
        assert pair.first != pair.second
        assert pair.gold == 5 * (intents[pair.first] == intents[pair.second])
