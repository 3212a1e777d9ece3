import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from treesim.encoders import matching
from treesim.encoders.entailment import Entailment, load_entailment
from treesim.encoders.hub import find_pretrained
from treesim.encoders.sentence import load_encoder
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
    (parts,) = encoder.transformer.windows([(text,)])
    assert len(parts) > 2
    assert "".join(part for (part,) in parts) == text
    one, other = encoder.encode([text, text[:-4] + "zebra"])
    assert not np.allclose(one.vector, other.vector)


def test_a_folder_is_known_by_its_weights_and_must_be_the_right_kind(encoder_folder):
    assert find_pretrained(str(encoder_folder), None).folder == encoder_folder
    with pytest.raises(ResourceError, match="Name an NLI model"):
        Entailment(encoder_folder)


def test_word_matching_by_hand():
    first, second = np.array([[3.0, 0], [0, 1]]), np.array([[1.0, 0]])
    assert matching.match_words(first, second)[:6] == pytest.approx([0.5, 1, 0.75, 1, 0, 1])
    assert matching.match_words(first, second) == pytest.approx(matching.match_words(second, first))
    assert matching.mutual_links(first, second, 0.5) == {(0, 0)}
