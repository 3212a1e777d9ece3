"""The share of each sentence's content words that align with the other sentence."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import pandas as pd
from pydantic import Field

from treesim.alignment.aligner import align_sentences
from treesim.alignment.similarity import ListedParaphrases, NearbyVectors, Paraphrases
from treesim.errors import ResourceUnavailableError
from treesim.features.analysis import Analysis
from treesim.features.weighted import LemmaWeighted
from treesim.progress import track
from treesim.resources.pipeline import pipeline_identity
from treesim.text.ppdb import load_ppdb, ppdb_identity
from treesim.text.vectors import pipeline_vectors

Column = Literal["first", "second", "harmonic", "idf_least", "idf_most", "idf_harmonic"]


@dataclass
class AlignedShare(LemmaWeighted):
    similarity: Literal["ppdb", "vectors"] = "ppdb"
    columns: Annotated[tuple[Column, ...], Field(min_length=1)] = get_args(Column)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        paraphrases = self._paraphrases()
        rows = []
        for sentences in track(analysis.sentences, "Aligning"):
            alignment = align_sentences(*sentences, paraphrases)
            plain, weighted = alignment.proportions(), alignment.proportions(self.idf_)
            rows.append([*plain, _harmonic(*plain), *sorted(weighted), _harmonic(*weighted)])
        return pd.DataFrame(rows, columns=get_args(Column))[list(self.columns)]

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


def _harmonic(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0
