"""The cosine between two sentences' pooled vectors of content lemmas."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field

from treesim.features.analysis import Analysis
from treesim.features.weighted import LemmaWeighted
from treesim.resources.pipeline import pipeline_identity
from treesim.text.sentence import Sentence
from treesim.text.vectors import WordVectors, cosine, pipeline_vectors
from treesim.text.words import content_lemmas

Pooling = Literal["mean", "idf", "max"]


@dataclass
class CentroidCosine(LemmaWeighted):
    columns: Annotated[tuple[Pooling, ...], Field(min_length=1)] = get_args(Pooling)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        vectors = pipeline_vectors()
        rows = []
        for sentences in analysis.sentences:
            first, second = (self._pool(sentence, vectors) for sentence in sentences)
            rows.append({name: cosine(first[name], second[name]) for name in self.columns})
        return pd.DataFrame(rows)

    def resources(self) -> dict[str, str]:
        return {"parser": pipeline_identity()}

    def _pool(self, sentence: Sentence, vectors: WordVectors) -> dict[str, np.ndarray]:
        lemmas = [lemma for lemma in content_lemmas(sentence) if vectors.row(lemma) is not None]
        table = vectors.embed(lemmas)
        lengths = np.maximum(np.linalg.norm(table, axis=1), 1e-9)
        # A sum has the direction of the mean, and is defined when no word is known.
        return {
            "mean": table.sum(axis=0),
            "idf": np.array([self.idf_(lemma) for lemma in lemmas]) / lengths @ table,
            "max": table.max(axis=0, initial=0),
        }
