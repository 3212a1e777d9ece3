"""The peers that a user who cares about speed would run, each at its quickest."""

import json
import os
import subprocess
import sys
import venv
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Encoding, Tokenizer

from treesim.encoders.matching import unit
from treesim.resources.cache import cache_dir
from treesim.runtime.imports import import_onnxruntime
from treesim.runtime.parallel import cores

INT8_MINILM = "Xenova/all-MiniLM-L6-v2"
WORDLLAMA = "wordllama"
# Its tokenizers are older than ours, so it gets an environment of its own.
WORDLLAMA_PACKAGES = "wordllama==0.4.0.post1", "tokenizers<0.23"
Encode = Callable[[list[str], int], np.ndarray]


def int8_minilm() -> Encode:
    """Texts are sorted by length, and each core takes its own single-threaded batches."""
    onnxruntime = import_onnxruntime()
    fetch = partial(hf_hub_download, INT8_MINILM)
    tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(fetch("onnx/model_quantized.onnx"), options)
    pool = ThreadPoolExecutor(cores())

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
        each = pool.map if len(batches) > 1 else map
        return np.concatenate(list(each(sums, batches)))[order.argsort()]

    return encode


def wordllama() -> Callable[..., np.ndarray]:
    """Its static vectors, in a process that ends with this one. Texts are sorted by length."""
    folder = cache_dir("peers") / "wordllama"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (installed := folder / "installed").exists():
        print(f"Installing WordLlama into {folder}", file=sys.stderr)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([python, "-m", "pip", "install", "-q", *WORDLLAMA_PACKAGES], check=True)
        installed.touch()
    worker = subprocess.Popen(
        [python, "-I", Path(__file__).with_name("wordllama_worker.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"RAYON_NUM_THREADS": str(cores())},
        text=True,
    )

    def scores(pairs: Sequence[tuple[str, str]], batch_size: int = 64) -> np.ndarray:
        print(json.dumps([pairs, batch_size]), file=worker.stdin, flush=True)
        return np.array(json.loads(worker.stdout.readline() or sys.exit("WordLlama failed.")))

    return scores


def cosines(encode: Encode, pairs: Sequence[tuple[str, str]], batch_size: int = 8) -> np.ndarray:
    vectors = unit(encode([text for pair in pairs for text in pair], batch_size))
    return 5 * (vectors[::2] * vectors[1::2]).sum(axis=1)
