import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import AutoModel

from treesim.encoders import state_store
from treesim.encoders.entailment import load_entailment
from treesim.encoders.hub import find_pretrained
from treesim.encoders.state_store import LOGITS, StateStore
from treesim.encoders.transformer import load_layers

TEXTS = [f"A dog {'really ' * (number % 4)}barks {number} times." for number in range(24)]


@pytest.fixture(scope="module")
def folder():
    return find_pretrained("sentence-transformers/all-MiniLM-L6-v2", None).folder


@pytest.fixture
def reader(folder, monkeypatch):
    """Two layers of an encoder, some inputs for it, and a list of those that it has read."""
    monkeypatch.setattr(state_store, "CHUNK_TOKENS", 50)
    transformer, read = load_layers(folder, "cpu", False, 2), []
    run = transformer.run
    monkeypatch.setattr(transformer, "run", lambda *it: read.extend(it[0]) or run(*it))
    return transformer, [transformer.windows((text,))[0][1] for text in TEXTS], read


@pytest.mark.parametrize("device", ["cpu", "cpu:0"], ids=["onnx", "torch"])
def test_any_layer_is_that_of_the_whole_model(folder, device):
    transformer, store = load_layers(folder, device, False, 3), StateStore(None, "")
    ((_, tokens),) = transformer.windows((TEXTS[0],))
    store.fill(transformer, [tokens], [1, 3])
    with torch.no_grad():
        plain = AutoModel.from_pretrained(folder)(
            torch.tensor([tokens.ids]), output_hidden_states=True
        )
    for layer, found in zip([3, 1], *store.outputs([tokens], [3, 1]), strict=True):
        np.testing.assert_allclose(found, plain.hidden_states[layer][0], rtol=1e-3, atol=1e-4)


def test_a_classifier_reads_again_only_for_its_logits():
    folder = find_pretrained("cross-encoder/nli-MiniLM2-L6-H768", None).folder
    whole, part = load_entailment(folder).transformer, load_layers(folder, "cpu", False, 4)
    store, ((_, tokens),) = StateStore(None, ""), whole.windows(("A dog runs.", "It moves."))
    store.fill(part, [tokens], [4])
    ((logits, states),), (expected,) = store.run(whole, [tokens]), whole.run([tokens])
    np.testing.assert_allclose(logits, expected[0], atol=1e-6)
    np.testing.assert_allclose(states, expected[1], rtol=1e-3, atol=1e-4)
    assert len(next(store.outputs([tokens], [LOGITS]))[0]) == 3


def test_a_stopped_run_keeps_its_finished_chunks(reader, tmp_path, monkeypatch):
    transformer, inputs, read = reader
    with monkeypatch.context() as patch:
        run = transformer.run

        def stopping(*given):
            if len(read) > 10:
                raise KeyboardInterrupt
            return run(*given)

        patch.setattr(transformer, "run", stopping)
        with pytest.raises(KeyboardInterrupt):
            StateStore(tmp_path / "states.sqlite", "").fill(transformer, inputs, [2])
    assert 10 < len(read) < len(inputs)
    resumed = StateStore(tmp_path / "states.sqlite", "").run(transformer, inputs + inputs[:3])
    assert len(read) == len(inputs)
    for found, expected in zip(resumed, transformer.run(inputs + inputs[:3]), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4)


def test_parallel_jobs_divide_the_reading(reader, tmp_path, monkeypatch):
    transformer, inputs, read = reader
    run, both, begun = transformer.run, threading.Barrier(2, timeout=60), set()

    def meeting(*given):
        """Neither job's first chunk ends until the other job has begun one."""
        if threading.get_ident() not in begun:
            begun.add(threading.get_ident())
            both.wait()
        return run(*given)

    monkeypatch.setattr(transformer, "run", meeting)
    stores = [StateStore(tmp_path / "states.sqlite", "") for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda store: store.run(transformer, inputs), stores)
    assert len(read) == len(inputs)
    assert all(map(np.array_equal, first, second))
