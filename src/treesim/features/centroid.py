"""The cosine between two sentences' pooled vectors of content lemmas."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from treesim.data import pools
from treesim.data.overlap import sentence_key
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.resources.cache import build_once, cache_dir
from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import pipeline_identity, vectors_source
from treesim.runtime.atomic import atomic_folder
from treesim.runtime.versions import installed_versions
from treesim.text.idf import Idf
from treesim.text.lexicons.words import is_content
from treesim.text.vectors.files import file_vectors, pinned_vectors, vector_file_hash
from treesim.text.vectors.lookup import cosine, pipeline_vectors
from treesim.text.vectors.space_building import Count, Predict, build_space
from treesim.text.vectors.spaces import BuiltSpace
from treesim.text.vectors.table import WordVectors

log = logging.getLogger(__name__)

Pooling = Literal["mean", "idf", "max"]
_BUILT = ("count", "predict")
_NAMED = ("pipeline", *_BUILT)
# The settings that shape a built space, and the spaces that each applies to.
_APPLIES_TO = {
    "corpus": _BUILT,
    "dimensions": _BUILT,
    "min_count": _BUILT,
    "sparse": ("count",),
    "epochs": ("predict",),
}


@dataclass
class CentroidCosine(Family):
    forks = True

    columns: Annotated[tuple[Pooling, ...], Field(min_length=1)] = get_args(Pooling)
    space: str = "pipeline"  # or "count", "predict" or the path of a vector file
    tokens: Literal["spacy", "nltk"] = "spacy"
    corpus: tuple[str, ...] = ()  # none: the English pools
    dimensions: PositiveInt | None = None  # none: 500 for count, 400 for predict
    sparse: bool = False  # keep the count space uncompressed
    min_count: PositiveInt = 1
    epochs: PositiveInt = 10

    def __post_init__(self) -> None:
        for setting, spaces in _APPLIES_TO.items():
            if self.space not in spaces and getattr(self, setting) != getattr(type(self), setting):
                raise ConfigError(
                    f"The centroid setting {setting} has no effect on space={self.space}. "
                    f"Remove it, or set space to {' or '.join(spaces)}."
                )
        if self.sparse and self.dimensions:
            raise ConfigError("A sparse space has a dimension for each word. Remove dimensions.")
        self.file_: dict[str, str] = {}

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        self.idf_ = Idf.count(chain.from_iterable(self._lemmas(analysis)))
        self.vectors_: WordVectors | BuiltSpace
        if self.space == "pipeline":
            self.vectors_ = pipeline_vectors(self.model_pipeline)
        elif self.space in _BUILT:
            self.vectors_ = self._built_space(training)
        else:
            self.file_ = self._describe_file()
            self.vectors_ = file_vectors(self.space)
        return self.transform(analysis)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        rows = [self._cosines(*sides) for sides in self._lemmas(analysis)]
        return pd.DataFrame(rows, columns=list(self.columns))

    def resources(self) -> dict[str, str]:
        if self.tokens == "spacy":
            return self.parser_resources() | {"space": self._space_name()}
        from treesim.text.lexicons.wordnet import wordnet_identity

        return {"wordnet": wordnet_identity(), "space": self._space_name()}

    def notes(self) -> list[str]:
        return [f"Vector space: {self._space_name()}."]

    def fit_inputs(self, training: Training) -> Any:
        """All that shapes a built space, which includes the test sentences that it must not see."""
        if self.space not in _NAMED:
            return self._describe_file()
        if self.space == "pipeline":
            return None
        method = self._method()
        return {
            "method": [self.space, asdict(method)],
            "corpus": pools.corpus_identity(self.corpus) or pools.monolingual_identity("en"),
            "test_sentences_left_out": training.held_out_sentences(),
            "code": [build_space, pools.read_corpus],
            "libraries": installed_versions(["pystemmer", *method.libraries]),
        }

    def save(self, folder: Path) -> None:
        self.idf_.save(folder)
        if isinstance(self.vectors_, BuiltSpace):
            self.vectors_.save(folder)
        elif self.file_:
            (folder / "file.json").write_text(json.dumps(self.file_))

    def load(self, folder: Path) -> None:
        self.idf_ = Idf.load(folder)
        if self.space in _BUILT:
            self.vectors_ = BuiltSpace.load(folder)
            return
        if self.space != "pipeline":
            self.file_ = json.loads((folder / "file.json").read_text())
        self.vectors_ = self._outside_vectors()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle, like a saved model, refers to outside vectors and does not hold them."""
        outside = isinstance(vars(self).get("vectors_"), WordVectors)
        return vars(self) | ({"vectors_": None} if outside else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "vectors_" in state and state["vectors_"] is None:
            self.vectors_ = self._outside_vectors()

    def _outside_vectors(self) -> WordVectors:
        if self.space == "pipeline":
            return pipeline_vectors(self.model_pipeline)
        return pinned_vectors(self.file_["sha256"], [self.file_["path"], self.space])

    def _lemmas(self, analysis: Analysis) -> list[tuple[Sequence[str], Sequence[str]]]:
        if self.tokens == "spacy":
            return [(first.lemmas, second.lemmas) for first, second in analysis.sentences]
        from treesim.text.lexicons.nltk_lemmas import nltk_lemmas

        return analysis.shared(
            nltk_lemmas, lambda: [(nltk_lemmas(a), nltk_lemmas(b)) for a, b in analysis.texts]
        )

    def _cosines(self, first: Sequence[str], second: Sequence[str]) -> list[float]:
        first, second = self._known(first), self._known(second)
        table = _dense_rows(self.vectors_, [*first, *second])
        sides = (first, table[: len(first)]), (second, table[len(first) :])
        return [cosine(*(self._pool(name, *side) for side in sides)) for name in self.columns]

    def _known(self, lemmas: Sequence[str]) -> list[str]:
        return [word for word in lemmas if is_content(word) and self.vectors_.row(word) is not None]

    def _pool(self, pooling: Pooling, lemmas: Sequence[str], table: np.ndarray) -> np.ndarray:
        if pooling == "max":
            return table.max(axis=0, initial=0)
        if pooling == "idf":
            lengths = np.maximum(np.linalg.norm(table, axis=1), 1e-9)
            return np.array([self.idf_(lemma) for lemma in lemmas]) / lengths @ table
        # A sum has the direction of the mean, and is defined when no word is known.
        return table.sum(axis=0)

    def _space_name(self) -> str:
        if self.space == "pipeline":
            return pipeline_identity(vectors_source(self.model_pipeline))
        if self.space in _BUILT:
            names = ", ".join(Path(path).name for path in self.corpus)
            return f"{self._method()} from {names or 'the English pools'}"
        sha256 = (self.file_ or self._describe_file())["sha256"]
        return f"{Path(self.space).name} (SHA-256 {sha256[:12]})"

    def _describe_file(self) -> dict[str, str]:
        file = Path(self.space).expanduser()
        if not file.is_file():
            raise ConfigError(
                f"There is no vector file {self.space}. Set space to {', '.join(_NAMED)} or the "
                "path of a GloVe, COMPOSES or word2vec file."
            )
        return {"path": str(file.resolve()), "sha256": vector_file_hash(file)}

    def _method(self) -> Count | Predict:
        if self.space == "count":
            return Count(None if self.sparse else self.dimensions or 500, self.min_count)
        return Predict(self.dimensions or 400, self.min_count, self.epochs)

    def _built_space(self, training: Training) -> BuiltSpace:
        folder = cache_dir("spaces") / f"{self.space}-{fingerprint(self.fit_inputs(training))}"

        def build() -> None:
            log.info("Building the space %s", self._space_name())
            space = build_space(self._method(), self._corpus_lines(training.held_out_sentences()))
            with atomic_folder(folder) as draft:
                space.save(draft)

        build_once(folder, build)
        return BuiltSpace.load(folder)

    def _corpus_lines(self, test_keys: set[str]) -> Iterator[str]:
        sources = [pools.read_corpus(path) for path in self.corpus] or [pools.monolingual("en")]
        left_out = 0
        for line in chain.from_iterable(sources):
            if sentence_key(line) in test_keys:
                left_out += 1
            else:
                yield line
        log.info("Left %d test sentences out of the corpus", left_out)


def _dense_rows(vectors: WordVectors | BuiltSpace, words: Sequence[str]) -> np.ndarray:
    """The vectors of known words. A sparse space gives only the columns that they use."""
    if isinstance(vectors, WordVectors):
        return vectors.embed(words)
    table = vectors.matrix[np.array([vectors.row(word) for word in words], dtype=np.intp)]
    if isinstance(table, np.ndarray):
        return table.astype(np.float32)
    return table[:, np.unique(table.indices)].toarray()
