"""A base for the families that can weight lemmas by their rarity."""

from pathlib import Path

import pandas as pd

from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.text.idf import Idf


class LemmaWeighted(Family):
    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        self.idf_ = Idf.count(side.lemmas for sides in analysis.sentences for side in sides)
        return self.transform(analysis)

    def save(self, folder: Path) -> None:
        self.idf_.save(folder)

    def load(self, folder: Path) -> None:
        self.idf_ = Idf.load(folder)
