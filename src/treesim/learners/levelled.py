"""Any learner, trained on labels from which each source's own generosity is removed.

Each source had its own annotators, and some score higher throughout. A learner that sees this
learns to tell the sources apart by style, which only misleads it on a new one.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from treesim.learners.curves import Curves
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner
from treesim.learners.scaling import fit_scaling, standardise

# Ridge penalties on the columns' weights and on the sources' offsets.
COLUMN_ALPHA, SOURCE_ALPHA = 300.0, 30.0


@dataclass
class Levelled(Learner):
    learner: dict[str, Any]

    def __post_init__(self) -> None:
        self.learner_ = build_learner(self.learner)
        self.learner = describe_learner(self.learner_)

    def fit(self, examples: Examples, seed: int) -> Self:
        self.learner_.fit(replace(examples, gold=examples.gold - source_offsets(examples)), seed)
        return self

    def fit_curves(self) -> Curves:
        return self.learner_.curves()

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.learner_.predict(features)

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        return self.learner_.attribute(row, typical, groups)

    def save(self, folder: Path) -> None:
        self.learner_.save(folder)

    def load(self, folder: Path) -> None:
        self.learner_.load(folder)


def source_offsets(examples: Examples) -> np.ndarray:
    """How much higher than the others each pair's source scores the same features."""
    offsets = np.zeros(len(examples.gold))
    if examples.sources is None or len(names := sorted(set(examples.sources) - {""})) < 2:
        return offsets
    rows = examples.sources != ""
    features, gold = examples.features[rows], examples.gold[rows]
    members = examples.sources[rows, None] == np.array(names)
    design = np.hstack([standardise(features, fit_scaling(features)), members])
    design -= design.mean(axis=0)
    penalties = np.repeat([COLUMN_ALPHA, SOURCE_ALPHA], [features.shape[1], len(names)])
    weights = np.linalg.solve(design.T @ design + np.diag(penalties), design.T @ gold)
    offsets[rows] = design[:, -len(names) :] @ weights[-len(names) :]
    return offsets
