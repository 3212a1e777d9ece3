"""The RTM feature groups that compare the two sentences directly."""

import json
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.progress import track
from treesim.rtm import overlap, surface
from treesim.rtm.tokens import tokenise

Group = Literal["length", "characters", "lix", "punctuation", "coverage", "vector"]


@dataclass
class RTMFeatures(Family):
    groups: tuple[Group, ...] = get_args(Group)

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        texts = {text for texts in analysis.texts for text in texts}
        self.sentences_ = len(texts)
        self.frequencies_ = Counter(token for text in texts for token in set(tokenise(text)))
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        return pd.DataFrame([self._row(*texts) for texts in track(analysis.texts, "RTM features")])

    def save(self, folder: Path) -> None:
        counts = {"sentences": self.sentences_, "frequencies": self.frequencies_}
        (folder / "counts.json").write_text(json.dumps(counts, sort_keys=True))

    def load(self, folder: Path) -> None:
        counts = json.loads((folder / "counts.json").read_text())
        self.sentences_, self.frequencies_ = counts["sentences"], Counter(counts["frequencies"])

    def _row(self, source: str, target: str) -> dict[str, float]:
        first, second = tokenise(source), tokenise(target)
        idf = {
            token: math.log((1 + self.sentences_) / (1 + self.frequencies_[token]))
            for token in first + second
        }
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
