"""Cosines between an answer and its reference, with and without what the question gave."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from treesim.encoders.matching import unit
from treesim.encoders.student import load_student
from treesim.features.analysis import Analysis
from treesim.features.answers import marked
from treesim.features.family import Columns, Family, Training, by_column
from treesim.features.network_files import STUDENT, student_of
from treesim.text.sentences import sentence_spans

COLUMNS = ("cosine", "new_cosine", "beyond_question")


@dataclass
class StudentRelevance(Family):
    forks = True

    student: str = "fast"  # a model whose student vectors are copied

    def fit_transform(self, analysis: Analysis, training: Training) -> Columns:
        self.weights_ = student_of(self.student)
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> Columns:
        return relevance(analysis, load_student(self.weights_, self.model_pipeline, False).sums)

    def resources(self) -> dict[str, str]:
        return self.parser_resources()

    def fit_inputs(self, training: Training) -> Any:
        return student_of(self.student)

    def save(self, folder: Path) -> None:
        save_file(self.weights_, folder / STUDENT)

    def load(self, folder: Path) -> None:
        self.weights_ = load_file(folder / STUDENT)


def relevance(analysis: Analysis, embed: Callable[[Sequence[str]], np.ndarray]) -> Columns:
    """Of an answer, the best sentence counts, or the whole if that is better."""
    answers = marked(analysis.pairs)
    pieces = [[it.first, *(it.first[a:b] for a, b in sentence_spans(it.first))] for it in answers]
    texts = [
        text
        for it, own in zip(answers, pieces, strict=True)
        for text in (*own, it.second, it.question, it.marking.offered, it.marking.asked)
    ]
    distinct = list(dict.fromkeys(texts))
    vectors = dict(zip(distinct, unit(embed(distinct).astype(float)), strict=True))
    vectors[""] = np.zeros_like(vectors[distinct[0]])
    rows = []
    for answer, own in zip(answers, pieces, strict=True):
        reference, question = vectors[answer.second], vectors[answer.question]
        table = np.array([reference, *(vectors[piece] for piece in own)])
        rest = unit(table - np.outer((table * question).sum(axis=1), question))
        new = vectors[answer.marking.offered] @ vectors[answer.marking.asked]
        best = ((each[1:] * each[0]).sum(axis=1).max() for each in (table, rest))
        rows.append([next(best), new, next(best)])
    return by_column(np.round(rows, 6).tolist(), COLUMNS)
