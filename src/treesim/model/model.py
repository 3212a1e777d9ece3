"""Feature families, a learner and a calibration. A scorer and a checker each hold one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair, Scale
from treesim.features.analysis import Detail
from treesim.features.family import Family, pipeline_of
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Learner
from treesim.model.extraction import (
    Analysed,
    Deferral,
    Extraction,
    parser_for,
    reads_english,
)
from treesim.resources.pipeline import OwnPipeline, Pipeline, vectors_source
from treesim.text.parsing.parser import Parser
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.text.vectors.table import WordVectors

# Pairs and characters analysed at once, which bounds memory.
CHUNK = 2000, 600_000


@dataclass(eq=False, repr=False)
class Model:
    name: str
    scale: Scale
    languages: tuple[str, str]  # of the first and second text, unless the caller says
    families: Mapping[str, Family]
    columns: Mapping[str, float]  # those that the learner takes, with their training means
    learner: Learner
    calibration: Calibration
    training_hashes: np.ndarray
    version: str | None = None  # of the shipped model that this is, or was adapted from
    cache_parses: bool = False
    shared_parser: Parser | None = None

    @property
    def title(self) -> str:
        return f"{self.name}, version {self.version}" if self.version else self.name

    @property
    def pipeline(self) -> Pipeline:
        return pipeline_of(self.families)

    @cached_property
    def reads_english(self) -> bool:
        """Whether the model leans on an English parser or English vectors."""
        return reads_english(self.families)

    def english_vectors(self) -> WordVectors | None:
        """For telling whether a text is English. A user's own vectors cannot say."""
        source = "small" if isinstance(own := vectors_source(self.pipeline), OwnPipeline) else own
        return pipeline_vectors(source) if self.reads_english else None

    def analyse(
        self,
        items: Sequence[Any],
        read: Callable[[Any], Any],
        plan: Callable[[Any], tuple[Any, Sequence[Pair]]],
        detail: Detail = Detail.SCORES,
        conclude: Callable[[list[Analysed]], list[Any]] = list,
        deferral: Deferral | None = None,
    ) -> list[Any]:
        """Each item is read, `plan` makes pairs of it, and the families see all pairs at once.

        `conclude` gives a result for each analysed item. It may use the learner, as may `deferral`,
        which is for when no findings are wanted.
        """
        parser = self.shared_parser or parser_for(self.families, self.cache_parses)
        columns = list(self.columns)
        extraction = Extraction(self.families, columns, parser, read, plan, detail, deferral)
        return extraction(items, conclude, self.learner.forks)

    def scores(self, features: np.ndarray) -> np.ndarray:
        if not len(features):
            return np.empty(0)
        return self.calibration.scores(self.learner.predict(features))

    def remembering(self, sentences: int) -> Self:
        """The same model for one job, in which the latest `sentences` are not parsed again."""
        return replace(self, shared_parser=parser_for(self.families, self.cache_parses, sentences))

    def has_seen(self, pairs: Iterable[Pair]) -> np.ndarray:
        return np.isin(pair_hashes(pairs), self.training_hashes)

    def adapted(self, pairs: Iterable[Pair]) -> Self:
        """The same model under its name after `fit`, with `pairs` among those that it has seen."""
        name = f"{self.name.removesuffix('-adapted')}-adapted"
        seen = np.union1d(self.training_hashes, pair_hashes(pairs))
        return replace(self, name=name, training_hashes=seen)
