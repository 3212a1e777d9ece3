"""Entailment logits from any Hugging Face NLI model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from treesim.encoders.transformer import Transformer
from treesim.errors import ResourceError


class Entailment:
    def __init__(self, folder: Path) -> None:
        self.transformer = Transformer(folder, "AutoModelForSequenceClassification")
        labels = self.transformer.model.config.id2label
        self.labels = [labels[number].lower() for number in range(len(labels))]
        if not any(label.startswith("entail") for label in self.labels):
            raise ResourceError(
                f"The model in {folder} predicts {', '.join(self.labels)}, and not entailment. "
                "Name an NLI model."
            )

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """By pair and label. A pair beyond the window is read part against part, and averaged."""
        windows = self.transformer.windows(pairs)
        parts = [part for each in windows for part in each]
        logits = np.empty((len(parts), len(self.labels)))
        for rows, _, output in self.transformer.run(parts):
            logits[rows] = output.logits.numpy()
        sizes = np.array([len(each) for each in windows])
        return np.add.reduceat(logits, sizes.cumsum() - sizes) / sizes[:, None]


@cache
def load_entailment(folder: Path) -> Entailment:
    return Entailment(folder)
