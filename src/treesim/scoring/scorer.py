"""A model that scores similarity, with an interval and reasons."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self, TypeVar

import numpy as np

from treesim.data.languages import checked_languages
from treesim.data.pairs import Pair, Scale
from treesim.features.analysis import Detail
from treesim.features.conflicts import DECISIVE_COLUMN
from treesim.features.family import Findings, embedders
from treesim.learners.capped import Capped
from treesim.learners.spread import Spread
from treesim.model.extraction import Analysed, Deferral
from treesim.model.inputs import as_pair, as_pairs, in_fixed_order, text_flags
from treesim.model.model import CHUNK, Model
from treesim.model.saving import describe_model, save_model
from treesim.runtime.progress import track
from treesim.scoring import encoding
from treesim.scoring.contributions import contributions_to
from treesim.scoring.explanation import Explanation
from treesim.scoring.long_texts import Embed, Parts, split
from treesim.scoring.outcome import Cautions, Outcome
from treesim.text.batching import bounded_batches
from treesim.text.parsing.parser import check_lengths
from treesim.text.reading import ReadPair, read_pair

Pairs = Iterable[Sequence[str] | Pair]
Kept = TypeVar("Kept")
_SETTINGS = ("calibrated", "cutoff", "rewrite", "by_sentence")


@dataclass(eq=False, repr=False)
class Scorer:
    """Get one from `treesim.load`. docs/reference/api.md lists what is public."""

    model: Model
    calibrated: bool  # symmetric, with fixed scores for identical and empty text
    cutoff: float | None = None  # the score from which a pair counts as a match, if one was fitted
    rewrite: bool = False  # values, typos and emoji are written alike in both texts
    by_sentence: bool = False  # long texts are matched sentence by sentence
    spread: Spread | None = None  # without it, the interval depends on the score alone

    def __repr__(self) -> str:
        return f"<Scorer {self.name}, {self.scale.low:g} to {self.scale.high:g}>"

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def version(self) -> str | None:
        return self.model.version

    @property
    def scale(self) -> Scale:
        return self.model.scale

    @property
    def languages(self) -> tuple[str, str]:
        return self.model.languages

    def score(self, pairs: Pairs, languages: Sequence[str] | None = None) -> np.ndarray:
        """The similarity of each pair of texts, in input order, on the scale `self.scale`.

        `languages` are those of each pair's first and second text, by default `self.languages`.
        """
        return self.estimate(pairs, languages)[:, 0]

    def predict(
        self, pairs: Pairs, batch_size: int | None = None, show_progress_bar: bool | None = None
    ) -> Any:
        """`score`, as a cross-encoder is called. One pair by itself gives one number."""
        alone = isinstance(pairs, tuple | list) and list(map(type, pairs)) == [str, str]
        with encoding.progress(show_progress_bar):
            return self.score([pairs])[0] if alone else self.score(pairs)  # type: ignore[list-item]

    def estimate(self, pairs: Pairs, languages: Sequence[str] | None = None) -> np.ndarray:
        """For each pair, its score and the low and high end of its 90% interval."""
        estimates = self._each(attrgetter("estimate"), pairs, languages, noting=False)
        return np.reshape(estimates, (-1, 3))

    def explain(
        self, first: str, second: str, languages: Sequence[str] | None = None
    ) -> Explanation:
        """One pair's score, with its interval and its reasons."""
        pair = as_pair((first, second), 1, checked_languages(languages or self.languages))
        (outcome,) = self._each(_whole, [pair], detail=Detail.EVERYTHING)
        found, (score, low, high) = self._found(outcome), outcome.estimate.tolist()
        base, contributions = contributions_to(outcome, self.model)
        reasons = found.tokens, found.links, found.differences, found.flags
        rest = found.heads, found.relations, found.phrases, found.spans
        return Explanation(score, (low, high), base, contributions, *reasons, *rest)

    def encode(self, texts: str | Iterable[str], **options: Any) -> Any:
        """A unit vector for one text, or a row for each. Cosines are a rough guide to `score`."""
        return encoding.encode(self.model, texts, **options)

    similarity = staticmethod(encoding.similarity)
    # sentence-transformers' evaluators ask for the measure, and note their results in a card.
    similarity_fn_name = "cosine"
    model_card_data = SimpleNamespace(set_evaluation_metrics=lambda *_: None)

    def estimate_and_flag(self, pairs: Pairs) -> tuple[np.ndarray, list[Cautions]]:
        """`estimate`, with each pair's flags from the same pass, at next to no cost."""
        found = self._each(self._flagged, pairs)
        return np.reshape([it[0] for it in found], (-1, 3)), [it[1] for it in found]

    def estimate_and_explain(self, pairs: Pairs) -> tuple[np.ndarray, list[Findings]]:
        """`estimate`, with each pair's links, differences and flags from the same pass."""
        found = self._each(self._explained, pairs, detail=Detail.REASONS)
        return np.reshape([it[0] for it in found], (-1, 3)), [it[1] for it in found]

    def feature_matrix(self, pairs: Pairs) -> np.ndarray:
        """What the learner sees of each pair. Of a long one, the weighted mean over its parts."""
        return np.array(self._each(_mean_features, pairs, every_column=True))

    def read(self, pair: Pair, noting: bool = True) -> ReadPair:
        """The pair as the families will see it. Unless `noting`, its notes may be incomplete."""
        english = self.rewrite and self.model.reads_english
        return read_pair(pair, self.rewrite, english, self.model.pipeline, noting=noting)

    def parts(self, pair: ReadPair) -> Parts:
        return split(pair, self.rewrite, self._embed) if self.by_sentence else Parts([pair], [])

    def remembering(self, sentences: int) -> Self:
        return replace(self, model=self.model.remembering(sentences))

    def finish(self, raw: np.ndarray, pairs: Sequence[Pair], features: np.ndarray) -> np.ndarray:
        """Scores and their intervals, from the learner's output for these `features`."""
        scores = self.model.calibration.scores(raw)
        if self.spread:
            intervals = self.spread.intervals(scores, features, self.scale)
        else:
            intervals = self.model.calibration.intervals(raw)
        estimates = np.column_stack([scores, intervals])
        for row, pair in enumerate(pairs if self.calibrated else ()):
            if (settled := self.read(pair).settled_score(self.scale)) is not None:
                estimates[row] = settled
        return estimates

    def save(self, folder: str | Path) -> None:
        """Write the model to `folder`, which must be new, empty or an earlier model."""
        save_model(self.model, folder, self.description())

    def description(self) -> dict[str, Any]:
        """What `model.json` records."""
        own = {name: getattr(self, name) for name in _SETTINGS}
        return describe_model(self.model) | own | {"spread": self.spread and asdict(self.spread)}

    @classmethod
    def restore(cls, model: Model, index: dict[str, Any]) -> Self:
        spread = index["spread"] and Spread(**index["spread"])
        return cls(model, **{name: index[name] for name in _SETTINGS}, spread=spread)

    @cached_property
    def _embed(self) -> Embed | None:
        return next((each.embed for each in embedders(self.model.families)), None)

    def _each(
        self,
        keep: Callable[[Outcome], Kept],
        pairs: Pairs,
        languages: Sequence[str] | None = None,
        detail: Detail = Detail.SCORES,
        every_column: bool = False,
        noting: bool = True,
    ) -> list[Kept]:
        """What `keep` takes from each pair's outcome, in whichever process scored the pair."""
        listed = as_pairs(pairs, languages or self.languages)
        learner, deferral = self.model.learner, None
        if isinstance(learner, Capped) and learner.private and not (detail or every_column):
            deferral = Deferral("conflicts", partial(_could_be_capped, learner))
        read = partial(self.read, noting=noting)
        steps = read, partial(self._plan, detail), detail, partial(self._concluded, keep)
        chunks = bounded_batches(listed, *CHUNK, lambda it: len(it.first) + len(it.second))
        return [
            kept
            for chunk in track(list(chunks), f"Scoring {len(listed):,} pairs")
            for kept in self.model.analyse(chunk, *steps, deferral)
        ]

    def _concluded(self, keep: Callable[[Outcome], Kept], analysed: list[Analysed]) -> list[Kept]:
        parts = [part for it in analysed for part in it.plan[1].differing]
        features = np.concatenate([it.features[: len(it.plan[1].differing)] for it in analysed])
        estimates = self.finish(self.model.learner.predict(features), parts, features)
        decisive = features @ [name == DECISIVE_COLUMN for name in self.model.columns] > 0
        kept, start = [], 0
        for (pair, plan), _, findings in analysed:
            rows = slice(start, start := start + len(plan.differing))
            found = [
                each.mirrored() if self.calibrated and part.first > part.second else each
                for each, part in zip(findings, plan.differing + plan.shared, strict=False)
            ]
            own = features[rows], estimates[rows], decisive[rows]
            kept.append(keep(Outcome(pair, plan, self.scale, *own, found)))
        return kept

    def _plan(
        self, detail: Detail, pair: ReadPair
    ) -> tuple[tuple[ReadPair, Parts], Sequence[Pair]]:
        """Sentences that both texts have are only analysed to be shown."""
        if self.model.reads_english:
            check_lengths([pair.first, pair.second])
        parts = self.parts(pair)
        pairs = parts.differing + parts.shared if detail else parts.differing
        return (pair, parts), in_fixed_order(pairs) if self.calibrated else pairs

    def _cautions(self, outcome: Outcome) -> Cautions:
        pair = outcome.pair
        return Cautions((*text_flags(pair, self.model.english_vectors()), *pair.notes), pair.doubts)

    def _found(self, outcome: Outcome) -> Findings:
        found = outcome.found()
        found.flags = [*self._cautions(outcome).flags, *found.flags]
        return found

    def _flagged(self, outcome: Outcome) -> tuple[np.ndarray, Cautions]:
        return outcome.estimate, self._cautions(outcome)

    def _explained(self, outcome: Outcome) -> tuple[np.ndarray, Findings]:
        return outcome.estimate, self._found(outcome)


def _could_be_capped(
    cap: Capped, plans: Sequence[tuple[ReadPair, Parts]], features: np.ndarray
) -> np.ndarray:
    """Among the parts of a long text, a conflict also decides which have a say."""
    long = [parts.several for _, parts in plans for _ in parts.differing]
    return (cap.uncapped(features) > cap.start) | np.array(long)


def _mean_features(outcome: Outcome) -> np.ndarray:
    return outcome.weights @ outcome.features


def _whole(outcome: Outcome) -> Outcome:
    return outcome
