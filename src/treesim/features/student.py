"""Cosines and word matches from vectors distilled from an encoder, which scoring does not need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt, PositiveInt
from safetensors.numpy import load_file, save_file

from treesim.data.overlap import sentence_key
from treesim.data.pairs import gold_scores
from treesim.encoders.bags import COLUMNS, compare_bags
from treesim.encoders.hub import find_pretrained
from treesim.encoders.student import WORDPIECES, Words, source_of, split_words, student_vectors
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.features.row_cache import ROWS_VERSION, Texts, pair_rows
from treesim.text.idf import Idf

WEIGHTS = "student.safetensors"
# A sum of vectors cannot tell what parts two texts with this share of their words in common.
NEAR_COPY = 0.7


@dataclass
class StudentVectors(Family):
    forks = True

    teacher: str = "sentence-transformers/all-MiniLM-L6-v2"
    sentences: NonNegativeInt = 40_000  # of other English text, beside the training sentences
    hidden: PositiveInt = 768
    epochs: PositiveInt = 10
    size: PositiveInt | None = None  # of a vector. None: the teacher's
    wordpieces: bool = False  # read the packaged English word pieces, not the pipeline's vectors

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        from treesim.encoders.distillation import distil

        texts = [text for pair in analysis.texts for text in pair]
        self.idf_ = Idf.count(map(split_words, texts))
        banned = training.held_out_sentences()
        texts += [it for it in english_sample(self.sentences) if sentence_key(it) not in banned]
        # A word alone shows its meaning more plainly than the few sentences that hold it.
        words = [word.lower() for text in texts for word in text.split() if word.isalpha()]
        texts = [text for text in dict.fromkeys(texts + words) if text]
        targets = teacher_vectors(self.teacher, texts, self.size, analysis.parser.cache)
        marks = {WORDPIECES: np.ones(1)} if self.wordpieces else {}
        examples = Words.of(texts, source_of(marks, self.model_pipeline))
        student = distil(examples, targets, self.hidden, self.epochs, training.seed)
        self._adopt(_halves(student) | marks)
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        texts = [text for pair in analysis.texts for text in pair]
        words = Words.of(texts, source_of(self.weights_, self.model_pipeline))
        table = student_vectors(self.weights_, words.table.astype(np.float64))
        rarity = np.array([self.idf_(word) for word in words.spellings])
        rows = [
            compare_bags([table[side] for side in sides], [rarity[side] for side in sides])
            for sides in zip(words.rows[::2], words.rows[1::2], strict=True)
        ]
        return pd.DataFrame(np.array(rows).round(9), columns=COLUMNS)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        words = Words.of(texts, source_of(self.weights_, self.model_pipeline))
        table = student_vectors(self.weights_, words.table.astype(np.float64))
        return np.array([table[rows].sum(axis=0) for rows in words.rows])

    def resources(self) -> dict[str, str]:
        return self.parser_resources()

    def fit_inputs(self, training: Training) -> Any:
        held_out = [(pair.first, pair.second) for pair in training.held_out]
        teacher = find_pretrained(self.teacher, None).identity
        return [
            teacher,
            english_sample(self.sentences),
            held_out,
            training.seed,
        ]

    def save(self, folder: Path) -> None:
        halves = {name: value.astype(np.float16) for name, value in self.weights_.items()}
        save_file(halves, folder / WEIGHTS)
        self.idf_.save(folder)

    def load(self, folder: Path) -> None:
        self.idf_ = Idf.load(folder)
        self._adopt(load_file(folder / WEIGHTS))

    def _adopt(self, weights: dict[str, np.ndarray]) -> None:
        """Half precision keeps the file small, and double precision keeps scores batch-proof."""
        self.weights_ = {name: value.astype(np.float64) for name, value in weights.items()}


def english_sample(count: int) -> list[str]:
    if not count:
        return []
    from treesim.data.benchmarks.unlabelled import english_texts

    lines = english_texts()
    # Most lines are very short and repeat a few words, so long ones get better odds.
    odds = np.array([min(len(line.split()), 20) ** 2.0 for line in lines])
    count = min(count, len(lines))
    chosen = np.random.default_rng(0).choice(len(lines), count, False, odds / odds.sum())
    return [lines[line] for line in chosen]


def teacher_vectors(name: str, texts: Sequence[str], size: int | None, kept: bool) -> np.ndarray:
    from treesim.encoders.sentence import load_encoder

    teacher = find_pretrained(name, None)

    def teach(chunk: list[Texts]) -> np.ndarray:
        encodings = load_encoder(teacher.folder).encode([text for text, _ in chunk])
        return np.array([encoding.vector for encoding in encodings])

    key = ["teacher", teacher.identity, ROWS_VERSION] if kept else None
    vectors = pair_rows([(text, "") for text in texts], teach, "Running the teacher", key)
    # The directions that hold most of the teacher's vectors, and so of their cosines.
    return vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :size] if size else vectors


def tuned_student(
    weights: Mapping[str, np.ndarray], analysis: Analysis, training: Training, epochs: int
) -> dict[str, np.ndarray]:
    """The student, with its cosines fitted to the training labels."""
    from treesim.encoders.distillation import tune

    data = training.data
    if training.stacked or not data.val:
        raise ConfigError(
            "A tuned student has seen every training label, which would leak into the folds. Tune "
            "it in a run of the Tree-LSTM alone, on data with a validation split, or set tuning=0."
        )
    bags = [[set(split_words(text.lower())) for text in pair] for pair in analysis.texts]
    unlike = [len(a & b) < NEAR_COPY * len(a | b) for a, b in bags]
    rows = np.flatnonzero(data.on_scale(data.train) & unlike)
    if len(set(gold := gold_scores(data.train)[rows])) < 2:
        raise ConfigError("Tuning needs reworded pairs whose labels differ. Set tuning=0.")
    texts = [text for row in rows for text in analysis.texts[row]]
    words = Words.of(texts, source_of(weights, analysis.parser.pipeline))
    return dict(weights) | _halves(tune(weights, words, gold, epochs, training.seed))


def _halves(student: Any) -> dict[str, np.ndarray]:
    return {name: weights.half().numpy() for name, weights in student.state_dict().items()}
