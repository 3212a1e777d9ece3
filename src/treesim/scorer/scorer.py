"""A fitted model: feature families, a learner and a calibration."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from treesim.data.languages import checked_languages
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair, Scale
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Findings, describe_family
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Learner, describe_learner
from treesim.resources import model_folder
from treesim.resources.fingerprint import fingerprint
from treesim.runtime.atomic import atomic_folder
from treesim.runtime.components import locate, targets
from treesim.runtime.progress import track
from treesim.scorer.explanation import Explanation
from treesim.scorer.extraction import extract, uses_parser
from treesim.scorer.inputs import as_pair, as_pairs, in_fixed_order, settled_score, text_flags
from treesim.text.batching import bounded_batches
from treesim.text.parsing.parser import Parser

# Pairs and characters analysed at once, which bounds memory.
CHUNK, CHUNK_CHARACTERS = 2000, 600_000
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
            self.finish(self.learner.predict(self._features(chunk)), chunk)
            for chunk in track(_chunks(checked), f"Scoring {len(checked):,} pairs")
        ]
        return np.vstack([np.empty((0, 3)), *estimates])

    def explain(
        self, first: str, second: str, languages: Sequence[str] | None = None
    ) -> Explanation:
        """One pair's score, with its interval and its reasons."""
        pair = as_pair((first, second), 1, checked_languages(languages or self.languages))
        analysis = self._analyse([pair], explaining=True)
        analysis.in_depth = True
        features, (found,) = self._explained([pair], analysis)
        ((score, low, high),) = self.finish(self.learner.predict(features), [pair]).tolist()

        owners = [column.split(".")[0] for column in self.columns]
        names = list(dict.fromkeys(owners))
        groups, typical = np.array(list(map(names.index, owners))), list(self.columns.values())
        base, shares = self.learner.attribute(features[0], np.array(typical), groups)
        contributions = dict(zip(names, shares.tolist(), strict=True))
        contributions["calibration"] = score - base - sum(contributions.values())

        reasons = found.links, found.differences, found.flags
        explanation = Explanation(score, (low, high), base, contributions, found.tokens, *reasons)
        explanation = replace(explanation, phrases=found.phrases)
        if self.reads_english:
            a, b = analysis.sentences[0][:: 1 if analysis.pairs == [pair] else -1]
            # An encoder has tokens of its own, which the parser's trees do not fit.
            if found.tokens in (((), ()), words := (a.words, b.words)):
                heads, relations = (a.heads, b.heads), (a.relations, b.relations)
                return replace(explanation, tokens=words, heads=heads, relations=relations)
        return explanation

    @property
    def reads_english(self) -> bool:
        """Whether the model leans on the English parser or its vectors."""
        return uses_parser(self.families)

    def estimate_and_explain(self, pairs: Sequence[Pair]) -> tuple[np.ndarray, list[Findings]]:
        """`estimate`, with each pair's links, differences and flags from the same pass."""
        estimates, findings = [np.empty((0, 3))], []
        for chunk in _chunks(pairs):
            features, found = self._explained(chunk, self._analyse(chunk, explaining=True))
            estimates.append(self.finish(self.learner.predict(features), chunk))
            findings += found
        return np.vstack(estimates), findings

    def remembering(self, sentences: int) -> "Scorer":
        """The same model for one job, in which the latest `sentences` are not parsed again."""
        return replace(self, shared_parser=parser_for(self.families, self.cache_parses, sentences))

    def feature_matrix(self, pairs: Sequence[Pair]) -> np.ndarray:
        """What the learner sees of each pair."""
        chunks = track(_chunks(pairs), f"Analysing {len(pairs):,} pairs")
        return np.vstack([self._features(chunk) for chunk in chunks])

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
            model_folder.write_index(draft, self.description())

    def description(self) -> dict[str, Any]:
        """What `model.json` records."""
        features = {name: describe_family(each) for name, each in self.families.items()}
        learner = describe_learner(self.learner)
        return {
            "name": self.name,
            "scale": asdict(self.scale),
            "languages": self.languages,
            "libraries": {library: version(library) for library in LIBRARIES},
            "features": features,
            "resources": {name: each.resources() for name, each in self.families.items()},
            "code": {name: fingerprint(locate(name)) for name in targets([features, learner])},
            "columns": self.columns,
            "learner": learner,
            "calibration": asdict(self.calibration),
            "calibrated": self.calibrated,
            "cutoff": self.cutoff,
        }

    def _analyse(self, pairs: Sequence[Pair], explaining: bool = False) -> Analysis:
        parser = self.shared_parser or parser_for(self.families, self.cache_parses)
        return Analysis(in_fixed_order(pairs) if self.calibrated else pairs, parser, explaining)

    def _features(self, pairs: Sequence[Pair]) -> np.ndarray:
        table, _ = extract(self.families, self._analyse(pairs))
        return table[list(self.columns)].to_numpy(np.float64)

    def _explained(
        self, pairs: Sequence[Pair], analysis: Analysis
    ) -> tuple[np.ndarray, list[Findings]]:
        """The features, and findings that speak of the texts in the order of `pairs`."""
        table, findings = extract(self.families, analysis)
        for row, flags in enumerate(text_flags(pairs, self.reads_english)):
            if analysis.pairs[row] != pairs[row]:
                findings[row] = findings[row].mirrored()
            findings[row].flags = flags + findings[row].flags
        return table[list(self.columns)].to_numpy(np.float64), findings


def _chunks(pairs: Sequence[Pair]) -> list[list[Pair]]:
    def length(pair: Pair) -> int:
        return len(pair.first) + len(pair.second)

    return list(bounded_batches(pairs, CHUNK, CHUNK_CHARACTERS, length))


def parser_for(families: Mapping[str, Family], cache: bool, memory: int = 0) -> Parser:
    return Parser(any(family.needs_entities for family in families.values()), cache, memory)


def _save_part(part: Family | Learner, folder: Path) -> None:
    folder.mkdir(parents=True)
    part.save(folder)
