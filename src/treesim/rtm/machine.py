"""What RTM knows of one language pair: interpretants, language models and translation tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from treesim.rtm import ibm
from treesim.rtm.corpus import Corpus
from treesim.rtm.ibm_features import best_translations, by_word
from treesim.rtm.language_model import LanguageModel
from treesim.rtm.retrieval import Index
from treesim.rtm.selection import Line
from treesim.rtm.tokens import tokenise

# Words whose neighbours are counted at once, which bounds memory.
_COOCCURRENCE_WORDS = 2000


@dataclass(eq=False)
class Language:
    """One side of a machine. Its models are counted from its corpora when first wanted."""

    code: str
    interpretants: Corpus
    model_corpus: Corpus | None
    translation: ibm.Translation | None  # from this side to the other
    vocabulary_size: int

    @cached_property
    def models(self) -> tuple[LanguageModel, LanguageModel]:
        """The forward and the backward language model."""
        assert self.model_corpus is not None
        return LanguageModel(self.model_corpus), LanguageModel(self.model_corpus.backwards())

    @cached_property
    def index(self) -> Index:
        return Index(self.interpretants)

    @cached_property
    def _presence(self) -> csr_array:
        """Which interpretants hold each word."""
        corpus = self.interpretants
        cells = np.ones(len(corpus.words), bool), (corpus.words, corpus.owners)
        return csr_array(cells, shape=(self.vocabulary_size, len(corpus)))

    def frequency(self, words: np.ndarray) -> np.ndarray:
        return by_word(np.diff(self._presence.indptr), words)

    def idf(self, words: np.ndarray) -> np.ndarray:
        known = (words >= 0) * self.frequency(words)
        return np.log((1 + len(self.interpretants)) / (1 + known))

    @cached_property
    def diversity(self) -> np.ndarray:
        """log(1 + the number of distinct words that share an interpretant with each word)."""
        by_sentence = csr_array(self._presence.T)
        counts = [
            np.diff((self._presence[start : start + _COOCCURRENCE_WORDS] @ by_sentence).indptr)
            for start in range(0, self.vocabulary_size, _COOCCURRENCE_WORDS)
        ]
        # A word that occurs at all meets itself, which supplies the 1.
        return np.log(np.maximum(np.concatenate(counts), 1))


@dataclass(eq=False)
class Machine:
    """`sides` holds the source and the target language, or one language that is both."""

    vocabulary: dict[str, int]  # shared by both languages, so that names match across them
    sides: list[Language]
    prefix: int | None

    @classmethod
    def train(
        cls,
        codes: Sequence[str],
        interpretants: Sequence[Line],
        model_corpora: Sequence[Sequence[str]] | None,
        translate: bool,
        prefix: int | None,
    ) -> "Machine":
        machine = cls({"": 0}, [], prefix)
        texts = [[line[side] for line in interpretants] for side in range(len(codes))]
        corpora = [
            machine.encode(*side, machine.vocabulary) for side in zip(texts, codes, strict=True)
        ]
        fluent = [
            machine.encode(model_corpora[side], code, machine.vocabulary) if model_corpora else None
            for side, code in enumerate(codes)
        ]
        size = len(machine.vocabulary)
        for code, own, other, model in zip(codes, corpora, corpora[::-1], fluent, strict=True):
            translation = ibm.train(own, other, size) if translate else None
            machine.sides.append(Language(code, own, model, translation, size))
        return machine

    def encode(self, texts: Sequence[str], code: str, vocabulary: dict[str, int]) -> Corpus:
        return Corpus.encode((tokenise(text, code, self.prefix) for text in texts), vocabulary)

    @property
    def translations(self) -> tuple[ibm.Translation, ibm.Translation]:
        """From source to target, and back."""
        forward, backward = self.sides[0].translation, self.sides[-1].translation
        assert forward is not None
        assert backward is not None
        return forward, backward

    @cached_property
    def dictionaries(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's best translation: from source to target, and back."""
        forward, backward = (translation.model1 for translation in self.translations)
        return best_translations(forward, backward), best_translations(backward, forward)

    def save(self, folder: Path) -> None:
        codes = [side.code for side in self.sides]
        contents = {"languages": codes, "prefix": self.prefix, "words": list(self.vocabulary)}
        (folder / "machine.json").write_text(json.dumps(contents))
        for number, side in enumerate(self.sides):
            arrays: dict[str, np.ndarray] = {}
            for name in "interpretants", "model_corpus":
                if corpus := getattr(side, name):
                    arrays |= {f"{name}.words": corpus.words, f"{name}.starts": corpus.starts}
            if side.translation:
                arrays["positions"] = side.translation.positions
                for name in "model1", "model2":
                    table = getattr(side.translation, name)
                    arrays |= {f"{name}.{part}": getattr(table, part) for part in _SPARSE_PARTS}
            save_file(arrays, folder / f"side{number}.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Machine":
        contents = json.loads((folder / "machine.json").read_text())
        vocabulary = {word: number for number, word in enumerate(contents["words"])}
        sides = [
            _read_side(code, load_file(folder / f"side{number}.safetensors"), len(vocabulary))
            for number, code in enumerate(contents["languages"])
        ]
        return cls(vocabulary, sides, contents["prefix"])


_SPARSE_PARTS = ("data", "indices", "indptr")


def _read_side(code: str, arrays: dict[str, np.ndarray], size: int) -> Language:
    def corpus(name: str) -> Corpus:
        return Corpus(arrays[f"{name}.words"], arrays[f"{name}.starts"])

    def table(name: str) -> csr_array:
        parts = tuple(arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        return csr_array(parts, shape=(size + 1, size))

    translation = None
    if "positions" in arrays:
        translation = ibm.Translation(table("model1"), table("model2"), arrays["positions"])
    model_corpus = corpus("model_corpus") if "model_corpus.words" in arrays else None
    return Language(code, corpus("interpretants"), model_corpus, translation, size)
