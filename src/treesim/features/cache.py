"""Fitted families and their tables on disk, keyed by everything that shaped them."""

import ast
import logging
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from filelock import FileLock

from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training, describe_family
from treesim.resources.cache import digest, file_sha256
from treesim.runtime.atomic import atomic_file, atomic_folder, remove_drafts

log = logging.getLogger(__name__)

_SOURCE_ROOT = Path(__file__).parents[2]
_LIBRARIES = (
    "numpy",
    "scipy",
    "torch",
    "spacy",
    "nltk",
    "sacrebleu",
    "snowballstemmer",
    "scikit-learn",
    "lightning",
    "numba",
    "rapidfuzz",
    "transformers",
)
# These modules move values about and shape none. `family` imports the Tree-LSTM for a type alone.
_PLUMBING = (
    "treesim.resources",
    "treesim.errors",
    "treesim.runtime.progress",
    "treesim.runtime.parallel",
    "treesim.runtime.imports",
    "treesim.features.family",
)


class CachedFamily:
    """Fits `family`, or restores it from an earlier run with the same inputs."""

    def __init__(self, name: str, family: Family, training: Training, store: Path) -> None:
        self.name, self.family = name, family
        settings = describe_family(family)
        inputs = [
            settings,
            family.resources(),
            family.fit_inputs(training),
            _texts(training.data.train),
            code_version(type(family).__module__),
            [version(library) for library in _LIBRARIES],
        ]
        self.folder = store / f"{settings['kind']}-{digest(inputs)}"

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        # A parallel job that wants the same table waits here, then reads it.
        with FileLock(f"{self.folder}.lock"):
            if self.folder.is_dir():
                log.info("Features %s: already fitted", self.name)
                self.family.load(self.folder / "state")
                return pd.read_parquet(self.folder / "train.parquet")
            log.info("Features %s: fitting", self.name)
            remove_drafts(self.folder)
            table = self.family.fit_transform(analysis, training)
            with atomic_folder(self.folder) as draft:
                (draft / "state").mkdir()
                self.family.save(draft / "state")
                table.to_parquet(draft / "train.parquet")
            return table

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        path = self.folder / f"{digest(_texts(analysis.pairs))}.parquet"
        if not path.is_file():
            with atomic_file(path) as draft:
                self.family.transform(analysis).to_parquet(draft)
        return pd.read_parquet(path)


def _texts(pairs: Sequence[Pair]) -> list[tuple[str, ...]]:
    return [(pair.first, pair.second, *pair.languages) for pair in pairs]


def code_version(module: str) -> str:
    """A hash of the module's code and of all the code of ours that it imports."""
    seen: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in seen and not name.startswith(_PLUMBING):
            seen[name], imports = _read_module(name)
            waiting += imports
    return digest(seen)


@cache
def _read_module(name: str) -> tuple[str, list[str]]:
    path = _SOURCE_ROOT.joinpath(*name.split(".")).with_suffix(".py")
    if not path.is_file():
        return "", []
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("treesim"):
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    # Word lists lie beside the code that reads them.
    lists = [file_sha256(each) for each in sorted(path.parent.glob("*.tsv"))]
    return ast.dump(tree) + "".join(lists), imports
