"""What an NLI model has to say of the conflicts that the rules propose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from treesim.differences.difference import Difference
from treesim.differences.veto import Evidence, Proposed
from treesim.encoders.matching import Matching
from treesim.features.analysis import Analysis
from treesim.features.contextual import WordStates


@dataclass
class Witness(WordStates):
    """It reads through the store, so a pair that a `shared` judge has read is not read again."""

    int8: bool = True
    shared: bool = True

    def evidence(
        self, proposed: Sequence[Proposed], analysis: Analysis
    ) -> Iterator[list[Evidence]]:
        pairs = [(alignment.first, alignment.second) for alignment, _ in proposed]
        model = self._entailment(self.quantised)
        windows = [model.transformer.windows(self._inputs(pair)[0][0]) for pair in pairs]
        store = self._store(analysis, model.transformer)
        verdicts = log_softmax(model.averaged(windows, lambda it, _: it[0], store), axis=1)
        read = zip(proposed, verdicts, self.states(pairs, analysis), strict=True)
        for (alignment, conflicts), verdict, states in read:
            best = Matching(*np.split(states.astype(float), [len(alignment.first)])).best
            whole = {label: it / 4 for label, it in zip(model.labels, verdict, strict=True)}
            yield [whole | _match(best, each) for each in conflicts]


def _match(best: Sequence[np.ndarray], conflict: Difference) -> dict[str, float]:
    """How badly the named words match in the model's states, and the texts' words as a whole."""
    named = 1 - np.concatenate([best[0][list(conflict.first)], best[1][list(conflict.second)]])
    every = 1 - np.concatenate(best)
    return {
        "worst_named": 4 * float(named.max()),
        "mean_named": 4 * float(named.mean()),
        "worst_word": 4 * float(every.max()),
        "mean_word": 4 * float(every.mean()),
    }
