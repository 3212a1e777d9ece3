"""The Tree-LSTM over transformers' states. Their first layers stand in for the costly ones."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import STS_SCALE, Dataset, Pair
from treesim.encoders.transformer import Transformer
from treesim.errors import ConfigError, ModelError
from treesim.features.analysis import Analysis
from treesim.features.contextual import WordStates
from treesim.features.family import Training, build_family
from treesim.text.parsing.parser import Parser

NLI, ENCODER = "cross-encoder/nli-MiniLM2-L6-H768", "sentence-transformers/all-MiniLM-L6-v2"
FAMILY = "model.features.treelstm"
LIGHT = [
    f"{FAMILY}.transformers.{it}" for it in (f"nli.model={NLI}", "nli.layer=1", "encoder.layer=1")
]
CONTEXTUAL = ["model=treelstm_contextual", "data=sample", *LIGHT]
BUDGET = "The council approved the budget on Monday."
REJECTED = "On Monday, the council rejected the budget after a long debate."


def analysed(*pairs):
    pairs = [each if isinstance(each, Pair) else Pair(*each) for each in pairs]
    return Analysis(pairs, Parser(False, False, pipeline="small"))


def states_of(reader, *pairs):
    analysis = analysed(*pairs)
    return list(reader.states(analysis.sentences, analysis))


@pytest.fixture
def read(monkeypatch):
    """The tokens of each input that a transformer reads."""
    inputs, run = [], Transformer.run

    def recording(self, given, *rest):
        inputs.extend((self.folder, *each.ids) for each in given)
        return run(self, given, *rest)

    monkeypatch.setattr(Transformer, "run", recording)
    return inputs


@pytest.fixture(scope="module")
def run(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contextual")
    train(folder, *CONTEXTUAL, f"{FAMILY}.network.max_epochs=8", f"{FAMILY}.network.batch_size=16")
    return folder


@pytest.fixture(scope="module")
def scorer(run):
    return treesim.load(run)


def test_a_word_is_the_mean_of_its_tokens_with_the_longer_text_first():
    reader, texts = WordStates(NLI, layer=2), ("Dogs bark", "The unremarkable zyzzyva sleeps")
    tokenizer, model = (it.from_pretrained(NLI) for it in (AutoTokenizer, AutoModel))

    def plain(*texts):
        tokens = tokenizer(*texts, return_tensors="pt")
        with torch.no_grad():
            states = model(**tokens, output_hidden_states=True).hidden_states[2][0].numpy()
        return [
            [states[slice(*tokens.word_to_tokens(0, n, side))].mean(axis=0) for n in range(count)]
            for side, count in enumerate(len(text.split()) for text in texts)
        ]

    expected = np.vstack(plain(*texts[::-1])[::-1])
    np.testing.assert_allclose(*states_of(reader, texts), expected, rtol=2e-3, atol=2e-3)
    both = (expected + np.vstack(plain(*texts))) / 2
    reader = WordStates(NLI, layer=2, both_ways=True)
    np.testing.assert_allclose(*states_of(reader, texts), both, rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("model", [NLI, ENCODER])
def test_every_word_of_a_long_text_gets_its_own_state(model):
    long = "The cat sat near a dog. " * 90 + "It saw a zebra."
    (states,) = states_of(WordStates(model, layer=1), (long, "A zebra."))
    first, second = analysed((long, "A zebra.")).sentences[0]
    lengths = np.linalg.norm(states, axis=1)
    assert len(states) == len(first) + len(second)
    assert lengths.min() > 0
    assert (
        first.words[(states[: len(first)] @ states[-2] / lengths[: len(first)]).argmax()] == "zebra"
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": ENCODER, "layer": 7}, "from 1 to 6"),
        ({"model": NLI, "keep": [6], "shared": True}, "from 1 to 5"),
        ({"model": ENCODER, "layer": 0}, "layer=0"),
        ({"model": ENCODER, "both_ways": True}, "by itself"),
        ({"model": ENCODER, "layers": 2}, "nearest is 'layer'"),
        ({"layer": 2}, "needs the setting model"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    family = {"kind": "treelstm", "network": {"aligned": True}, "transformers": {"a": settings}}
    with pytest.raises(ConfigError, match=message):
        build_family(family)


def test_it_learns_and_a_loaded_model_gives_the_runs_scores(run, scorer):
    table = pd.read_csv(run / "predictions.tsv", sep="\t")
    assert np.corrcoef(table.predicted, table.gold)[0, 1] > 0.6
    assert scorer.score(table[["first", "second"]]) == pytest.approx(table.predicted, abs=1e-3)
    family = json.loads((run / "model/model.json").read_text())["features"]["treelstm"]
    assert [len(each["revision"]) for each in family["transformers"].values()] == [40, 40]


def test_scoring_and_explaining_import_no_torch(run):
    program = (
        "import sys, treesim; scorer = treesim.load(sys.argv[1]);"
        "scorer.score([('A dog runs.', 'A cat sleeps.')]); scorer.explain('A dog.', 'A cat.');"
        "print(sorted({'torch', 'transformers', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, run], text=True) == "[]\n"


def test_scores_are_symmetric_and_do_not_depend_on_the_batch(scorer):
    pairs = [(each.first, each.second) for each in load_benchmark("sample").test[:40]]
    together = scorer.score(pairs := [("A dog runs.", "A cat runs."), *pairs])
    assert scorer.score([each[::-1] for each in pairs]) == pytest.approx(together, abs=1e-6)
    assert [scorer.score([each])[0] for each in pairs[:5]] == pytest.approx(together[:5], abs=1e-6)


@pytest.mark.parametrize("text", ["", "It rains. We stay in. Why?", "a \u200b 猫 😀", "?!"])
def test_odd_text_has_a_finite_score_and_explanation(scorer, text):
    for other in text, BUDGET:
        why = scorer.explain(text, other)
        assert 0 <= why.score <= 5
        assert np.isfinite([each.cost for each in why.phrases]).all()


def test_a_text_beyond_the_window_is_flagged_and_its_end_counts(scorer):
    start = "The cat sat near a dog, " * 40
    one, other = (
        scorer.explain(start + end, "A zebra ran.") for end in ("a zebra ran.", "or not.")
    )
    assert any("window of 256 tokens" in flag for flag in one.flags)
    assert one.score != other.score


def test_it_explains_with_links_and_the_cost_of_each_phrase(scorer):
    why, back = scorer.explain(BUDGET, REJECTED), scorer.explain(REJECTED, BUDGET)
    assert {(1, 4), (4, 7), (6, 1)} <= why.alignment
    costliest = max(why.phrases, key=lambda each: each.cost)
    assert {"rejected", "debate"} & {why.tokens[1][token] for token in costliest.second}
    assert {each.mirrored() for each in back.phrases} == set(why.phrases)


def test_another_job_reads_nothing_and_takes_a_users_cell(run, train, tmp_path, read):
    cell = f"+{FAMILY}.network.cell._target_=treesim.ChildSumCell"
    train(tmp_path, *CONTEXTUAL, "seed=1", cell, f"{FAMILY}.network.structure=chain")
    assert not read


def test_a_transformer_that_has_changed_is_refused(run, scorer):
    family = treesim.load(run).model.families["treelstm"]
    for probe in family.probes_.values():
        probe.outputs[0] = [-5 * value for value in probe.outputs[0]]
    with pytest.raises(ModelError, match="gives other outputs"):
        family.transform(analysed((BUDGET, REJECTED)))


def test_it_is_the_stacks_family_and_a_checkpoint_can_be(run, scorer, train, tmp_path):
    others = [f"model.features.{name}=null" for name in ("rtm", "mt", "alignment", "differences")]
    stack = "data=sample", "+model.pipeline=small", "learner=ridge", *others
    train(tmp_path / "own", "model=stack_contextual", *stack, *LIGHT)
    train(tmp_path / "adopted", "model=stack", *stack, f"{FAMILY}.checkpoint={run}")
    own, adopted = (treesim.load(tmp_path / name) for name in ("own", "adopted"))
    assert [each.input_size for each in own.model.families["treelstm"].networks_] == [1152] * 3
    column = adopted.model.families["treelstm"].transform(analysed((BUDGET, REJECTED)))
    assert column["score"] == pytest.approx(scorer.score([(BUDGET, REJECTED)]))


@pytest.mark.parametrize("order", [1, -1])
def test_the_judge_and_the_encoder_share_the_networks_pass(read, order):
    pairs = load_benchmark("sample").train[:6]
    training = Training(Dataset("mine", STS_SCALE, pairs), np.arange(6) % 3, 0, None, {}, True)
    named = {"nli": {"model": NLI, "int8": True}, "encoder": {"model": ENCODER}}

    def columns(analysis, shared):
        judge = build_family({"kind": "judge", "screen": ENCODER, "shared": shared} | named["nli"])
        encoder = build_family({"kind": "encoder", "shared": shared} | named["encoder"])
        return np.hstack([each.fit_transform(analysis, training) for each in (judge, encoder)])

    transformers = {name: each | {"shared": True} for name, each in named.items()}
    network = {"aligned": True, "links": False, "marks": False}
    family = {"kind": "treelstm", "network": network, "transformers": transformers}
    steps = build_family(family, "small").maker_.inputs, lambda it: columns(it, True)
    analysis = analysed(*pairs)
    _, together = [step(analysis) for step in steps[::order]][::order]
    assert len(read) == len(set(read)) == 6 + 12
    np.testing.assert_allclose(together, columns(analysed(*pairs), False), atol=2e-3)
