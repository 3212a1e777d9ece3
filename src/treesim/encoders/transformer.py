"""Running a Hugging Face model over texts of any length."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from safetensors import SafetensorError
from tokenizers import Encoding, Tokenizer

from treesim.encoders import onnx_model
from treesim.errors import ResourceError
from treesim.parallel import cores

# One core is quickest on a batch that fits its cache.
TOKENS_PER_CORE, TOKENS_PER_DEVICE = 256, 4096
MAX_WINDOW = 512

Input = tuple[str, ...]  # one text, or a premise and a hypothesis


class Model(Protocol):
    tokenizer: Tokenizer
    max_tokens: int
    parallel: bool  # whether to give each core its own batches

    def __call__(self, ids: np.ndarray, types: np.ndarray) -> np.ndarray:
        """For inputs of one length, their logits, or their middle and last layers' states."""


class Transformer:
    """`int8` quantises the matrix products, where ONNX Runtime runs the model."""

    def __init__(self, folder: Path, classify: bool, device: str, int8: bool = False) -> None:
        self.model: Model
        try:
            if device == "cpu" and onnx_model.is_supported(folder):
                self.model = onnx_model.OnnxModel(folder, classify, int8)
            else:
                from treesim.encoders.torch_model import TorchModel

                self.model = TorchModel(folder, classify, device)
        except (OSError, ValueError, SafetensorError) as error:
            raise ResourceError(
                f"The model in {folder} does not load ({str(error).splitlines()[0]}). "
                "Name a Hugging Face model with safetensors weights."
            ) from error
        self.model.tokenizer.no_padding()
        self.model.tokenizer.no_truncation()
        trained = read_setting(folder / "sentence_bert_config.json", "max_seq_length")
        self.window = trained or min(self.model.max_tokens, MAX_WINDOW)

    def windows(self, texts: Input) -> list[tuple[Input, Encoding]]:
        """The input whole, or in as many equal parts as make every part fit, with its tokens."""
        parts = [(texts, self._tokens(*texts))]
        count = len(parts[0][1]) // self.window
        while max(len(tokens) for _, tokens in parts) > self.window:
            count += 1 + count // 4
            cuts = zip(*(_cut(text, count) for text in texts), strict=True)
            parts = [(cut, self._tokens(*cut)) for cut in cuts]
        return parts

    def run(self, inputs: Sequence[Encoding]) -> list[np.ndarray]:
        """The model's output for each input. A batch has one length, so nothing is padded."""
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(inputs):
            by_length.setdefault(len(tokens), []).append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):
            size = max((TOKENS_PER_CORE if self.model.parallel else TOKENS_PER_DEVICE) // length, 1)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]

        def run_batch(rows: list[int]) -> np.ndarray:
            ids = np.array([inputs[row].ids for row in rows], np.int64)
            return self.model(ids, np.array([inputs[row].type_ids for row in rows], np.int64))

        outputs: dict[int, np.ndarray] = {}
        with ThreadPoolExecutor(cores() if self.model.parallel else 1) as pool:
            for rows, output in zip(batches, pool.map(run_batch, batches), strict=True):
                outputs.update(zip(rows, output, strict=True))
        return [outputs[row] for row in range(len(inputs))]

    def _tokens(self, first: str, second: str | None = None) -> Encoding:
        return self.model.tokenizer.encode(first, second)


def read_setting(path: Path, key: str) -> Any:
    return json.loads(path.read_text(encoding="utf-8")).get(key) if path.is_file() else None


def _cut(text: str, count: int) -> list[str]:
    """`count` parts that join to give the text. They end at spaces, unless a word is very long."""
    words = re.findall(r"\s*\S{1,20}", text)
    ends = np.linspace(0, len(words), count + 1).round().astype(int)
    return ["".join(words[start:end]) for start, end in pairwise(ends)]
