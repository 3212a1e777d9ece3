"""The peers that a user who cares about speed would run, each at its quickest."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Encoding, Tokenizer

from treesim.encoders.matching import unit
from treesim.runtime.parallel import cores

INT8_MINILM = "Xenova/all-MiniLM-L6-v2"
Encode = Callable[[list[str], int], np.ndarray]


def int8_minilm() -> Encode:
    """Texts are sorted by length, and each core takes its own single-threaded batches."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    fetch = partial(hf_hub_download, INT8_MINILM)
    tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(fetch("onnx/model_quantized.onnx"), options)

    def sums(batch: Sequence[Encoding]) -> np.ndarray:
        ids = np.zeros((len(batch), len(batch[-1])), np.int64)
        for row, tokens in zip(ids, batch, strict=True):
            row[: len(tokens)] = tokens.ids
        mask = np.sign(ids)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return np.einsum("btw,bt->bw", session.run(None, inputs)[0], mask.astype(np.float32))

    def encode(texts: list[str], size: int) -> np.ndarray:
        tokens = tokenizer.encode_batch_fast(texts)
        order = np.argsort([len(each) for each in tokens], kind="stable")
        batches = [[tokens[n] for n in order[at : at + size]] for at in range(0, len(order), size)]
        with ThreadPoolExecutor(cores()) as pool:
            return np.concatenate(list(pool.map(sums, batches)))[order.argsort()]

    return encode


def cosines(encode: Encode, pairs: Sequence[tuple[str, str]], batch_size: int = 8) -> np.ndarray:
    vectors = unit(encode([text for pair in pairs for text in pair], batch_size))
    return 5 * (vectors[::2] * vectors[1::2]).sum(axis=1)
