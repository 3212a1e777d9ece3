"""An NLI model as a judge of similarity, which reads each pair once, and only if it must."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from treesim.data.pairs import SYNTHETIC, gold_scores
from treesim.encoders import matching
from treesim.encoders.agreement import TransformerProbe
from treesim.encoders.checkpoint import layer_count, read_settings
from treesim.encoders.probe import Probing
from treesim.features.analysis import Analysis
from treesim.features.family import Training
from treesim.features.pretrained import EncoderCosines, NLIFamily, longer_first
from treesim.features.row_cache import Texts

# The share of the training pairs, at each end of the scale, that stands in for an unread pair.
END_SHARE = 0.02
_FILE = "probe.safetensors"


@dataclass
class Judge(NLIFamily):
    """Its verdict on a pair, how well the tokens match in it, and a linear probe of its states.

    The longer text is the premise, so one pass is symmetric. Identical texts are not read, nor are
    those whose cosine under the encoder `screen` is below `unrelated`.
    """

    alpha: PositiveFloat = 5000.0  # the probe's ridge penalty
    screen: str | None = None
    screen_revision: str | None = None
    unrelated: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    shared: bool = False  # read through the store that a contextual Tree-LSTM uses
    layer: PositiveInt | None = None  # None: three quarters of the way up

    def __post_init__(self) -> None:
        super().__post_init__()
        if screen := self._screen:
            self.screen_revision = screen.revision
        if self.layer:
            count = layer_count(read_settings(self.pretrained.folder / "config.json"))
            if count:
                self._require_layer(self.layer, count, classifies=True)

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        plain, states = self._read(analysis, self._inputs(analysis))
        pairs = training.data.train
        sources = np.array([pair.source or pair.subset for pair in pairs])
        labelled = np.array([pair.subset != SYNTHETIC for pair in pairs])
        labelled[labelled] = training.data.on_scale(list(compress(pairs, labelled)))
        probing = Probing(states, gold_scores(pairs), sources, self.alpha)
        weights, intercept = probing.fit(labelled)
        probed = probing.out_of_fold(labelled, training.folds)
        rows = np.column_stack([plain, probed])
        ranked, count = rows[np.argsort(probed, kind="stable")], round(END_SHARE * len(rows)) or 1
        self.arrays_ = {
            "weights": weights,
            "intercept": np.array([intercept]),
            "unrelated": ranked[:count].mean(axis=0),
            "identical": ranked[-count:].mean(axis=0),
        }
        return self._table(analysis, rows, self._say(analysis))

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        say, inputs = self._say(analysis), self._inputs(analysis)
        rows = np.zeros((len(analysis), len(self.arrays_["identical"])))
        if len(judged := np.flatnonzero(say)):
            plain, states = self._read(analysis, [inputs[row] for row in judged])
            probed = states @ self.arrays_["weights"] + self.arrays_["intercept"]
            rows[judged] = np.column_stack([plain, probed])
        return self._table(analysis, rows, say)

    def resources(self) -> dict[str, str]:
        screen = self._screen
        return super().resources() | ({"screen": screen.pretrained.identity} if screen else {})

    def probes(self) -> dict[str, TransformerProbe]:
        screen = self._screen
        return super().probes() | (screen.probes() if screen else {})

    def fit_inputs(self, training: Training) -> Any:
        data = training.data
        return [self._quantised, data.train, data.on_scale(data.train), training.folds]

    def save(self, folder: Path) -> None:
        save_file(self.arrays_, folder / _FILE)

    def load(self, folder: Path) -> None:
        self.arrays_ = load_file(folder / _FILE)

    @property
    def _screen(self) -> EncoderCosines | None:
        if self.screen is None:
            return None
        screen = EncoderCosines(self.screen, self.screen_revision, self.shared)
        screen.device_, screen.probes_ = self.device_, self.probes_
        return screen

    def _inputs(self, analysis: Analysis) -> list[Texts]:
        return [longer_first(*texts) for texts in analysis.texts]

    def _say(self, analysis: Analysis) -> np.ndarray:
        """From 0 to 1 for each pair. It rises gradually, so that no score jumps at the limit."""
        say = np.array([first != second for first, second in analysis.texts], float)
        if screen := self._screen:
            say *= (screen.transform(analysis).cosine.to_numpy() / self.unrelated - 1).clip(0, 1)
        return say

    def _read(self, analysis: Analysis, inputs: list[Texts]) -> tuple[np.ndarray, np.ndarray]:
        """The columns that need no training, and the states."""
        model = self._entailment(self._quantised)
        variant = ["readings", *["int8"] * self._quantised, *["shared"] * self.shared]
        variant += [f"layer {self.layer}"] if self.layer else []
        store = self._store(analysis, model.transformer) if self.shared else None
        layer = self.layer or 0
        rows = self._rows(analysis, inputs, lambda it: model.readings(it, store, layer), *variant)
        ends = np.cumsum([len(model.labels), len(matching.COLUMNS)])
        logits, matches, states = np.split(rows, ends, axis=1)
        return np.hstack([logits, softmax(logits, axis=1), matches]), states

    def _table(self, analysis: Analysis, rows: np.ndarray, say: np.ndarray) -> pd.DataFrame:
        same = np.array([[first == second] for first, second in analysis.texts])
        unread = np.where(same, self.arrays_["identical"], self.arrays_["unrelated"])
        labels = self._entailment(self._quantised).labels
        names = [f"{label}_{kind}" for kind in ("logit", "probability") for label in labels]
        values = unread + say[:, None] * (rows - unread)
        return pd.DataFrame(values, columns=[*names, *matching.COLUMNS, "probe"])
