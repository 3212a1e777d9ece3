"""Answers as a checker's families get them, and the families of what their words show."""

from collections.abc import Sequence
from dataclasses import dataclass

from treesim.data.pairs import Pair
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Columns, Family, by_column
from treesim.grading.columns import COLUMNS
from treesim.grading.particulars import PARTICULARS
from treesim.grading.reading import ReadAnswer


def marked(pairs: Sequence[Pair]) -> list[ReadAnswer]:
    answers = [pair for pair in pairs if isinstance(pair, ReadAnswer)]
    if len(answers) < len(pairs):
        raise ConfigError(
            "The families coverage, relevance and examiner read an answer against its reference, "
            "so they belong in a checker. Set ++model.checker=true, or leave them out."
        )
    return answers


@dataclass
class AnswerCoverage(Family):
    forks = True

    def transform(self, analysis: Analysis) -> Columns:
        rows = [answer.marking.columns for answer in marked(analysis.pairs)]
        return by_column(rows, COLUMNS)

    def resources(self) -> dict[str, str]:
        return self.parser_resources()


@dataclass
class AnswerParticulars(AnswerCoverage):
    def transform(self, analysis: Analysis) -> Columns:
        rows = [answer.marking.particulars for answer in marked(analysis.pairs)]
        return by_column(rows, PARTICULARS)
