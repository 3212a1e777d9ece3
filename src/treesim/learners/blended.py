"""Any learner, blended with one column that is already a score.

A network's out-of-fold score runs high on one source and low on another. A learner takes that for
noise, and so trusts the score too little for ranking the pairs of one new source.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import NonNegativeInt

from treesim.learners.learner import Examples, Share, load_arrays, save_arrays
from treesim.learners.wrapper import Wrapper


@dataclass
class Blended(Wrapper):
    subfolder = "base"

    column: NonNegativeInt
    most: Share  # the column's largest share; it gets less where held-out pairs say so

    def fit(self, examples: Examples, seed: int) -> Self:
        self.share_ = self._share(examples, replace(self.learner_).out_of_fold(examples, seed))
        self.learner_.fit(examples, seed)
        return self

    def out_of_fold(self, examples: Examples, seed: int) -> np.ndarray:
        """Each fold's share comes from the other folds."""
        learned = self.learner_.out_of_fold(examples, seed)
        shares = np.empty(len(learned))
        for others, fold in examples.splits():
            shares[fold] = self._share(examples.select(others), learned[others])
        return learned + shares * (examples.features[:, self.column] - learned)

    def predict(self, features: np.ndarray) -> np.ndarray:
        learned = self.learner_.predict(features)
        return learned + self.share_ * (features[:, self.column] - learned)

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        base, parts = self.learner_.attribute(row, typical, groups)
        parts = (1 - self.share_) * parts
        parts[groups[self.column]] += self.share_ * (row - typical)[self.column]
        return base + self.share_ * (float(typical[self.column]) - base), parts

    def save(self, folder: Path) -> None:
        super().save(folder)
        save_arrays({"share": np.array([self.share_])}, folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.share_ = float(load_arrays(folder)["share"][0])

    def _share(self, examples: Examples, held_out: np.ndarray) -> float:
        """By least squares within each source, so that no source's generosity has a say."""
        import pandas as pd
        from scipy.optimize import nnls

        table = pd.DataFrame(np.c_[held_out, examples.features[:, self.column], examples.gold])
        sources = np.zeros(len(table)) if examples.sources is None else examples.sources
        centred = (table - table.groupby(sources).transform("mean")).to_numpy()
        weights, _ = nnls(centred[:, :2], centred[:, 2])
        return min(float(weights[1] / weights.sum()), self.most) if weights.any() else 0.0
