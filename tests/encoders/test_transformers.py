import os

import numpy as np
import pytest
import torch
import transformers
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.encoders import matching
from treesim.encoders.bags import compare_bags
from treesim.encoders.entailment import Entailment, load_entailment
from treesim.encoders.hub import find_pretrained
from treesim.encoders.sentence import Encoder, load_encoder
from treesim.errors import ResourceError

TEXTS = ["A dog barks.", "The unremarkable committee postponed its decision again.", "", "猫"]


@pytest.fixture(scope="module")
def encoder_folder():
    return find_pretrained("sentence-transformers/all-MiniLM-L6-v2", None).folder


@pytest.fixture(scope="module")
def nli_folder():
    return find_pretrained("cross-encoder/nli-MiniLM2-L6-H768", None).folder


def plain_output(head, folder, *texts):
    with torch.no_grad():
        tokens = AutoTokenizer.from_pretrained(folder)(*texts, return_tensors="pt")
        return head.from_pretrained(folder)(**tokens)[0][0].numpy()


def test_batched_vectors_match_one_text_at_a_time(encoder_folder):
    encodings = load_encoder(encoder_folder).encode(TEXTS)
    for text, encoding in zip(TEXTS, encodings, strict=True):
        states = plain_output(AutoModel, encoder_folder, text)
        np.testing.assert_allclose(encoding.vector, states.mean(axis=0), atol=1e-4)
    assert encodings[0].words == ["A", "dog", "barks", "."]
    dog = plain_output(AutoModel, encoder_folder, TEXTS[0])[2]
    np.testing.assert_allclose(encodings[0].word_vectors[-1, 1], dog, atol=1e-4)


def test_batched_logits_match_one_pair_at_a_time(nli_folder):
    pairs = [(TEXTS[0], "An animal makes a noise."), (TEXTS[1], TEXTS[0])]
    model = load_entailment(nli_folder)
    logits = model.logits(pairs)
    expected = [
        plain_output(AutoModelForSequenceClassification, nli_folder, *pair) for pair in pairs
    ]
    np.testing.assert_allclose(logits, expected, atol=1e-4)
    assert model.labels[logits[0].argmax()] == "entailment"


@pytest.mark.parametrize("text", ["Many words follow here. " * 150 + "The end.", "長" * 700])
def test_a_long_text_is_read_whole(encoder_folder, text):
    encoder = load_encoder(encoder_folder)
    parts = encoder.transformer.windows((text,))
    assert len(parts) > 2
    assert "".join(part for (part,), _ in parts) == text
    one, other = encoder.encode([text, text[:-4] + "zebra"])
    assert not np.allclose(one.vector, other.vector)


def test_a_folder_is_known_by_its_weights_and_must_be_the_right_kind(encoder_folder):
    assert find_pretrained(str(encoder_folder), None).folder == encoder_folder
    with pytest.raises(ResourceError, match="Name an NLI model"):
        load_entailment(encoder_folder)


def test_word_matching_by_hand():
    first, second = np.array([[3.0, 0], [0, 1]]), np.array([[1.0, 0]])
    matched = matching.Matching(first, second)
    assert matched.columns()[:6] == pytest.approx([0.5, 1, 0.75, 1, 0, 1])
    assert matched.columns() == pytest.approx(matching.Matching(second, first).columns())
    assert matched.links(0.5) == {(0, 0)}


def test_matching_in_blocks_changes_nothing(monkeypatch):
    sides = np.split(np.random.default_rng(0).normal(size=(30, 5)), [13])
    rarities = [np.arange(len(side)) for side in sides]
    whole = compare_bags(sides, rarities), matching.Matching(*sides).links(0.5)
    monkeypatch.setattr(matching, "BLOCK", 60)
    np.testing.assert_allclose(
        compare_bags(sides, rarities), whole[0], rtol=1e-5
    )  # blocks are in single precision
    assert matching.Matching(*sides).links(0.5) == whole[1]


def test_int8_stays_near_float32_and_ignores_its_batch(nli_folder):
    pairs = [(pair.first, pair.second) for pair in load_benchmark("sample").test[:30]]
    exact = load_entailment(nli_folder).logits(pairs)
    model = load_entailment(nli_folder, "cpu", True)
    quantised = model.logits(pairs)
    assert 0.995 < np.corrcoef(exact.ravel(), quantised.ravel())[0, 1] < 1 - 1e-9
    np.testing.assert_array_equal([model.logits([pair])[0] for pair in pairs], quantised)


@pytest.mark.parametrize("device", ["cpu:0", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_torch_on_a_device_agrees_with_onnx_runtime(encoder_folder, nli_folder, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    by_torch, by_onnx = (load_encoder(encoder_folder, each) for each in (device, "cpu"))
    assert type(by_torch.transformer.model) is not type(by_onnx.transformer.model)
    for one, other in zip(by_torch.encode(TEXTS), by_onnx.encode(TEXTS), strict=True):
        np.testing.assert_allclose(one.word_vectors, other.word_vectors, atol=1e-3)
    logits = [Entailment(nli_folder, each, False).logits([TEXTS[:2]]) for each in (device, "cpu")]
    np.testing.assert_allclose(*logits, atol=1e-3)


@pytest.mark.parametrize("architecture", ["Bert", "XLMRoberta", "DistilBert"])
def test_a_small_random_classifier_matches_transformers(encoder_folder, tmp_path, architecture):
    """The first two run as an ONNX graph, with an odd number of layers, and the last in torch."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 3}
    labels = {0: "entailment", 1: "neutral"}
    config = getattr(transformers, f"{architecture}Config")(
        **sizes, vocab_size=30522, initializer_range=0.5, id2label=labels
    )
    AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(encoder_folder)
    tokenizer.save_pretrained(tmp_path)
    tokens = tokenizer(
        *TEXTS[:2], return_tensors="pt", return_token_type_ids=architecture != "DistilBert"
    )
    expected = AutoModelForSequenceClassification.from_pretrained(tmp_path)(**tokens).logits
    logits = Entailment(tmp_path, "cpu", False).logits([TEXTS[:2]])
    np.testing.assert_allclose(logits, expected.detach(), atol=1e-4)


def test_onnx_runtime_is_told_to_report_nothing(encoder_folder, monkeypatch):
    load_encoder(encoder_folder)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    Encoder(encoder_folder, "cpu")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_an_unusable_device_is_refused_by_name():
    with pytest.raises(treesim.TreesimError, match="device 'cuda:99' cannot be used"):
        treesim.load("multilingual", device="cuda:99")


def test_repeated_words_are_compared_once_to_the_same_values(monkeypatch):
    random = np.random.default_rng(0)
    sides = np.split(random.normal(size=(12, 5))[random.integers(12, size=40)], [15])
    rarities = [np.arange(len(side)) for side in sides]
    plain = compare_bags(sides, rarities), matching.Matching(*sides).links(0.5)
    monkeypatch.setattr(matching, "LONG", 1)
    assert len(matching.distinct(sides[1])[0]) <= 12
    np.testing.assert_allclose(compare_bags(sides, rarities), plain[0], atol=1e-12)
    assert matching.Matching(*sides).links(0.5) == plain[1]


@pytest.mark.parametrize(("words", "stored"), [(1, "float"), (3, "half"), (40, "float")])
def test_a_small_random_deberta_matches_transformers(encoder_folder, tmp_path, words, stored):
    """With 8 buckets, the longer texts reach the shared buckets and the last one."""
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **{"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 3},
        **{"relative_attention": True, "share_att_key": True, "position_biased_input": False},
        **{"norm_rel_ebd": "layer_norm", "pos_att_type": ["p2c", "c2p"], "position_buckets": 8},
        **{"vocab_size": 30522, "initializer_range": 0.5, "max_position_embeddings": 64},
        id2label={0: "entailment", 1: "neutral"},
    )
    model = AutoModelForSequenceClassification.from_config(config).eval()
    getattr(model, stored)().save_pretrained(tmp_path)
    model.float()
    tokenizer = AutoTokenizer.from_pretrained(encoder_folder)
    tokenizer.save_pretrained(tmp_path)
    pair = " ".join(map(str, range(words))), TEXTS[0]
    with torch.no_grad():
        plain = model(**tokenizer(*pair, return_tensors="pt"), output_hidden_states=True)
    states, end = plain.hidden_states[2][0], len(tokenizer(pair[0]).input_ids)
    means = states[1 : end - 1].mean(dim=0), states[end:-1].mean(dim=0)
    expected = torch.hstack([plain.logits[0], states[0], *means])
    for device, kind in ("cpu", "OnnxModel"), ("cpu:0", "TorchModel"):
        ours = Entailment(tmp_path, device, False)
        assert type(ours.transformer.model).__name__ == kind
        (reading,) = ours.readings([pair])
        np.testing.assert_allclose([*reading[:2], *reading[-48:]], expected, atol=1e-3)
