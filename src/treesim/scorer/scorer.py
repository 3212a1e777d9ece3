"""A fitted model: feature families and a learner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from treesim.data.languages import checked_languages
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair, Scale
from treesim.errors import DataError, ModelError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, build_family, describe_family
from treesim.learners.learner import Learner, build_learner, describe_learner
from treesim.progress import track
from treesim.resources import model_folder
from treesim.resources.atomic import atomic_folder
from treesim.text.parser import Parser

LIBRARIES = ("treesim", "torch", "spacy", "numpy", "scikit-learn")
# Pairs analysed at once, which bounds memory.
CHUNK = 2000


@dataclass(eq=False, repr=False)
class Scorer:
    """From `treesim.load`. Only `score`, `save`, `name`, `scale` and `languages` are public."""

    name: str
    scale: Scale
    families: Mapping[str, Family]
    columns: Sequence[str]  # those that the learner takes, in its order
    learner: Learner
    training_hashes: np.ndarray
    languages: tuple[str, str]  # of the first and second text, unless the caller says
    cache_parses: bool = False

    def __repr__(self) -> str:
        return f"<Scorer {self.name}, {self.scale.low:g} to {self.scale.high:g}>"

    def score(
        self, pairs: Iterable[Sequence[str] | Pair], languages: Sequence[str] | None = None
    ) -> np.ndarray:
        """The similarity of each pair of texts, in input order, on the scale `self.scale`.

        `languages` are those of each pair's first and second text, by default `self.languages`.
        """
        codes = checked_languages(languages or self.languages)
        checked = [_as_pair(pair, number, codes) for number, pair in enumerate(pairs, start=1)]
        parser = parser_for(self.families, self.cache_parses)
        scores = np.empty(len(checked))
        for start in track(range(0, len(checked), CHUNK), f"Scoring {len(checked):,} pairs"):
            analysis = Analysis(checked[start : start + CHUNK], parser)
            tables = {name: family.transform(analysis) for name, family in self.families.items()}
            scores[start : start + CHUNK] = self.score_table(join_tables(tables))
        return scores

    def score_table(self, table: pd.DataFrame) -> np.ndarray:
        predicted = self.learner.predict(table[list(self.columns)].to_numpy(np.float64))
        return np.clip(predicted, self.scale.low, self.scale.high)

    def count_seen(self, pairs: Iterable[Pair]) -> int:
        """How many of `pairs` the model was trained on."""
        return int(np.isin(pair_hashes(pairs), self.training_hashes).sum())

    def save(self, folder: str | Path) -> None:
        """Write the model to `folder`, which must be new, empty or an earlier model."""
        folder = Path(folder)
        if folder.exists() and not (folder / model_folder.INDEX).is_file():  # noqa: SIM102
            if folder.is_file() or any(folder.iterdir()):
                raise ModelError(f"{folder} holds something that is no model. Name a new folder.")
        with atomic_folder(folder) as draft:
            for name, family in self.families.items():
                _save_part(family, draft / "features" / name)
            _save_part(self.learner, draft / "learner")
            model_folder.write_pair_hashes(draft, self.training_hashes)
            index = {
                "name": self.name,
                "scale": asdict(self.scale),
                "languages": self.languages,
                "libraries": {library: version(library) for library in LIBRARIES},
                "features": {name: describe_family(each) for name, each in self.families.items()},
                "resources": {name: each.resources() for name, each in self.families.items()},
                "columns": list(self.columns),
                "learner": describe_learner(self.learner),
            }
            model_folder.write_index(draft, index)

    @classmethod
    def load(cls, path: str | Path, cache_parses: bool = False) -> "Scorer":
        folder = model_folder.find_model(path)
        index = model_folder.read_index(folder)
        families = {name: build_family(entry) for name, entry in index["features"].items()}
        for name, family in families.items():
            family.load(folder / "features" / name)
            model_folder.check_resources(folder, index["resources"][name], family.resources())
        learner = build_learner(index["learner"])
        learner.load(folder / "learner")
        scale, hashes = Scale(**index["scale"]), model_folder.read_pair_hashes(folder)
        languages = checked_languages(index["languages"])
        return cls(
            index["name"],
            scale,
            families,
            index["columns"],
            learner,
            hashes,
            languages,
            cache_parses,
        )


def parser_for(families: Mapping[str, Family], cache: bool) -> Parser:
    return Parser(any(family.needs_entities for family in families.values()), cache)


def join_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The families' tables side by side, with columns named `family.column`."""
    return pd.concat([table.add_prefix(f"{name}.") for name, table in tables.items()], axis=1)


def _save_part(part: Family | Learner, folder: Path) -> None:
    folder.mkdir(parents=True)
    part.save(folder)


def _as_pair(pair: object, number: int, languages: tuple[str, str]) -> Pair:
    if isinstance(pair, Pair):
        return pair
    texts = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        raise DataError(
            f"Pair {number} is {pair!r:.80}, not two strings. "
            'Give a list of pairs, as in [("first", "second")].'
        )
    return Pair(texts[0], texts[1], languages=languages)
