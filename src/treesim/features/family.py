"""The protocol between a recipe and its feature families."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from treesim.data.overlap import sentence_key
from treesim.data.pairs import Dataset, Pair
from treesim.differences.difference import Difference, mirror
from treesim.features.analysis import Analysis
from treesim.resources.pipeline import Pipeline, parser_source, pipeline_identity
from treesim.runtime import components
from treesim.runtime.devices import checked_device
from treesim.text.edited import Span
from treesim.treelstm.aligned.phrases import PhraseMatch, in_reading_order

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = Mapping[str, np.ndarray]
# Making a data frame takes as long as scoring a pair, so the quickest families give plain columns.
Table: TypeAlias = "Columns | pd.DataFrame"

KINDS = {
    "treelstm": "treesim.features.treelstm:TreeLSTMScore",
    "directed": "treesim.features.directed:DirectedTreeLSTM",
    "alignment": "treesim.features.alignment:AlignedShare",
    "centroid": "treesim.features.centroid:CentroidCosine",
    "mt": "treesim.features.mt:MTMetrics",
    "rtm": "treesim.features.rtm:RTMFeatures",
    "differences": "treesim.features.differences:Differences",
    "conflicts": "treesim.features.conflicts:Conflicts",
    "earned_conflicts": "treesim.features.earned:EarnedConflicts",
    "encoder": "treesim.features.pretrained:EncoderCosines",
    "nli": "treesim.features.pretrained:EntailmentLogits",
    "judge": "treesim.features.judge:Judge",
    "student": "treesim.features.student:StudentVectors",
    "form": "treesim.features.form:WrittenForm",
    "coverage": "treesim.features.answers:AnswerCoverage",
    "particulars": "treesim.features.answers:AnswerParticulars",
    "relevance": "treesim.features.relevance:StudentRelevance",
    "encoder_relevance": "treesim.features.pretrained:EncoderRelevance",
    "examiner": "treesim.features.examiner:Examiner",
}


@dataclass(frozen=True)
class Training:
    """What a family may use as it is fitted."""

    data: Dataset
    folds: np.ndarray  # one per training pair
    seed: int
    networks: "NetworkTrainer"
    trainer_settings: Mapping[str, Any]  # the run's trainer, optimizer, scheduler and callbacks
    stacked: bool  # whether a learner will be fitted to the family's columns
    held_out: Sequence[Pair] = ()  # the test pairs of every track, which no corpus may hold
    family: str = "treelstm"  # the name that the recipe gives the family

    def held_out_sentences(self) -> set[str]:
        return {sentence_key(text) for pair in self.held_out for text in (pair.first, pair.second)}


class NetworkTrainer(Protocol):
    def fit(self, family: Any, analysis: Analysis, training: Training) -> np.ndarray:
        """Give a Tree-LSTM family its networks, and score the training pairs out-of-fold."""

    def code(self, family: Any) -> Any:
        """The classes that would train and define those networks, for the cache's key."""


_BY_SIDE = ("tokens", "mismatch", "spans", "heads", "relations")
_DIFFERENCES = ("differences", "vetoed", "mismatches")


@dataclass
class Findings:
    """What the families have to say of one pair, beyond numbers."""

    tokens: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    links: set[tuple[int, int]] = field(default_factory=set)
    differences: list[Difference] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    phrases: list[PhraseMatch] = field(default_factory=list)
    compared: bool = False  # whether the parsed texts were searched for differences
    vetoed: list[Difference] = field(default_factory=list)  # conflicts that were not earned
    # From a model that reads both texts together: how badly each token matches, and the worst runs.
    mismatch: tuple[tuple[float, ...], tuple[float, ...]] = ((), ())
    mismatches: list[Difference] = field(default_factory=list)
    unstated: str = ""  # the phrase of a point that its evidence states least
    # The scorer fills these in.
    spans: tuple[tuple[Span, ...], tuple[Span, ...]] = ((), ())
    heads: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    relations: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())

    def mirrored(self) -> "Findings":
        """The same findings, for the pair with its two texts exchanged."""
        links = {(j, i) for i, j in self.links}
        phrases = in_reading_order([each.mirrored() for each in self.phrases])
        turned: dict[str, Any] = {name: getattr(self, name)[::-1] for name in _BY_SIDE}
        turned |= {name: mirror(getattr(self, name)) for name in _DIFFERENCES}
        return replace(self, links=links, phrases=phrases, **turned)


class Family(ABC):
    """A dataclass of settings that turns pairs into named columns, one row per pair.

    What it learns goes in attributes that end in an underscore, and through `save` and `load`.
    """

    # Whether `transform` needs only Python and NumPy, so that forked processes can share it out.
    forks: bool = False
    # Whose parses and word vectors it gets. The recipe or the saved model sets this.
    model_pipeline: Pipeline = "large"

    @property
    def needs_entities(self) -> bool:
        return False

    @property
    def embeds(self) -> bool:
        return isinstance(self, Embeds)

    def fit_transform(self, analysis: Analysis, training: Training) -> Table:
        """Fit on the training pairs. Columns that learn from labels come back out-of-fold."""
        return self.transform(analysis)

    @abstractmethod
    def transform(self, analysis: Analysis) -> Table: ...

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:  # noqa: B027
        """Add to the findings on each pair. `transform` has just been given the same `analysis`.

        A symmetric model sorts each pair's texts, so a flag should not say "first" or "second".
        """

    def resources(self) -> dict[str, str]:
        """The name and version of each outside file that scoring needs."""
        return {}

    def parser_resources(self) -> dict[str, str]:
        """The `resources` of a family that reads parses or the pipeline's vectors."""
        needed = {"parser": pipeline_identity(self.model_pipeline)}
        borrows = self.needs_entities and parser_source(self.model_pipeline) == "small"
        return needed | ({"entity recogniser": pipeline_identity()} if borrows else {})

    def notes(self) -> list[str]:
        """What a reader of the results must be told."""
        return []

    def fit_inputs(self, training: Training) -> Any:
        """Whatever shapes the fit besides settings, code, resources and the training pairs' text.

        It joins the cache's key. For a class from outside treesim that fits itself, the default
        is all that `training` offers.
        """
        ours = type(self).__module__.startswith("treesim.")
        if ours or type(self).fit_transform is Family.fit_transform:
            return None
        return [training.data, training.folds, training.seed, training.stacked]

    def curves(self) -> Mapping[str, list[dict[str, float]]]:
        """For each network that was trained, a row of figures for each epoch."""
        return {}

    def seen_pairs(self) -> np.ndarray:
        """Hashes of labelled pairs that the family learned from, beyond the run's own."""
        return np.empty(0, dtype=np.int64)

    def save(self, folder: Path) -> None:  # noqa: B027 (most families learn nothing)
        """Write what was learned into an existing, empty folder."""

    def load(self, folder: Path) -> None:  # noqa: B027
        """Read what `save` wrote."""


def by_column(rows: Sequence[Sequence[float]], names: Sequence[str]) -> dict[str, np.ndarray]:
    return dict(zip(names, np.array(rows, float).reshape(-1, len(names)).T, strict=True))


@runtime_checkable
class Embeds(Protocol):
    """A family that can give each text a vector, for finding likely pairs among many."""

    def embed(self, texts: Sequence[str]) -> np.ndarray: ...


def embedders(families: Mapping[str, Family]) -> list[Embeds]:
    return [each for each in families.values() if each.embeds and isinstance(each, Embeds)]


@runtime_checkable
class OnDevice(Protocol):
    """A family that runs a transformer."""

    device_: str


def use_device(families: Iterable[Family], device: str) -> bool:
    """Have every transformer run on this torch device, and say whether there is any."""
    if device != "cpu":
        checked_device(device)
    movable = [family for family in families if isinstance(family, OnDevice)]
    for family in movable:
        family.device_ = device
    return bool(movable)


FAMILIES = components.Registry("feature family", Family, KINDS)


def build_family(description: Mapping[str, Any], pipeline: Pipeline = "large") -> Family:
    family = FAMILIES.build(description)
    family.model_pipeline = pipeline
    return family


def pipeline_of(families: Mapping[str, Family]) -> Pipeline:
    """A model's families all have the same."""
    return next((family.model_pipeline for family in families.values()), "large")


def describe_family(family: Family) -> dict[str, Any]:
    return FAMILIES.describe(family)
