"""Checkpoints that differ from the shipped ones, against the libraries that wrote them."""

import json
import shutil

import numpy as np
import pytest
import transformers
from safetensors.numpy import load_file, save_file

from treesim.encoders.checkpoint import load_tokenizer
from treesim.encoders.hub import find_pretrained
from treesim.encoders.sentence import Encoder
from treesim.errors import DataError, ResourceError

TEXT = "Café Dogs bark at 猫猫."
BERT, ROBERTA = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/nli-MiniLM2-L6-H768"


def change(path, **settings):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | settings))


def copy_tokenizer(name, folder):
    for path in find_pretrained(name, None).folder.glob("tokenizer*.json"):
        shutil.copyfile(path, folder / path.name)


def tiny(folder, architecture="Bert"):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = getattr(transformers, f"{architecture}Config")(
        **sizes, intermediate_size=8, vocab_size=30522, max_position_embeddings=40
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    copy_tokenizer(BERT, folder)
    return folder


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (BERT, {"do_lower_case": False}),
        (BERT, {"strip_accents": False, "tokenize_chinese_chars": False}),
        (BERT, {"do_lower_case": False, "tokenizer_class": "PreTrainedTokenizerFast"}),
        (ROBERTA, {"add_prefix_space": True, "tokenizer_class": "RobertaTokenizer"}),
    ],
)
def test_tokens_are_those_of_transformers(tmp_path, name, settings):
    copy_tokenizer(name, tmp_path)
    change(tmp_path / "tokenizer_config.json", **settings)
    tokenizer = load_tokenizer(tmp_path)
    tokenizer.no_padding()
    expected = transformers.AutoTokenizer.from_pretrained(tmp_path)(TEXT)["input_ids"]
    assert tokenizer.encode(TEXT).ids == expected


def test_a_model_saved_by_todays_sentence_transformers(tmp_path):
    library = pytest.importorskip("sentence_transformers")
    model = library.SentenceTransformer(str(tiny(tmp_path / "plain")), device="cpu")
    model[1].pooling_mode, model.max_seq_length = "cls", 24
    model.save(str(tmp_path / "saved"), create_model_card=False)
    encoder = Encoder(tmp_path / "saved", "cpu")
    assert encoder.transformer.window == 24
    np.testing.assert_allclose(encoder.encode([TEXT])[0].vector, model.encode(TEXT), atol=1e-4)


def test_modules_that_are_not_applied_are_named(tmp_path, caplog):
    modules = [{"type": f"st.models.{kind}", "path": kind} for kind in ("Pooling", "Dense")]
    (tiny(tmp_path) / "modules.json").write_text(json.dumps(modules))
    change(tmp_path / "Pooling/config.json", pooling_mode="max")
    Encoder(tmp_path, "cpu")
    assert "specifies Dense and max. Only mean pooling" in caplog.text


def test_a_cased_model_that_was_trained_in_lower_case(tmp_path):
    change(tiny(tmp_path) / "tokenizer_config.json", do_lower_case=False)
    change(tmp_path / "sentence_bert_config.json", do_lower_case=True)
    upper, lower = Encoder(tmp_path, "cpu").encode(["DOGS", "dogs"])
    np.testing.assert_allclose(upper.vector, lower.vector, atol=1e-6)


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_the_window_fits_the_position_vectors(tmp_path, device):
    encoder = Encoder(tiny(tmp_path, "Roberta"), device)
    assert encoder.transformer.window == 38
    assert len(encoder.encode(["dog " * 100])[0].words) == 100


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_a_missing_weight_is_not_made_up(tmp_path, device):
    weights = load_file(path := tiny(tmp_path) / "model.safetensors")
    del weights["encoder.layer.0.output.dense.weight"]
    save_file(weights, path, {"format": "pt"})
    with pytest.raises(ResourceError, match=r"lacks the weight encoder\.layer\.0"):
        Encoder(tmp_path, device)


def test_a_damaged_tokenizer_is_named(tmp_path):
    (tiny(tmp_path) / "tokenizer.json").write_text("{")
    with pytest.raises(ResourceError, match=r"tokenizer\.json"):
        Encoder(tmp_path, "cpu")


def test_a_word_wider_than_the_window_is_refused(tmp_path):
    change(tiny(tmp_path) / "sentence_bert_config.json", max_seq_length=8)
    with pytest.raises(DataError, match="window of 8 tokens"):
        Encoder(tmp_path, "cpu").encode(["猫" * 20])
