"""Any learner, trained on labels from which each source's own generosity is removed.

Each source had its own annotators, and some score higher throughout. A learner that sees this
learns to tell the sources apart by style, which only misleads it on a new one.
"""

from dataclasses import dataclass, replace

import numpy as np

from treesim.learners.learner import Examples
from treesim.learners.relabelled import Relabelled
from treesim.learners.scaling import fit_scaling, standardise

# Ridge penalties on the columns' weights and on the sources' offsets.
COLUMN_ALPHA, SOURCE_ALPHA = 300.0, 30.0


@dataclass
class Levelled(Relabelled):
    def relabel(self, examples: Examples) -> Examples:
        return replace(examples, gold=examples.gold - source_offsets(examples))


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
