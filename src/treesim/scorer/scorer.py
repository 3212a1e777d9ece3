"""A fitted model: feature families, a learner and a calibration."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from treesim.data.languages import checked_languages
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair, Scale
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Findings, describe_family
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Learner, describe_learner
from treesim.resources import model_folder
from treesim.runtime.atomic import atomic_folder
from treesim.runtime.parallel import in_shares
from treesim.runtime.progress import track
from treesim.scorer.explanation import Explanation
from treesim.scorer.inputs import as_pair, as_pairs, in_fixed_order, settled_score, text_flags
from treesim.text.batching import bounded_batches
from treesim.text.parsing.parser import Parser

# Pairs and characters analysed at once, which bounds memory.
CHUNK, CHUNK_CHARACTERS = 2000, 600_000
# The fewest pairs that repay a process of their own.
SHARE = 48
# Whose versions a saved model records.
LIBRARIES = ("treesim", "torch", "spacy", "numpy", "scikit-learn", "transformers")


@dataclass(eq=False, repr=False)
class Scorer:
    """Get one from `treesim.load`. docs/api.md lists what is public."""

    name: str
    scale: Scale
    languages: tuple[str, str]  # of the first and second text, unless the caller says
    families: Mapping[str, Family]
    columns: Mapping[str, float]  # those that the learner takes, with their training means
    learner: Learner
    calibration: Calibration
    calibrated: bool  # symmetric, with fixed scores for identical and empty text
    training_hashes: np.ndarray
    cache_parses: bool = False
    cutoff: float | None = None  # the score from which a pair counts as a match, if one was fitted
    shared_parser: Parser | None = None

    def __repr__(self) -> str:
        return f"<Scorer {self.name}, {self.scale.low:g} to {self.scale.high:g}>"

    def score(
        self, pairs: Iterable[Sequence[str] | Pair], languages: Sequence[str] | None = None
    ) -> np.ndarray:
        """The similarity of each pair of texts, in input order, on the scale `self.scale`.

        `languages` are those of each pair's first and second text, by default `self.languages`.
        """
        return self.estimate(pairs, languages)[:, 0]

    def estimate(
        self, pairs: Iterable[Sequence[str] | Pair], languages: Sequence[str] | None = None
    ) -> np.ndarray:
        """For each pair, its score and the low and high end of its 90% interval."""
        checked = as_pairs(pairs, checked_languages(languages or self.languages))
        estimates = [
            self.finish(self.learner.predict(self._features(self._analyse(chunk))), chunk)
            for chunk in track(_chunks(checked), f"Scoring {len(checked):,} pairs")
        ]
        return np.vstack([np.empty((0, 3)), *estimates])

    def explain(
        self, first: str, second: str, languages: Sequence[str] | None = None
    ) -> Explanation:
        """One pair's score, with its interval and its reasons."""
        pair = as_pair((first, second), 1, checked_languages(languages or self.languages))
        analysis = self._analyse([pair])
        features = self._features(analysis)
        ((score, low, high),) = self.finish(self.learner.predict(features), [pair]).tolist()

        owners = [column.split(".")[0] for column in self.columns]
        names = list(dict.fromkeys(owners))
        groups, typical = np.array(list(map(names.index, owners))), list(self.columns.values())
        base, shares = self.learner.attribute(features[0], np.array(typical), groups)
        contributions = dict(zip(names, shares.tolist(), strict=True))
        contributions["calibration"] = score - base - sum(contributions.values())

        # Reasons speak of the first and second text as the caller gave them.
        analysis = analysis if analysis.pairs == [pair] else Analysis([pair], analysis.parser)
        (found,) = self._findings(analysis)
        reasons = found.links, found.differences, found.flags
        explanation = Explanation(score, (low, high), base, contributions, found.tokens, *reasons)
        if self.reads_english:
            ((a, b),) = analysis.sentences
            # An encoder has tokens of its own, which the parser's trees do not fit.
            if found.tokens in (((), ()), words := (a.words, b.words)):
                heads, relations = (a.heads, b.heads), (a.relations, b.relations)
                return replace(explanation, tokens=words, heads=heads, relations=relations)
        return explanation

    @property
    def reads_english(self) -> bool:
        """Whether the model leans on the English parser or its vectors."""
        return any("parser" in family.resources() for family in self.families.values())

    def findings(self, pairs: Sequence[Pair]) -> list[Findings]:
        """Each pair's links, differences and flags, without the cost of a score."""
        return self._findings(Analysis(pairs, self._parser()))

    def remembering(self, sentences: int) -> "Scorer":
        """The same model for one job, in which the latest `sentences` are not parsed again."""
        return replace(self, shared_parser=parser_for(self.families, self.cache_parses, sentences))

    def feature_matrix(self, pairs: Sequence[Pair]) -> np.ndarray:
        """What the learner sees of each pair."""
        chunks = track(_chunks(pairs), f"Analysing {len(pairs):,} pairs")
        return np.vstack([self._features(self._analyse(chunk)) for chunk in chunks])

    def finish(self, raw: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
        """Scores and their intervals, from the learner's output."""
        estimates = np.column_stack([self.calibration.scores(raw), self.calibration.intervals(raw)])
        for row, pair in enumerate(pairs if self.calibrated else ()):
            if (settled := settled_score(pair, self.scale)) is not None:
                estimates[row] = settled
        return estimates

    def count_seen(self, pairs: Iterable[Pair]) -> int:
        """How many of `pairs` the model was trained on."""
        return int(np.isin(pair_hashes(pairs), self.training_hashes).sum())

    def save(self, folder: str | Path) -> None:
        """Write the model to `folder`, which must be new, empty or an earlier model."""
        model_folder.check_replaceable(folder := Path(folder).expanduser())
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
                "columns": self.columns,
                "learner": describe_learner(self.learner),
                "calibration": asdict(self.calibration),
                "calibrated": self.calibrated,
                "cutoff": self.cutoff,
            }
            model_folder.write_index(draft, index)

    def _analyse(self, pairs: Sequence[Pair]) -> Analysis:
        ordered = in_fixed_order(pairs) if self.calibrated else pairs
        return Analysis(ordered, self._parser())

    def _parser(self) -> Parser:
        return self.shared_parser or parser_for(self.families, self.cache_parses, memory=2)

    def _findings(self, analysis: Analysis) -> list[Findings]:
        findings = [Findings(flags=each) for each in text_flags(analysis.pairs, self.reads_english)]
        for family in self.families.values():
            family.explain(analysis, findings)
        return findings

    def _features(self, analysis: Analysis) -> np.ndarray:
        tables = self._shared_out(analysis) if len(analysis) >= 2 * SHARE else {}
        for name, family in self.families.items():
            if name not in tables:
                tables[name] = family.transform(analysis)
        return join_tables(tables)[list(self.columns)].to_numpy(np.float64)

    def _shared_out(self, analysis: Analysis) -> dict[str, pd.DataFrame]:
        """The tables of the families that several processes can work on at once."""
        forking = {name: family for name, family in self.families.items() if family.forks}
        if any("parser" in family.resources() for family in forking.values()):
            _ = analysis.sentences  # parsed first, so that no text is parsed in two processes
        columns = {}

        def rows_of(rows: Sequence[int]) -> list[tuple[np.ndarray, ...]]:
            part = analysis.select(rows)
            tables = {name: family.transform(part) for name, family in forking.items()}
            columns.update({name: table.columns for name, table in tables.items()})
            return list(zip(*(table.to_numpy(float) for table in tables.values()), strict=True))

        by_pair = in_shares(rows_of, range(len(analysis)), SHARE) if forking else []
        by_family = zip(forking, zip(*by_pair, strict=True), strict=True)
        return {
            name: pd.DataFrame(np.array(rows), columns=columns[name]) for name, rows in by_family
        }


def _chunks(pairs: Sequence[Pair]) -> list[list[Pair]]:
    def length(pair: Pair) -> int:
        return len(pair.first) + len(pair.second)

    return list(bounded_batches(pairs, CHUNK, CHUNK_CHARACTERS, length))


def parser_for(families: Mapping[str, Family], cache: bool, memory: int = 0) -> Parser:
    return Parser(any(family.needs_entities for family in families.values()), cache, memory)


def join_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The families' tables side by side, with columns named `family.column`."""
    return pd.concat([table.add_prefix(f"{name}.") for name, table in tables.items()], axis=1)


def _save_part(part: Family | Learner, folder: Path) -> None:
    folder.mkdir(parents=True)
    part.save(folder)
