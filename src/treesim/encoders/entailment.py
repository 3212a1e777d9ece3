"""Entailment logits from any Hugging Face NLI model."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from treesim.encoders.adapter import Adapter
from treesim.encoders.checkpoint import class_labels, is_nli
from treesim.encoders.matching import Matching
from treesim.encoders.state_store import StateStore
from treesim.encoders.transformer import Input, Transformer
from treesim.errors import ResourceError

Output = tuple[np.ndarray, np.ndarray]  # logits, and a state for each token


class Entailment:
    def __init__(
        self, folder: Path, device: str, int8: bool, adapter: Adapter | None = None
    ) -> None:
        self.labels = class_labels(folder)
        if not is_nli(folder):
            raise ResourceError(
                f"The model in {folder} predicts {', '.join(self.labels) or 'no labels'}, and not "
                "entailment. Name an NLI model."
            )
        self.transformer = Transformer(
            folder, classify=True, device=device, int8=int8, adapter=adapter
        )

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """By pair and label."""
        return self.averaged(
            list(map(self.transformer.windows, pairs)), lambda output, _: output[0]
        )

    def readings(
        self, pairs: Sequence[tuple[str, str]], store: StateStore | None = None, layer: int = 0
    ) -> np.ndarray:
        """For each pair: the logits, how well its tokens match, and three summaries of its states.

        The summaries are the first token's state, and the mean state of each text. With no
        `layer`, they are the usual late one's.
        """
        windows = list(map(self.transformer.windows, pairs))
        return self.averaged(windows, _reading, store, [layer] if layer else [])

    def averaged(
        self,
        windows: Sequence[Sequence[tuple[Input, Encoding]]],
        reduce: Callable[[Output, Encoding], np.ndarray],
        store: StateStore | None = None,
        layers: Sequence[int] = (),
    ) -> np.ndarray:
        """A row for each pair. One beyond the window is read part against part."""
        parts = [tokens for each in windows for _, tokens in each]
        run = partial(store.run, self.transformer) if store else self.transformer.run
        outputs = np.array(run(parts, reduce, layers), np.float64)
        sizes = np.array([len(each) for each in windows])
        return np.add.reduceat(outputs, sizes.cumsum() - sizes) / sizes[:, None]


def _reading(output: Output, tokens: Encoding) -> np.ndarray:
    logits, states = output
    owners = np.array(tokens.sequence_ids)
    sides = [states[owners == side] for side in (0, 1)]
    means = [side.sum(axis=0) / max(len(side), 1) for side in sides]
    return np.concatenate([logits, Matching(*sides).columns(), states[0], *means])


@cache
def load_entailment(
    folder: Path, device: str = "cpu", int8: bool = False, adapter: Adapter | None = None
) -> Entailment:
    return Entailment(folder, device, int8, adapter)
