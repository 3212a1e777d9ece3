"""Running a Hugging Face model over texts of any length."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from safetensors import SafetensorError
from tokenizers import Encoding, Tokenizer, normalizers

from treesim.encoders import onnx_model
from treesim.encoders.adapter import Adapter
from treesim.encoders.checkpoint import read_settings, usual_layers
from treesim.errors import DataError, ResourceError
from treesim.runtime.parallel import cores

# One core is quickest on a batch that fits its cache.
TOKENS_PER_CORE, TOKENS_PER_DEVICE = 256, 4096
MAX_WINDOW = 512

Input = tuple[str, ...]  # one text, or a premise and a hypothesis
Reduce = Callable[[Any, Encoding], Any]  # from an input's output and tokens, to what is kept


def whole(output: Any, _: Encoding) -> Any:
    return output


class Model(Protocol):
    tokenizer: Tokenizer
    max_tokens: int
    depth: int  # the number of its last layer
    parallel: bool  # whether to give each core its own batches

    def __call__(self, ids: np.ndarray, types: np.ndarray, layers: Sequence[int]) -> Iterable[Any]:
        """For each of some equally long inputs, any logits, and then the states of `layers`."""


class Transformer:
    """`int8` quantises the matrix products, where ONNX Runtime runs the model.

    With a `depth`, it classifies nothing, and ONNX Runtime stops after that layer.
    """

    def __init__(
        self,
        folder: Path,
        classify: bool,
        device: str,
        int8: bool = False,
        depth: int = 0,
        adapter: Adapter | None = None,
    ) -> None:
        self.model: Model
        self.folder, self.classifies, self.int8 = folder, classify, False
        try:
            if device == "cpu" and onnx_model.is_supported(folder):
                self.model = onnx_model.OnnxModel(folder, classify, int8, depth, adapter)
                self.int8 = int8
            else:
                from treesim.encoders.torch_model import TorchModel

                self.model = TorchModel(folder, classify, device, adapter)
        except (OSError, ValueError, SafetensorError) as error:
            raise ResourceError(
                f"The model in {folder} does not load ({str(error).splitlines()[0]}). "
                "Name a Hugging Face model with safetensors weights."
            ) from error
        self.layers = (depth,) if depth else usual_layers(self.model.depth, classify)
        tokenizer = self.model.tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        trained = read_settings(folder / "sentence_bert_config.json")
        if trained.get("do_lower_case"):
            steps = [normalizers.Lowercase(), tokenizer.normalizer]
            tokenizer.normalizer = normalizers.Sequence(
                [step for step in steps if step is not None]
            )
        # Newer releases of sentence-transformers keep the trained length with the tokenizer.
        stated = read_settings(folder / "tokenizer_config.json").get("model_max_length")
        window = trained.get("max_seq_length") or min(stated or MAX_WINDOW, MAX_WINDOW)
        self.window = int(min(window, self.model.max_tokens))

    def windows(self, texts: Input) -> list[tuple[Input, Encoding]]:
        """The input whole, or in as many equal parts as make every part fit, with its tokens."""
        parts = [(texts, self._tokens(*texts))]
        count = len(parts[0][1]) // self.window
        while max(len(tokens) for _, tokens in parts) > self.window:
            if count > max(map(len, texts)):
                raise DataError(
                    f"The text that starts {texts[0][:40]!r} has a word too long for the model's "
                    f"window of {self.window} tokens. Shorten it, or use another model."
                )
            count += 1 + count // 4
            cuts = zip(*(_cut(text, count) for text in texts), strict=True)
            parts = [(cut, self._tokens(*cut)) for cut in cuts]
        return parts

    def run(
        self, inputs: Sequence[Encoding], reduce: Reduce = whole, layers: Sequence[int] = ()
    ) -> list[Any]:
        """What `reduce` keeps of each input's output. A batch has one length, and no padding."""
        by_length: dict[int, list[int]] = {}
        for row, tokens in enumerate(inputs):
            by_length.setdefault(len(tokens), []).append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):
            size = max((TOKENS_PER_CORE if self.model.parallel else TOKENS_PER_DEVICE) // length, 1)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]

        def run_batch(rows: list[int]) -> list[np.ndarray]:
            batch = [inputs[row] for row in rows]
            ids = np.array([each.ids for each in batch], np.int64)
            types = np.array([each.type_ids for each in batch], np.int64)
            return list(map(reduce, self.model(ids, types, layers or self.layers), batch))

        outputs: dict[int, np.ndarray] = {}
        pool = ThreadPoolExecutor(cores() if self.model.parallel else 1)
        try:
            for rows, output in zip(batches, pool.map(run_batch, batches), strict=True):
                outputs.update(zip(rows, output, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C waits for no batch that has not begun
        return [outputs[row] for row in range(len(inputs))]

    def _tokens(self, first: str, second: str | None = None) -> Encoding:
        return self.model.tokenizer.encode(first, second)


@cache
def load_layers(folder: Path, device: str, int8: bool, depth: int) -> Transformer:
    return Transformer(folder, False, device, int8, depth)


def _cut(text: str, count: int) -> list[str]:
    """`count` parts that join to give the text. They end at spaces, unless a word is very long."""
    words = re.findall(r"\s*\S{1,20}", text)
    ends = np.linspace(0, len(words), count + 1).round().astype(int)
    return ["".join(words[start:end]) for start, end in pairwise(ends)]
