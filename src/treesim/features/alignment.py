"""The share of each sentence's content words that align with the other sentence."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from treesim.align.aligner import align_sentences
from treesim.align.similarity import ListedParaphrases, NearbyVectors, Paraphrases
from treesim.errors import ResourceUnavailableError
from treesim.features.analysis import Analysis
from treesim.features.family import Family
from treesim.progress import track
from treesim.resources.pipeline import pipeline_identity
from treesim.text.ppdb import load_ppdb, ppdb_identity
from treesim.text.vectors import pipeline_vectors


@dataclass
class AlignedShare(Family):
    similarity: Literal["ppdb", "vectors"] = "ppdb"

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        paraphrases = self._paraphrases()
        rows = []
        for sentences in track(analysis.sentences, "Aligning"):
            first, second = align_sentences(*sentences, paraphrases).proportions()
            harmonic = 2 * first * second / (first + second) if first + second else 0.0
            rows.append((first, second, harmonic))
        return pd.DataFrame(rows, columns=["first", "second", "harmonic"])

    def resources(self) -> dict[str, str]:
        listed = {"ppdb": ppdb_identity()} if self.similarity == "ppdb" else {}
        return {"parser": pipeline_identity(), **listed}

    def _paraphrases(self) -> Paraphrases:
        if self.similarity == "vectors":
            return NearbyVectors(pipeline_vectors())
        try:
            return ListedParaphrases(load_ppdb())
        except ResourceUnavailableError as error:
            raise ResourceUnavailableError(
                f"{error} A model trained with model.features.alignment.similarity=vectors "
                "needs no PPDB."
            ) from error
