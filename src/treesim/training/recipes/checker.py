"""A recipe whose model is a checker."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from treesim.checking.checker import Checker
from treesim.checking.judge import Judge, read_for
from treesim.checking.verdict import Limits
from treesim.data.pairs import UNIT_SCALE, Answer, Dataset, gold_scores
from treesim.data.predictions import without_intervals
from treesim.errors import ConfigError, DataError
from treesim.features.answers import marked
from treesim.features.family import Training, describe_family
from treesim.grading.reading import ReadAnswer
from treesim.grading.ruling import is_undecided
from treesim.learners.calibration import Calibration
from treesim.learners.forests import LogisticTrees
from treesim.learners.learner import Learner
from treesim.learners.logistic import Logistic
from treesim.learners.recalibration import yes_no_calibration
from treesim.model.model import Model
from treesim.resources.model_folder import NAMED, find_model, read_index
from treesim.runtime.progress import track
from treesim.text.parsing.parser import Parser
from treesim.training.recipes.limits import choose_limits, even_weights
from treesim.training.recipes.recipe import Predicted, Recipe
from treesim.training.recipes.variants import variants

# Where rulings lie while the real limits are chosen.
_PROVISIONAL = Limits(0.35, 0.5, 0.65, 0.35)
# Wrong answers of each kind, with fewer of which only the rules find contradictions.
_LEAST_CONTRADICTIONS = 20
_CONTRADICTION_C = 0.02
_SIGNED_KINDS = (
    "coverage",
    "particulars",
    "conflicts",
    "relevance",
    "encoder_relevance",
    "examiner",
    "treelstm",
    "directed",
)
_AGAINST = re.compile(
    r"unstated|replaced|reversed|opposite|(lacking|decisive|contradiction)\w*|\w+_(lacking|changed)"
)


class CheckerRecipe(Recipe):
    """Each pair is an answer and its reference, labelled with one end of the data's scale."""

    def __init__(
        self, model: Mapping[str, Any], learner: Mapping[str, Any], data: Dataset | None = None
    ) -> None:
        super().__init__(model, learner, data)
        self.points = model.get("points") or "fast-points"
        self.ruled = self.points != "itself"
        if not self.ruled:
            self.points = None
        elif "checker" not in read_index(folder := find_model(self.points)):
            raise ConfigError(f"model.points must name a run of model=best_points, not {folder}.")
        elif self.points not in NAMED:
            self.points = str(folder.resolve())

    def learner_for(self, columns: Sequence[str], mixed: bool = False) -> Learner:
        """To state more of the reference never lowers the probability, by treesim's own columns."""
        if not isinstance(self.learner, Logistic | LogisticTrees) or self.learner.signs:
            return self.learner
        kinds = {name: describe_family(each).get("kind") for name, each in self.families.items()}
        signs: list[Any] = [
            (kinds[family] in _SIGNED_KINDS) * (-1 if _AGAINST.fullmatch(name) else 1)
            for family, _, name in (column.partition(".") for column in columns)
        ]
        return replace(self.learner, signs=tuple(signs))

    def prepared(self, training: Training, parser: Parser) -> Training:
        data = _as_verdicts(training.data)
        train, val, test = (list(map(Answer.of, it)) for it in (data.train, data.val, data.test))
        made, folds = variants(train, training.folds, self.edits.count, training.seed)
        read = [
            [read_for(pair, parser.pipeline, self.ruled) for pair in track(pairs, "Reading")]
            for pairs in (train + made, val, test)
        ]
        data = replace(data, train=read[0], val=read[1], test=read[2])
        return replace(training, data=data, folds=np.append(training.folds, folds).astype(int))

    def calibration(self, data: Dataset, held_out: Predicted) -> Calibration:
        """On the answers that no rule decides, as if half of all answers were correct."""
        answers, gold = marked(held_out.pairs), gold_scores(held_out.pairs)
        weights = even_weights(gold == 1, np.array([it.subset for it in answers]))
        undecided = np.array([is_undecided(it.marking.ruling) for it in answers])
        rows = undecided if len(set(gold[undecided])) == 2 else slice(None)
        return yes_no_calibration(held_out.raw[rows], gold[rows], weights[rows])

    def finish(
        self, model: Model, data: Dataset, train: np.ndarray, held_out: Predicted, test: Predicted
    ) -> tuple[Checker, np.ndarray, np.ndarray]:
        judge = Judge(model, _PROVISIONAL, _contradiction(marked(data.train), train), self.ruled)
        answers = marked(held_out.pairs)
        judge.limits = choose_limits(
            _chances(judge, held_out),
            gold_scores(answers) == 1,
            np.array([it.subset for it in answers]),
            np.array([it.marking.short for it in answers]),
        )
        val, tested = (without_intervals(_chances(judge, it)) for it in (held_out, test))
        return Checker(judge, self.points, taught=data.name == "file"), val, tested


def _chances(judge: Judge, predicted: Predicted) -> np.ndarray:
    learned = judge.model.calibration.scores(predicted.raw)
    examined = map(judge.examined, marked(predicted.pairs), predicted.features, learned)
    return np.array([each.probability for each in examined])


def _as_verdicts(data: Dataset) -> Dataset:
    ends = {data.scale.low: 0.0, data.scale.high: 1.0}
    if {pair.gold for pair in data.train} != set(ends):
        raise DataError(
            f"A checker learns from answers that are labelled {data.scale.low:g} or "
            f"{data.scale.high:g}, and needs both. Use data=answers, or set data.low and "
            "data.high. For marks in between, run treesim fit --checker."
        )
    train, val = (
        [replace(pair, gold=float(pair.gold == data.scale.high)) for pair in pairs]
        for pairs in (data.train, data.val)
    )
    return replace(data, scale=UNIT_SCALE, train=train, val=val)


def _contradiction(pairs: Sequence[ReadAnswer], features: np.ndarray) -> list[float]:
    """A logistic regression among the wrong answers, in which the two kinds count alike."""
    from sklearn.linear_model import LogisticRegression

    said = [None if pair.gold else pair.contradicts for pair in pairs]
    if min(said.count(True), said.count(False)) < _LEAST_CONTRADICTIONS:
        return [0.0] * features.shape[1] + [-1.0]
    rows = features[[each is not None for each in said]]
    mean, spread = rows.mean(axis=0), np.where(np.ptp(rows, axis=0), rows.std(axis=0), np.inf)
    # Weighing every row by C is the same as setting C, which scikit-learn 1.14 removes.
    solver = LogisticRegression(class_weight="balanced", max_iter=1000).fit(
        (rows - mean) / spread,
        [each for each in said if each is not None],
        sample_weight=np.full(len(rows), _CONTRADICTION_C),
    )
    weights = solver.coef_[0] / spread
    return [*weights.tolist(), float(solver.intercept_[0] - weights @ mean)]
