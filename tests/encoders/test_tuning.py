import numpy as np
import pytest
import torch
import transformers
from scipy.special import softmax
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from treesim.encoders import deberta_torch
from treesim.encoders.adapter import Adapter
from treesim.encoders.entailment import Entailment, load_entailment
from treesim.encoders.hub import find_pretrained
from treesim.encoders.tuning import Example, Tuning, tuned

EXAMPLES = [
    Example("A dog barks.", "red", 1.0, None),
    Example("A dog barks at the moon all night.", "green", 0.0, True),
    Example("The committee met.", "blue", 0.0, False),
    Example("Rain is on its way.", "black", 0.0, None),
    Example("It may be so.", "white", 0.5, False),
]
PAIRS = [it[:2] for it in EXAMPLES]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny random DeBERTa-v3."""
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **{"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 3},
        **{"relative_attention": True, "share_att_key": True, "position_biased_input": False},
        **{"norm_rel_ebd": "layer_norm", "pos_att_type": ["p2c", "c2p"], "position_buckets": 8},
        **{"vocab_size": 30522, "initializer_range": 0.3, "max_position_embeddings": 64},
        **{"intermediate_size": 32, "pooler_hidden_size": 16},
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
    )
    made = tmp_path_factory.mktemp("deberta")
    AutoModelForSequenceClassification.from_config(config).save_pretrained(made)
    encoder = find_pretrained("sentence-transformers/all-MiniLM-L6-v2", None).folder
    AutoTokenizer.from_pretrained(encoder).save_pretrained(made)
    return made


@pytest.fixture(scope="module")
def adapter(folder):
    settings = Tuning(rank=4, layers=2, epochs=150, batch_size=5, learning_rate=0.01)
    return tuned(folder, EXAMPLES, settings, "cpu", 0)


def test_a_padded_batch_gets_the_logits_of_transformers(folder):
    model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    texts = [*PAIRS, (" ".join(map(str, range(40))), "far")]
    ids = [torch.tensor(tokenizer(*it).input_ids) for it in texts]
    with torch.no_grad():
        expected = torch.vstack([model(it[None]).logits for it in ids])
        found = deberta_torch.logits(model, pad_sequence(ids, True, -1))
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_either_runtime_gives_what_the_adapter_learned(folder, adapter, device):
    before, after = (
        softmax(Entailment(folder, device, False, it).logits(PAIRS), axis=1)
        for it in (None, adapter)
    )
    known = [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0.5, 0.5]]
    np.testing.assert_allclose(after[[0, 1, 2, 4]], known, atol=0.1)
    assert after[3, 1] < 0.1
    assert abs(before - after).max() > 0.5


def test_the_lower_layers_are_left_alone(adapter):
    layers = {name.split(".")[3] for name in adapter.arrays if ".layer." in name}
    assert layers == {"1", "2"}


def test_two_copies_of_an_adapter_share_one_loaded_model(folder, adapter, tmp_path):
    adapter.write(tmp_path / "adapter")
    copy = Adapter.read(tmp_path / "adapter")
    assert load_entailment(folder, adapter=copy) is load_entailment(folder, adapter=adapter)
    other = Adapter.of({name: 2 * it for name, it in adapter.arrays.items()})
    assert load_entailment(folder, adapter=other) is not load_entailment(folder, adapter=adapter)
