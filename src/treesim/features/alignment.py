"""The share of each sentence's content words that align with the other sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from treesim.alignment.aligner import Alignment, align_sentences
from treesim.alignment.similarity import NearbyVectors, Source, load_paraphrases
from treesim.errors import ResourceUnavailableError
from treesim.features.analysis import Analysis
from treesim.features.family import Columns, Family, Findings, Training, by_column
from treesim.runtime.progress import track
from treesim.text.idf import Idf
from treesim.text.lexicons.ppdb import ppdb_identity
from treesim.text.lexicons.words import is_content

Column = Literal["first", "second", "harmonic", "idf_least", "idf_most", "idf_harmonic", "pooled"]


@dataclass
class Aligning(Family):
    """A family that runs the aligner, with the aligner's settings."""

    forks = True

    similarity: Source = "ppdb"
    entities: bool = True

    @property
    def needs_entities(self) -> bool:
        return self.entities

    def resources(self) -> dict[str, str]:
        listed = {"ppdb": ppdb_identity()} if self.similarity == "ppdb" else {}
        return self.parser_resources() | listed


@dataclass
class AlignedShare(Aligning):
    columns: Annotated[tuple[Column, ...], Field(min_length=1)] = get_args(Column)

    def fit_transform(self, analysis: Analysis, training: Training) -> Columns:
        self.idf_ = Idf.count(side.lemmas for sides in analysis.sentences for side in sides)
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> Columns:
        rows = []
        for alignment in shared_alignments(analysis, self.similarity, self.entities):
            plain, weighted = alignment.proportions(), alignment.proportions(self.idf_)
            by_idf = *sorted(weighted), _harmonic(*weighted)
            rows.append([*plain, _harmonic(*plain), *by_idf, alignment.pooled()])
        every = by_column(rows, get_args(Column))
        return {name: every[name] for name in self.columns}

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        alignments = shared_alignments(analysis, self.similarity, self.entities)
        for found, alignment in zip(findings, alignments, strict=True):
            found.tokens = alignment.first.words, alignment.second.words
            found.links = alignment.links

    def save(self, folder: Path) -> None:
        self.idf_.save(folder)

    def load(self, folder: Path) -> None:
        self.idf_ = Idf.load(folder)


def shared_alignments(analysis: Analysis, similarity: Source, entities: bool) -> list[Alignment]:
    """Each pair's alignment, worked out once for all the families that ask with these settings.

    A family that passes `entities=True` must also say so in `needs_entities`.
    """

    def compute() -> list[Alignment]:
        try:
            paraphrases = load_paraphrases(similarity, analysis.parser.pipeline)
        except ResourceUnavailableError as error:
            if similarity != "ppdb":
                raise
            raise ResourceUnavailableError(
                f"{error} A model trained with model.features.alignment.similarity=vectors "
                "needs no PPDB."
            ) from error
        pairs = analysis.sentences
        if isinstance(paraphrases, NearbyVectors):
            words = {it for pair in pairs for side in pair for it in (*side.words, *side.lemmas)}
            paraphrases.prepare(filter(is_content, map(str.lower, words)))
        if analysis.parser.entities and not entities:
            # Another family has asked for them, which must not change the links.
            pairs = [(replace(a, entities=None), replace(b, entities=None)) for a, b in pairs]
        return [align_sentences(*pair, paraphrases) for pair in track(pairs, "Aligning")]

    return analysis.shared(("alignments", similarity, entities), compute)


def _harmonic(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0
