import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import Pair
from treesim.resources.model_folder import CHECKERS, SHIPPED, find_model

PAIRS = [
    ("A man is slicing an onion.", "A man cuts up an onion."),
    ("The clinic accepts walk-in patients.", "The clinic does not accept walk-in patients."),
    ("A man is slicing an onion.", "Interest rates fell again in March."),
]
# Rebuilding a model changes these on purpose. Nothing else may.
PINNED = {
    "fast": [4.849, 2.277, 0.089],
    "best": [4.797, 1.782, 0.083],
    "multilingual": [4.384, 1.984, 0.117],
    "fast-checker": [0.479, 0.112],
    "best-checker": [0.655, 0.08],
}
# Add a line for each rebuild: one version never stands for two models.
VERSIONS = {
    ("fast", "2"): "d8f828393dab8a07",
    ("fast", "3"): "04642c9eccb0bcf6",
    ("fast", "4"): "e5b120765182b234",
    ("fast", "5"): "2defb1a9156e7a44",
    ("best", "2"): "1d442636523d246f",
    ("best", "3"): "124c8643b28eed34",
    ("multilingual", "2"): "d2bc340bf2305997",
    ("multilingual", "3"): "6f343cd67bac9a41",
    ("fast-checker", "1"): "4b1cbbb0a3ae0066",
    ("fast-checker", "2"): "73e7354c7cc5121b",
    ("best-checker", "1"): "0f474a1e61134e15",
    ("best-checker", "2"): "8b03ceea70422a92",
    ("best-checker", "3"): "c80ea72f6b76b0df",
    ("fast-points", "1"): "9e57f74d4e179884",
    ("fast-points", "2"): "5e76a637a76c5a5c",
    ("best-points", "1"): "dcc955d49de83907",
    ("best-points", "2"): "f2f02a96736ee1a3",
}
SAMPLE = [(pair.first, pair.second) for pair in load_benchmark("sample").test[:40]]


@pytest.fixture(scope="module", params=SHIPPED)
def scorer(request):
    return treesim.load(request.param)


def test_pinned_scores_with_no_data_file(scorer, no_data):
    rounding = 0.01 if scorer.name == "fast" else 0.06  # int8's differs between processors
    assert scorer.score(PAIRS) == pytest.approx(PINNED[scorer.name], abs=rounding)


def test_a_version_names_one_model_and_is_shown(scorer):
    index = Path(treesim.__file__).parent / "models" / scorer.name / "model.json"
    assert json.loads(index.read_text())["digest"] == VERSIONS[scorer.name, scorer.version]
    comparison = treesim.compare(*PAIRS[0], model=scorer)
    assert comparison.to_dict()["model_version"] == scorer.version
    assert f"version {scorer.version}" in comparison.to_html()


@pytest.mark.parametrize("name", CHECKERS)
def test_a_checkers_version_names_one_model(name, no_data):
    index = json.loads((find_model(name) / "model.json").read_text())
    assert index["digest"] == VERSIONS[name, index["version"]]
    points = json.loads((find_model(name.replace("checker", "points")) / "model.json").read_text())
    assert points["digest"] == VERSIONS[points["name"], points["version"]]
    answers = ["The cold makes water spread out, so a block of it weighs less.", "It is white."]
    found = treesim.check(answers, ["Water expands when it freezes."] * 2, model=name)
    assert [each.probability for each in found] == pytest.approx(PINNED[name], abs=0.04)


def test_the_range_of_best_is_narrow_where_it_is_sure():
    doubtful = "The plan may work.", "Experts have looked at the plan."
    widths = np.diff(treesim.load("best").estimate([PAIRS[2], doubtful])[:, 1:])[:, 0]
    assert widths[0] < 1.5 < 2 < widths[1]


def test_scores_ignore_batch_order_sides_and_white_space(scorer):
    scores = scorer.score(SAMPLE)
    untidy = [(f" {b}\n", a.replace(" ", " \t ")) for a, b in reversed(SAMPLE)]
    np.testing.assert_allclose(scorer.score(untidy)[::-1], scores, atol=1e-4)
    np.testing.assert_allclose(
        [scorer.score([pair])[0] for pair in SAMPLE[:8]], scores[:8], atol=1e-4
    )


def test_identical_empty_and_odd_texts(scorer):
    assert scorer.score([("A cat.", " A  cat."), ("", "A cat."), ("", " ")]).tolist() == [5, 0, 5]
    texts = ["?!", "the", "zzqxv", "猫が好き", "🙂", "a\x00b", "\u200b", "²"]
    scores = scorer.score([(first, second) for first in texts for second in ("A cat.", "7")])
    assert ((scores >= 0) & (scores <= 5)).all()


@pytest.mark.parametrize("pair", [*PAIRS, PAIRS[0][::-1], ("Same.", "Same."), ("", "A cat.")])
def test_the_families_parts_add_up_to_the_learners_prediction(scorer, pair):
    explanation = scorer.explain(*pair)
    assert explanation.score == pytest.approx(scorer.score([pair])[0], abs=1e-4)
    (predicted,) = scorer.model.learner.predict(scorer.feature_matrix([Pair(*pair)]))
    names = [*scorer.model.families, *({"cap"} & explanation.contributions.keys())]
    parts = [explanation.contributions[name] for name in names]
    assert explanation.base + sum(parts) == pytest.approx(predicted, abs=1e-3)
    assert list(explanation.contributions) == [*names, "calibration"]
    assert explanation.interval[0] <= explanation.score <= explanation.interval[1]
    assert bool(explanation.flags) == (pair[0] == "")


def test_aligned_words_keep_the_callers_order(scorer):
    for first, second in ("Two dogs ran.", "A dog ran."), ("A dog ran.", "Two dogs ran."):
        assert (first.split()[1], second.split()[1]) in scorer.explain(first, second).aligned_words


@pytest.mark.parametrize("name", ["fast", "best"])
def test_english_models_name_a_difference_and_flag_what_they_cannot_read(name):
    scorer = treesim.load(name)
    assert [difference.kind for difference in scorer.explain(*PAIRS[1]).differences] == ["negation"]
    (flag,) = scorer.explain("A dog runs.", "El perro corre por la calle.").flags
    assert "second text seems to be in another language" in flag
    assert "mostly unknown words" in scorer.explain("zzqxv vxqzz", "A dog runs.").flags[0]


def test_the_default_model_flags_text_beyond_its_windows():
    scorer = treesim.load()
    assert scorer.name == "best"
    assert len(scorer.explain("The dog runs home. " * 120, "A dog runs.").flags) == 2


def test_one_model_reads_across_languages():
    others = ["Un perro corre por la playa.", "Bir köpek sahilde koşuyor.", "كلب يركض على الشاطئ."]
    scorer = treesim.load("multilingual")
    # Its judge takes the Arabic for a contradiction, in float32 too, as the model card warns.
    assert (scorer.score([("A dog runs on the beach.", it) for it in others]) > [4, 4, 3]).all()
    assert scorer.score([("Interest rates fell.", other) for other in others]).max() < 1.5


def test_fast_needs_no_download_no_cache_and_no_heavy_library(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "folder")
    places = dict.fromkeys(("TREESIM_CACHE", "TREESIM_PIPELINE", "HF_HOME"), nowhere)
    code = f"import sys, treesim; print(treesim.compare(*{PAIRS[1]}, model='fast').meaning);"
    code += "assert 'pandas' not in sys.modules;"
    code += f"treesim.check(*{[[it] for it in PAIRS[0]]}, model='fast');"
    code += "print(*sys.modules)"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | places, text=True
    )
    heavy = {"torch", "transformers", "onnxruntime", "spacy", "numba", "xgboost", "scipy.special"}
    assert heavy.isdisjoint(printed.split())
    assert "treesim.treelstm.aligned.scoring" in printed.split()


def test_best_reads_a_pair_once_without_torch_or_spacy(tmp_path):
    code = f"""
import sys, treesim
from treesim.encoders.transformer import Transformer
read, run = [], Transformer.run
def counted(model, inputs, *rest):
    read.extend(inputs * model.classifies)
    return run(model, inputs, *rest)
Transformer.run = counted
treesim.load("best").estimate_and_explain({PAIRS})
print(len(read), *sys.modules)
"""
    places = {"TREESIM_PIPELINE": str(tmp_path / "nowhere")}
    count, *modules = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | places, text=True
    ).split()
    assert int(count) == len(PAIRS)
    assert {"torch", "transformers", "spacy", "xgboost"}.isdisjoint(modules)


def test_fast_fits_in_25_megabytes_best_in_3_and_its_checker_in_4():
    def size(folder):
        files = (Path(treesim.__file__).parent / folder).rglob("*")
        return sum(path.stat().st_size for path in files if path.is_file())

    assert size("models/fast") + size("pipelines") < 25e6
    assert (
        sum(map(size, ["pipelines", *(f"models/fast{it}" for it in ("", "-checker", "-points"))]))
        < 30e6
    )
    assert size("models/best") < 3e6
    assert size("models/best-checker") + size("models/best-points") < 4e6
    assert size("models/multilingual") < 1e6
