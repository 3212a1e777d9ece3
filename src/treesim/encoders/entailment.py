"""Entailment logits from any Hugging Face NLI model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from treesim.encoders.checkpoint import read_settings
from treesim.encoders.transformer import Transformer
from treesim.errors import ResourceError


class Entailment:
    def __init__(self, folder: Path, device: str, int8: bool) -> None:
        labels = read_settings(folder / "config.json").get("id2label") or {}
        self.labels = [labels[number].lower() for number in sorted(labels, key=int)]
        if not any(label.startswith("entail") for label in self.labels):
            raise ResourceError(
                f"The model in {folder} predicts {', '.join(self.labels) or 'no labels'}, and not "
                "entailment. Name an NLI model."
            )
        self.transformer = Transformer(folder, classify=True, device=device, int8=int8)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """By pair and label."""
        return self.outputs(pairs)[:, : len(self.labels)]

    def outputs(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each pair, the logits and then the state that they were read from.

        A pair beyond the window is read part against part, and averaged.
        """
        windows = list(map(self.transformer.windows, pairs))
        parts = [tokens for each in windows for _, tokens in each]
        outputs = np.array(self.transformer.run(parts), np.float64)
        sizes = np.array([len(each) for each in windows])
        return np.add.reduceat(outputs, sizes.cumsum() - sizes) / sizes[:, None]


@cache
def load_entailment(folder: Path, device: str = "cpu", int8: bool = False) -> Entailment:
    return Entailment(folder, device, int8)
