"""Running a Hugging Face model over texts of any length."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from treesim.errors import ResourceError

TOKENS_PER_BATCH = 2048
DEFAULT_WINDOW = 512

Input = tuple[str, ...]  # one text, or a premise and a hypothesis


class Transformer:
    def __init__(self, folder: Path, head: str) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            self.model = getattr(transformers, head).from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            raise ResourceError(
                f"The model in {folder} does not load ({str(error).splitlines()[0]}). "
                "Name a Hugging Face model with safetensors weights."
            ) from error
        trained = read_setting(folder / "sentence_bert_config.json", "max_seq_length")
        self.window = trained or min(self.tokenizer.model_max_length, DEFAULT_WINDOW)

    def windows(self, inputs: Sequence[Input]) -> list[list[Input]]:
        """Each input whole, or in as many equal parts as make every part fit."""
        parts = [[texts] for texts in inputs]
        for row, length in enumerate(self._lengths(inputs)):
            count = length // self.window
            while length > self.window:
                count += 1 + count // 4
                parts[row] = list(zip(*(_cut(text, count) for text in inputs[row]), strict=True))
                length = max(self._lengths(parts[row]))
        return parts

    def run(self, inputs: Sequence[Input], **options: Any) -> Iterator[tuple[list[int], Any, Any]]:
        """Batches of similar length: their positions in `inputs`, their tokens and the output."""
        lengths = self._lengths(inputs)
        waiting = np.argsort(lengths, kind="stable").tolist()
        while waiting:
            rows = [waiting.pop()]
            # Padding costs as much as text, so a batch takes only nearly equal lengths.
            while waiting and len(rows) * lengths[rows[0]] < TOKENS_PER_BATCH:
                if len(rows) >= 8 and lengths[waiting[-1]] < 0.9 * lengths[rows[0]]:
                    break
                rows.append(waiting.pop())
            texts = _by_side([inputs[row] for row in rows])
            tokens = self.tokenizer(*texts, padding=True, return_tensors="pt")
            with torch.inference_mode():
                output = self.model(**tokens, **options)
            yield rows, tokens, output

    def _lengths(self, inputs: Sequence[Input]) -> list[int]:
        return (
            [len(ids) for ids in self.tokenizer(*_by_side(inputs))["input_ids"]] if inputs else []
        )


def read_setting(path: Path, key: str) -> Any:
    return json.loads(path.read_text(encoding="utf-8")).get(key) if path.is_file() else None


def _by_side(inputs: Sequence[Input]) -> list[list[str]]:
    return [list(side) for side in zip(*inputs, strict=True)]


def _cut(text: str, count: int) -> list[str]:
    """`count` parts that join to give the text. They end at spaces, unless a word is very long."""
    words = re.findall(r"\s*\S{1,20}", text)
    ends = np.linspace(0, len(words), count + 1).round().astype(int)
    return ["".join(words[start:end]) for start, end in pairwise(ends)]
