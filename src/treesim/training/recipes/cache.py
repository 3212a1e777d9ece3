"""Fitted families and their tables on disk, keyed by everything that shaped them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis
from treesim.features.checks import checked_fit, checked_transform
from treesim.features.family import Family, Training, describe_family
from treesim.resources.cache import build_once, new_cache_file
from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import Pipeline, pipeline_identity
from treesim.runtime.atomic import atomic_folder, remove_drafts
from treesim.text.parsing.parser import parser_version

log = logging.getLogger(__name__)

_LIBRARIES = (
    "numpy",
    "scipy",
    "torch",
    "spacy",
    "nltk",
    "sacrebleu",
    "pystemmer",
    "scikit-learn",
    "lightning",
    "numba",
    "rapidfuzz",
    "transformers",
)


class CachedFamily:
    """Fits `family`, or restores it from an earlier run with the same inputs."""

    def __init__(self, name: str, family: Family, training: Training, store: Path) -> None:
        self.name, self.family = name, family
        self.training = training = replace(training, family=name)
        settings = describe_family(family)
        inputs = [
            settings,
            family.resources(),
            _contents(family.model_pipeline),
            family.fit_inputs(training),
            _texts(training.data.train),
            type(family),
            [version(library) for library in _LIBRARIES],
        ]
        self.folder = store / f"{settings.get('kind', type(family).__name__)}-{fingerprint(inputs)}"

    def fit_transform(self, analysis: Analysis) -> pd.DataFrame:
        fitted: list[pd.DataFrame] = []
        build_once(self.folder, lambda: fitted.append(self._fit(analysis)))
        if fitted:
            return fitted[0]
        log.info("Features %s: already fitted", self.name)
        self.family.load(self.folder / "state")
        return pd.read_parquet(self.folder / "train.parquet")

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        path = self.folder / f"{fingerprint(_texts(analysis.pairs))}.parquet"
        if not path.is_file():
            with new_cache_file(path) as draft:
                pd.DataFrame(checked_transform(self.family, analysis)).to_parquet(draft)
        return pd.read_parquet(path)

    def _fit(self, analysis: Analysis) -> pd.DataFrame:
        log.info("Features %s: fitting", self.name)
        remove_drafts(self.folder)
        table = pd.DataFrame(checked_fit(self.family, analysis, self.training))
        with atomic_folder(self.folder) as draft:
            (draft / "state").mkdir()
            self.family.save(draft / "state")
            table.to_parquet(draft / "train.parquet")
        return table


def _contents(pipeline: Pipeline) -> object:
    if isinstance(pipeline, str):
        return pipeline
    return pipeline_identity(pipeline), parser_version(pipeline), pipeline.language


def _texts(pairs: Sequence[Pair]) -> list[tuple[str, ...]]:
    return [pair.shown for pair in pairs]
