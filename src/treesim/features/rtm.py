"""The RTM feature groups that compare the two sentences directly."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.progress import track
from treesim.rtm import overlap, surface
from treesim.rtm.tokens import tokenise
from treesim.text.idf import Idf

Group = Literal["length", "characters", "lix", "punctuation", "coverage", "vector"]


@dataclass
class RTMFeatures(Family):
    groups: tuple[Group, ...] = get_args(Group)

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        self.idf_ = Idf.count(tokenise(text) for texts in analysis.texts for text in texts)
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        return pd.DataFrame([self._row(*texts) for texts in track(analysis.texts, "RTM features")])

    def save(self, folder: Path) -> None:
        self.idf_.save(folder)

    def load(self, folder: Path) -> None:
        self.idf_ = Idf.load(folder)

    def _row(self, source: str, target: str) -> dict[str, float]:
        first, second = tokenise(source), tokenise(target)
        idf = {token: self.idf_(token) for token in first + second}
        groups = {
            "length": lambda: surface.length(first, second),
            "characters": lambda: surface.character_ngrams(source, target),
            "lix": lambda: {"source": surface.lix(source), "target": surface.lix(target)},
            "punctuation": lambda: surface.punctuation(source, target),
            "coverage": lambda: overlap.coverage(first, second, idf.__getitem__),
            "vector": lambda: overlap.vector_similarity(first, second),
        }
        return {
            f"{group}.{name}": value
            for group in self.groups
            for name, value in groups[group]().items()
        }
