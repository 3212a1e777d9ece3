"""The cosine between the mean vectors of two sentences' content lemmas."""

from dataclasses import dataclass

import pandas as pd

from treesim.features.analysis import Analysis
from treesim.features.family import Family
from treesim.resources.pipeline import pipeline_identity
from treesim.text.vectors import cosine, pipeline_vectors
from treesim.text.words import content_lemmas


@dataclass
class CentroidCosine(Family):
    def transform(self, analysis: Analysis) -> pd.DataFrame:
        vectors = pipeline_vectors()
        # A sum has the direction of the mean, and is defined when no word is known.
        cosines = [
            cosine(*(vectors.known(content_lemmas(side)).sum(axis=0) for side in sentences))
            for sentences in analysis.sentences
        ]
        return pd.DataFrame({"cosine": cosines})

    def resources(self) -> dict[str, str]:
        return {"parser": pipeline_identity()}
