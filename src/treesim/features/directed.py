"""Whether evidence states a point, by the directed Tree-LSTM, and which phrase it states least."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Columns, Findings, Training
from treesim.features.relevance import relevance
from treesim.features.treelstm import TreeLSTMScore
from treesim.text.batching import bounded_batches
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.chunks import find_phrases
from treesim.text.parsing.sentence import Sentence
from treesim.treelstm.aligned.pairs import AlignedPairs
from treesim.treelstm.directed.scoring import STATES, Reading, read_points
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import BATCH_NODES, BATCH_PAIRS

# A phrase is named if it has this share of the odds of any fault.
LEAST_BLAME = 0.5


@dataclass
class DirectedTreeLSTM(TreeLSTMScore):
    """With a student, it gives the columns of `relevance` too, so a model holds one copy of it."""

    network: Settings = field(
        default_factory=lambda: Settings(aligned=True, directed=True, classes=len(STATES))
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        shape = self.network
        stock = shape.directed and not (shape.cell or self.transformers) and self.ensemble == 1
        if not (stock and (self.checkpoint or self.data)):
            raise ConfigError(
                "The family directed takes one directed network with treesim's own cell, from a "
                "checkpoint or from other data than the run's. See model=fast_points."
            )

    def fit_transform(self, analysis: Analysis, training: Training) -> Columns:
        # The network learns from none of the run's pairs, so its columns need no folds.
        super().fit_transform(analysis.select([0]), _all_held_out(training))
        return self.transform(analysis)

    def fit_inputs(self, training: Training) -> Any:
        return super().fit_inputs(_all_held_out(training))

    def transform(self, analysis: Analysis) -> Columns:
        contradicted, missing, _ = self._reading(analysis).logits.round(6).T
        columns = {
            "stated": -np.logaddexp(contradicted, missing),
            # An answer about something else contradicts nothing, so only a contradiction may count.
            "contradiction": np.logaddexp(0, contradicted - np.logaddexp(0, missing)),
            "lacking": missing,
        }
        return {**columns, **relevance(analysis, self.embed)} if self.embeds else columns

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        blames = self._reading(analysis).blames
        for found, sentences, blame in zip(findings, analysis.sentences, blames, strict=True):
            found.unstated = unstated_phrase(*sentences, blame)

    def _reading(self, analysis: Analysis) -> Reading:
        return analysis.shared(("directed", id(self)), lambda: self._read(self._nodes(analysis)))

    def _read(self, pairs: AlignedPairs) -> Reading:
        (network,), nodes = self.networks_, pairs.sizes.sum(axis=1)
        read = [
            read_points(network.in_double, pairs.forest(rows, network.settings))
            for rows in bounded_batches(range(len(pairs)), BATCH_PAIRS, BATCH_NODES, nodes.item)
        ]
        return Reading(np.vstack([it.logits for it in read]), [b for it in read for b in it.blames])


def unstated_phrase(evidence: Sentence, point: Sentence, blame: np.ndarray) -> str:
    """The point's phrase that bears most of the blame, if it has a word that the evidence lacks."""
    phrases = find_phrases(point)
    if len(phrases) < 2:
        return ""
    worst = max(phrases, key=lambda it: blame[it].sum())
    said = {lemma.lower() for lemma in evidence.lemmas}
    lemmas = (point.lemmas[token].lower() for token in worst)
    if blame[worst].sum() < LEAST_BLAME or all(it in said for it in lemmas if is_content(it)):
        return ""
    return "".join(point.words[token] + " " * point.spaces[token] for token in worst).strip()


def _all_held_out(training: Training) -> Training:
    return replace(training, data=replace(training.data, test=training.data.pairs))
