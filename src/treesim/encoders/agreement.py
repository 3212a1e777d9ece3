"""Whether a transformer still computes what it did when a model was saved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from treesim.encoders.transformer import Transformer
from treesim.errors import ModelError

# A plain contradiction, since int8's rounding moves the logits of a doubtful pair the most.
TEXTS = ("Zoë sold 12 red boats in Paris.", "She didn't sell any boats!")
# Of a state's dimensions. Each depends on all of the layer before it.
KEPT = 64
# The error allowed, as a share of the output's length.
# docs/methods/architecture.md has the measurements.
TOLERANCE, INT8_TOLERANCE = 0.01, 0.25
# Logits can all lie near zero, so an output counts as at least this long.
LEAST_LENGTH = 4


@dataclass(frozen=True)
class TransformerProbe:
    """It goes straight to the tokeniser and the network, past all of treesim's rules for text."""

    texts: list[str]
    tokens: list[int]
    outputs: list[list[float]]
    int8: bool
    remedy: Callable[[], str] = str  # says which libraries have changed since it was saved

    @classmethod
    def of(cls, transformer: Transformer) -> Self:
        tokens, outputs = _run(transformer, TEXTS)
        rounded = [each.astype(float).round(5).tolist() for each in outputs]
        return cls(list(TEXTS), tokens, rounded, transformer.int8)

    def saved(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "remedy"}

    def error(self, transformer: Transformer) -> float:
        """The worst output's relative error, which is infinite for other tokens."""
        tokens, outputs = _run(transformer, tuple(self.texts))
        if tokens != self.tokens or list(map(len, outputs)) != list(map(len, self.outputs)):
            return np.inf
        gaps = [np.linalg.norm(now - then) for now, then in zip(outputs, self.outputs, strict=True)]
        lengths = np.array([np.linalg.norm(each) for each in self.outputs])
        return float(np.max(np.array(gaps) / lengths.clip(LEAST_LENGTH)))

    def check(self, transformer: Transformer, name: str) -> None:
        error = self.error(transformer)
        if not error <= (INT8_TOLERANCE if self.int8 or transformer.int8 else TOLERANCE):
            fault = "splits text into other tokens" if error == np.inf else "gives other outputs"
            raise ModelError(
                f"The transformer {name} {fault} than when the model was saved, so the scores "
                f"would be wrong. If its files in {transformer.folder} have changed, restore them "
                f"or download them again. {self.remedy()}"
            )


@cache
def _run(transformer: Transformer, texts: tuple[str, ...]) -> tuple[list[int], list[np.ndarray]]:
    """The tokens, then a classifier's logits and mean state, or an encoder's two mean states."""
    model = transformer.model
    tokens = model.tokenizer.encode(*texts if transformer.classifies else [" ".join(texts)])
    ids, types = (np.array([each[: model.max_tokens]]) for each in (tokens.ids, tokens.type_ids))
    (output,) = model(ids.astype(np.int64), types.astype(np.int64), transformer.layers)
    return tokens.ids, [np.atleast_2d(each).mean(axis=0)[:KEPT] for each in output]
