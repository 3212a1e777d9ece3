"""A recipe whose model is a scorer."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treesim.data.pairs import (
    UNIT_SCALE,
    Dataset,
    Pair,
)
from treesim.features.conflicts import DECISIVE_COLUMN
from treesim.features.family import Training
from treesim.learners.blended import Blended
from treesim.learners.calibration import Calibration
from treesim.learners.capped import Capped
from treesim.learners.latent import Latent
from treesim.learners.learner import Examples, Learner, describe_learner
from treesim.learners.spread import LEAST_PAIRS, Spread
from treesim.model.extraction import reads_english
from treesim.model.inputs import in_fixed_order
from treesim.model.model import Model
from treesim.runtime.progress import track
from treesim.scoring.scorer import Scorer
from treesim.text.parsing.parser import Parser
from treesim.text.reading import read_pair
from treesim.training.recipes.recipe import Predicted, Recipe, examples_of

log = logging.getLogger(__name__)

NETWORK_COLUMN = "treelstm.score"


class ScorerRecipe(Recipe):
    def prepared(self, training: Training, parser: Parser) -> Training:
        data = training.data
        synthetic, folds = self.edits.pairs(training, parser)
        varied = self.edits.varied([*data.train, *synthetic], training.seed)
        english = self.rewrite and reads_english(self.families)
        splits: list[Sequence[Pair]] = [
            [
                read_pair(pair, self.rewrite, english, parser.pipeline)
                for pair in track(pairs, "Reading")
            ]
            for pairs in (varied, data.val, data.test)
        ]
        train, val, test = map(in_fixed_order, splits) if self.calibrated else splits
        data = replace(data, train=train, val=val, test=test)
        return replace(training, data=data, folds=np.append(training.folds, folds))

    def learner_for(self, columns: Sequence[str], mixed: bool = False) -> Learner:
        """The recipe's learner, blended with the Tree-LSTM's score if that is one of `columns`."""
        learner = self.learner
        if self.network_share and learner.learns and NETWORK_COLUMN in columns:
            column = columns.index(NETWORK_COLUMN)
            learner = Blended(describe_learner(learner), column, self.network_share)
        return Latent(describe_learner(learner)) if mixed and learner.learns else learner

    def calibration(self, data: Dataset, held_out: Predicted) -> Calibration:
        raw, judged = _on_scale(data, held_out)
        return Calibration.fit(raw, judged.gold, data.scale, self.calibrated, judged.sources)

    def finish(
        self, model: Model, data: Dataset, train: np.ndarray, held_out: Predicted, test: Predicted
    ) -> tuple[Scorer, np.ndarray, np.ndarray]:
        scorer = Scorer(model, self.calibrated, None, self.rewrite, self.by_sentence)
        raw, judged = _on_scale(data, held_out)
        if self.spread and len(raw) >= LEAST_PAIRS:
            width = len(model.columns) - len(self.unlearned(model.columns))
            judged = replace(judged, features=judged.features[:, :width])
            scorer.spread = Spread.fit(model.calibration.scores(raw), judged, data.scale)
        elif self.spread:
            log.info(
                "With fewer than %d held-out pairs, each interval depends only on the score",
                LEAST_PAIRS,
            )
        if self.cap and DECISIVE_COLUMN in model.columns:
            shares = np.array([self.cap_from, self.cap])
            start, limit = map(model.calibration.raw_for, data.scale.convert(shares, UNIT_SCALE))
            column = list(model.columns).index(DECISIVE_COLUMN)
            capped = Capped.around(model.learner, column, start, limit, self.cap_only)
            model.learner = capped
            held_out, test = (
                it._replace(raw=capped.hold(it.raw, it.features)) for it in (held_out, test)
            )
        return scorer, _estimates(scorer, held_out, bool(data.val)), _estimates(scorer, test, True)


def _on_scale(data: Dataset, held_out: Predicted) -> tuple[np.ndarray, Examples]:
    pairs, features, raw = held_out
    rows = data.on_scale(pairs)
    return raw[rows], examples_of(data, pairs, features, np.zeros(len(raw))).select(rows)


def _estimates(scorer: Scorer, predicted: Predicted, unseen: bool) -> np.ndarray:
    """Training reads each text whole, so a long `unseen` pair is scored again, as a user's is."""
    if not predicted.pairs:
        return np.empty((0, 3))
    estimates = scorer.finish(predicted.raw, predicted.pairs, predicted.features)
    read = list(map(scorer.read, predicted.pairs if unseen else ()))
    if long := [row for row, pair in enumerate(read) if scorer.parts(pair).differing != [pair]]:
        estimates[long] = scorer.estimate([read[row] for row in long])
    return estimates
