import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import xgboost

import treesim
from treesim.encoders import agreement, transformer
from treesim.encoders.entailment import Entailment, load_entailment
from treesim.encoders.onnx_model import OnnxModel
from treesim.encoders.sentence import load_encoder
from treesim.errors import ModelError
from treesim.features.pretrained import EncoderCosines, EncoderRelevance
from treesim.learners.boosting import XGBoost
from treesim.model import probes
from treesim.resources.model_folder import SHIPPED, find_model, read_index
from treesim.runtime import versions
from treesim.scoring.scorer import Scorer

SAVED = Path(__file__).parent / "format1"
PAIR = [("A man plays the guitar.", "A man is playing a guitar.")]


@pytest.fixture(scope="module")
def boosted(tmp_path_factory):
    treesim.load(SAVED / "2632c53-stack").save(folder := tmp_path_factory.mktemp("boosted"))
    return folder


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    treesim.load(SAVED / "judge-spread").save(folder := tmp_path_factory.mktemp("judged"))
    return folder


@pytest.fixture
def new_process():
    """No transformer is loaded before the test, and none that it spoils outlives it."""
    caches = load_encoder, load_entailment, agreement._run
    for each in caches:
        each.cache_clear()
    yield
    for each in caches:
        each.cache_clear()


def shift_predictions(monkeypatch, shift):
    predict = XGBoost.predict
    monkeypatch.setattr(XGBoost, "predict", lambda self, rows: predict(self, rows) + shift)


def test_a_wrong_base_score_is_refused_and_the_library_is_named(boosted, monkeypatch):
    shift_predictions(monkeypatch, 0.02)
    monkeypatch.setattr(versions, "version", lambda library: "0.1")
    with pytest.raises(ModelError, match=r"predicts different values.*xgboost\S* has gone from 3"):
        treesim.load(boosted)


def test_another_processors_rounding_is_accepted(boosted, monkeypatch):
    before = treesim.load(SAVED / "2632c53-stack").score(PAIR)
    shift_predictions(monkeypatch, 1e-5)
    assert treesim.load(boosted).score(PAIR) == pytest.approx(before, abs=1e-4)


def test_an_old_xgboost_is_refused_by_a_model_without_probes(monkeypatch):
    monkeypatch.setattr(xgboost, "__version__", "3.0.5")
    with pytest.raises(ModelError, match=r"XGBoost 3\.0\.5 would misread"):
        treesim.load(SAVED / "2632c53-stack")


def test_lost_probes_are_a_damaged_model(boosted, tmp_path):
    (shutil.copytree(boosted, tmp_path / "copy") / probes.PROBES).unlink()
    with pytest.raises(ModelError, match=r"lacks its file probes\.json"):
        treesim.load(tmp_path / "copy")


def test_a_change_of_our_own_rules_is_not_refused(judged, monkeypatch):
    before = treesim.load(judged).score(PAIR)
    read = Scorer.read
    monkeypatch.setattr(
        Scorer, "read", lambda self, it, **_: read(self, replace(it, first="A flute."))
    )
    monkeypatch.setattr(agreement, "TEXTS", ("Another text.", "And one more."))
    assert treesim.load(judged).score(PAIR) < before


@pytest.mark.parametrize("spoiled", ["all-MiniLM-L6-v2", "nli-MiniLM2-L6-H768"])
def test_a_transformer_is_checked_when_it_is_first_used(judged, new_process, monkeypatch, spoiled):
    weight = OnnxModel._weight

    def misread(self, name):
        wrong = spoiled in str(self.path) and name == "encoder.layer.2.output.dense.weight"
        return weight(self, name) * (0.5 if wrong else 1)

    monkeypatch.setattr(OnnxModel, "_weight", misread)
    scorer = treesim.load(judged)
    assert load_encoder.cache_info().misses == load_entailment.cache_info().misses == 0
    for _ in range(2):
        with pytest.raises(ModelError, match=f"{spoiled} gives other outputs"):
            scorer.score(PAIR)


def test_another_tokeniser_is_refused(judged, new_process, monkeypatch):
    load = transformer.onnx_model.load_tokenizer

    def cased(folder):
        tokenizer = load(folder)
        tokenizer.normalizer.lowercase = False
        return tokenizer

    monkeypatch.setattr(transformer.onnx_model, "load_tokenizer", cased)
    families = treesim.load(judged).model.families
    relevance = EncoderRelevance(families["encoder"].model, families["encoder"].revision)
    relevance.probes_ = families["encoder"].probes_
    for family in families["encoder"], families["nli"]._screen, relevance:
        with pytest.raises(ModelError, match="splits text into other tokens"):
            EncoderCosines.embed(family, ["A dog."])


def test_int8_and_float32_accept_each_other_but_not_a_broken_network(judged, monkeypatch):
    folder = treesim.load(judged).model.families["nli"].pretrained.folder
    exact, rounded = (Entailment(folder, "cpu", int8).transformer for int8 in (False, True))
    for saved, used in (exact, rounded), (rounded, exact):
        probe = agreement.TransformerProbe.of(saved)
        assert probe.error(used) > agreement.TOLERANCE
        probe.check(used, "judge")
    # Full 8-bit weights overflow without VNNI. These overflow on every processor.
    monkeypatch.setattr("treesim.encoders.bert_graph.WEIGHT_STEPS", 255)
    with pytest.raises(ModelError, match="gives other outputs"):
        probe.check(Entailment(folder, "cpu", True).transformer, "judge")


def test_saving_again_keeps_the_probes_and_loads_no_transformer(judged, new_process, tmp_path):
    treesim.load(judged).save(tmp_path)
    first, again = (json.loads((it / probes.PROBES).read_text()) for it in (judged, tmp_path))
    assert again == first
    assert len(first["transformers"]) == 2
    assert np.shape(first["learner"]["predictions"]) == (probes.ROWS,)
    assert load_encoder.cache_info().misses == load_entailment.cache_info().misses == 0


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_models_have_probes(name):
    assert probes.PROBES in read_index(find_model(name))["checksums"]


def test_the_probes_of_fast_import_no_heavy_library():
    heavy = {"torch", "spacy", "numba", "xgboost", "onnxruntime", "tokenizers"}
    code = f"import sys, treesim; treesim.load('fast'); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
