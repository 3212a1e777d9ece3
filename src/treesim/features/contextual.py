"""Frozen transformers' states for the words of parsed pairs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import PositiveInt

from treesim.encoders.agreement import TransformerProbe
from treesim.encoders.checkpoint import is_nli, layer_count, read_settings, usual_layers
from treesim.encoders.transformer import Input, Transformer, load_layers
from treesim.encoders.word_states import word_states
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Findings
from treesim.features.pretrained import PretrainedModel, flag_windows, longer_first
from treesim.runtime.components import validate
from treesim.text.batching import bounded_batches
from treesim.text.parsing.sentence import Sentence

Sentences = tuple[Sentence, Sentence]
# Pairs and words that are tokenised at once, which bounds memory.
BATCH = 5000, 120_000


@dataclass
class WordStates(PretrainedModel):
    """An NLI model reads the two texts together, and any other model reads each by itself."""

    layer: PositiveInt | None = None  # None: an NLI model's late layer, or an encoder's last
    keep: tuple[PositiveInt, ...] = ()  # more layers to cache in the same pass, for a sweep
    both_ways: bool = False  # average over both orders of the texts
    int8: bool = False
    shared: bool = False  # run the whole model, as the `judge` or `encoder` family needs

    def __post_init__(self) -> None:
        super().__post_init__()
        self.joint_ = is_nli(folder := self.pretrained.folder)
        if not (count := layer_count(read_settings(folder / "config.json"))):
            raise ConfigError(f"{self.model} states no number of layers. Name a text encoder.")
        self.layer = self.layer or usual_layers(count, self.joint_)[-1]
        self._require_layer(max(self._layers), count, self.joint_ and self.shared)
        if self.both_ways and not self.joint_:
            raise ConfigError(f"{self.model} reads each text by itself. Leave out both_ways.")
        if self.int8 and self.shared and not self.joint_:
            raise ConfigError(f"The encoder family runs {self.model} in float32. Leave out int8.")

    def states(self, pairs: Sequence[Sentences], analysis: Analysis) -> Iterator[np.ndarray]:
        """For each pair, a row for each word of its first text, and then of its second.

        An empty text counts as one word.
        """
        transformer = self._transformer
        store = self._store(analysis, transformer)
        for batch in bounded_batches(pairs, *BATCH, lambda pair: sum(map(len, pair))):
            inputs = [self._inputs(pair) for pair in batch]
            texts = dict.fromkeys(texts for each in inputs for texts, _ in each)
            windows = {each: transformer.windows(each) for each in texts}
            tokens = [it for each in inputs for texts, _ in each for _, it in windows[texts]]
            store.fill(transformer, tokens, self._layers)
            outputs = store.outputs(tokens, self._layers[:1])
            for pair, own in zip(batch, inputs, strict=True):
                found: tuple[list[np.ndarray], ...] = [], []
                for each, sides in own:
                    parts = [(part, it, next(outputs)[0]) for part, it in windows[each]]
                    spans = [_spans(pair[side]) for side in sides]
                    for side, states in zip(sides, word_states(spans, parts), strict=True):
                        found[side].append(states)
                yield np.vstack([sum(each) / len(each) for each in found])
            outputs.close()

    def flag(self, pair: Sentences, found: Findings) -> None:
        role = "entailment model" if self.joint_ else "encoder"
        flag_windows(self._transformer, [texts for texts, _ in self._inputs(pair)], role, found)

    def probes(self) -> dict[str, TransformerProbe]:
        return self._probe(self._role, lambda: self._transformer)

    @property
    def quantised(self) -> bool:
        return self.int8 and self._may_quantise(self._role)

    @property
    def _layers(self) -> list[int]:
        assert self.layer
        return [self.layer, *self.keep]

    @property
    def _role(self) -> str:
        if self.shared:
            return "classifier" if self.joint_ else "encoder"
        return f"layer {max(self._layers)}" + " in int8" * self.int8

    @property
    def _transformer(self) -> Transformer:
        if self.shared:
            return (self._entailment(self.quantised) if self.joint_ else self._encoder).transformer
        folder, depth = self.pretrained.folder, max(self._layers)
        transformer = load_layers(folder, self.device_, self.quantised, depth)
        self._check(self._role, transformer)
        return transformer

    def _inputs(self, pair: Sentences) -> list[tuple[Input, tuple[int, ...]]]:
        """What the transformer reads, with the side of each text."""
        texts = pair[0].text.rstrip(), pair[1].text.rstrip()
        orders: list[tuple[int, ...]] = [(0,), (1,)]
        if self.joint_:
            orders = [(0, 1), (1, 0)] if longer_first(*texts) == texts else [(1, 0), (0, 1)]
            orders = orders[: 1 + self.both_ways]
        return [(tuple(texts[side] for side in sides), sides) for sides in orders]


def build_readers(settings: Mapping[str, Any]) -> dict[str, WordStates]:
    return {
        name: validate(f"Tree-LSTM's transformer {name!r}", WordStates, each)
        for name, each in settings.items()
    }


def _spans(sentence: Sentence) -> np.ndarray:
    lengths = np.array([len(word) for word in sentence.words] or [0])
    spaces = np.array(sentence.spaces or [False])
    ends = (lengths + spaces).cumsum() - spaces
    return np.column_stack([ends - lengths, ends])
