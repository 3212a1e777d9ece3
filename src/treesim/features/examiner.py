"""An NLI model that reads the question and the answer, and is asked whether the reference holds."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import PositiveFloat
from safetensors.numpy import load_file, save_file
from scipy.special import logit, softmax
from tokenizers import Encoding

from treesim.data.pairs import gold_scores
from treesim.encoders import matching
from treesim.encoders.adapter import Adapter
from treesim.encoders.entailment import Entailment, Output
from treesim.encoders.probe import Probing
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.answers import marked
from treesim.features.family import Training
from treesim.features.pretrained import NLIFamily
from treesim.features.row_cache import Texts
from treesim.grading.options import without_options
from treesim.grading.reading import ReadAnswer
from treesim.resources.model_folder import find_model
from treesim.text.sentences import sentence_spans

# A long question's last words ask it, and the rest sets the scene at a cost in time.
QUESTION_WORDS = 24
# A longer answer is read in parts, of which the one that best supports the reference counts.
PART_WORDS = 150
_PHRASE_WORDS = 5
_MATCHES = ("recall", "weakest", "least")
_LEAD = "The answer is "
# Tells a tuned model to mark as a teacher would, who forgives more than a judge of points.
_AS_A_WHOLE = "Mark: "
_FILE, _ADAPTER_FILE = "probe.safetensors", "adapter.safetensors"


@dataclass
class Examiner(NLIFamily):
    """Its verdict, how well the two texts' tokens match in it, and a linear probe of its states."""

    alpha: PositiveFloat = 4000.0  # the probe's ridge penalty
    # For a judge of points: a short reference is no name, and a second probe finds contradictions.
    points: bool = False
    # A file of scripts/tune_examiner.py, or a model that has one. It must not have seen the pairs.
    adapter: str | None = None

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        self.adapter_ = self._named_adapter()
        table, states = self._read(analysis)
        pairs = marked(training.data.train)
        self.arrays_: dict[str, np.ndarray] = {}
        sources = np.array([pair.domain or pair.subset for pair in pairs])
        labels = gold_scores(pairs), np.array([bool(it.contradicts) for it in pairs], float)
        for (column, prefix), gold in zip(self._probes.items(), labels, strict=False):
            probing = Probing(states, gold, sources, self.alpha)
            weights, intercept = probing.fit(everything := np.ones(len(pairs), bool))
            self.arrays_ |= {
                f"{prefix}weights": weights,
                f"{prefix}intercept": np.array([intercept]),
            }
            table[column] = probing.out_of_fold(everything, training.folds)
        return table

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        table, states = self._read(analysis)
        for column, prefix in self._probes.items():
            table[column] = (
                states @ self.arrays_[f"{prefix}weights"] + self.arrays_[f"{prefix}intercept"]
            )
        return table

    @property
    def _probes(self) -> dict[str, str]:
        """Each probe's column, and the prefix of its arrays."""
        return {"probe": ""} | ({"contradiction_probe": "opposed_"} if self.points else {})

    def fit_inputs(self, training: Training) -> Any:
        pairs = marked(training.data.train)
        labels = [(pair.gold, pair.contradicts, pair.domain, pair.subset) for pair in pairs]
        adapter = self._named_adapter()
        return [self._quantised, labels, training.folds, adapter and adapter.digest]

    def save(self, folder: Path) -> None:
        save_file(self.arrays_, folder / _FILE)
        if self.adapter_:
            self.adapter_.write(folder / _ADAPTER_FILE)

    def load(self, folder: Path) -> None:
        self.arrays_ = load_file(folder / _FILE)
        self.adapter_ = Adapter.read(folder / _ADAPTER_FILE) if self.adapter else None

    def _named_adapter(self) -> Adapter | None:
        if not self.adapter:
            return None
        if (path := Path(self.adapter).expanduser()).is_file():
            return Adapter.read(path)
        for path in find_model(self.adapter).glob(f"features/*/{_ADAPTER_FILE}"):
            return Adapter.read(path)
        raise ConfigError(f"The model {self.adapter} has no adapter. Name best-points, or null.")

    def _read(self, analysis: Analysis) -> tuple[pd.DataFrame, np.ndarray]:
        """The columns that need no training, and the states."""
        model, answers = self._entailment(self._quantised), marked(analysis.pairs)
        inputs = [premises(it, not self.points, bool(self.adapter_)) for it in answers]
        variant = [*_MATCHES, *["int8"] * self._quantised]
        variant += [self.adapter_.digest] if self.adapter_ else []
        flat = [texts for each in inputs for texts in each]
        rows = self._rows(analysis, flat, partial(_readings, model), *variant)
        ends = np.cumsum([len(model.labels), len(_MATCHES)])
        entails = next(at for at, name in enumerate(model.labels) if name.startswith("entail"))
        by_answer = np.split(rows, np.cumsum([len(each) for each in inputs])[:-1])
        best = [
            each[softmax(each[:, : ends[0]], axis=1)[:, entails].argmax()] for each in by_answer
        ]
        logits, matches, states = np.split(np.array(best), ends, axis=1)
        chances = softmax(logits, axis=1).clip(1e-9, 1 - 1e-9)
        opposed = chances @ [name.startswith("contradict") for name in model.labels]
        # An answer about something else contradicts nothing, so only a contradiction may count.
        plain = {
            "entailment": logit(chances[:, entails]),
            "entailment_probability": chances[:, entails],
            "contradiction": -np.log1p(-opposed),
            "contradiction_probability": opposed,
        }
        return pd.DataFrame(plain | dict(zip(_MATCHES, matches.T, strict=True))), states


def premises(answer: ReadAnswer, whole: bool, tuned: bool) -> list[Texts]:
    """Each with its hypothesis. A line break parts the question from the answer."""
    question = " ".join(without_options(answer.question).split()[-QUESTION_WORDS:])
    phrase = whole and len(answer.second.split()) <= _PHRASE_WORDS
    claim = f"{_LEAD}{answer.second.rstrip('.')}." if phrase else answer.second
    return [
        (f"{_AS_A_WHOLE * (whole and tuned)}{question}\n{part}", claim)
        for part in _parts(answer.first)
    ]


def _parts(text: str) -> list[str]:
    parts: list[list[str]] = [[]]
    for start, stop in sentence_spans(text):
        words = text[start:stop].split()
        for at in range(0, len(words), PART_WORDS):
            if len(parts[-1]) + len(piece := words[at : at + PART_WORDS]) > PART_WORDS:
                parts.append([])
            parts[-1] += piece
    return [" ".join(part) for part in parts]


def _readings(model: Entailment, pairs: list[Texts]) -> np.ndarray:
    transformer = model.transformer
    windows = [
        transformer.windows((first.replace("\n", " ").strip(), claim)) for first, claim in pairs
    ]
    starts: dict[int, tuple[int, int]] = {}
    for (first, claim), parts in zip(pairs, windows, strict=True):
        whole = first.index("\n"), len(_LEAD) * claim.startswith(_LEAD)
        starts |= {id(tokens): whole if len(parts) == 1 else (0, 0) for _, tokens in parts}

    def reading(output: Output, tokens: Encoding) -> np.ndarray:
        logits, states = output
        owners, ends = np.array(tokens.sequence_ids), np.array(tokens.offsets)[:, 1]
        sides = [states[(owners == side) & (ends > starts[id(tokens)][side])] for side in (0, 1)]
        sides = [side if len(side) else states[:1] for side in sides]
        best = np.einsum("id,jd->ij", *map(matching.unit, sides)).max(axis=0)
        means = [side.mean(axis=0) for side in sides]
        return np.concatenate(
            [logits, [best.mean(), np.quantile(best, 0.2), best.min()], states[0], *means]
        )

    return model.averaged(windows, reading)
