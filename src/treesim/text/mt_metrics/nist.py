"""The NIST score of one pair of sequences, order by order."""

import math
from collections.abc import Sequence
from itertools import accumulate

from treesim.text.mt_metrics.ngram_similarity import Grams, count_ngrams

ORDERS = (1, 2, 3, 4, 5)
COLUMNS = (
    "relative",
    *(f"cumulative{order}" for order in ORDERS),
    *(f"individual{order}" for order in ORDERS[1:]),
)
# The length penalty is one half when the hypothesis has two thirds of the reference's length.
_STEEPNESS = math.log(0.5) / math.log(1.5) ** 2


def nist_scores(first: Sequence[str], second: Sequence[str]) -> list[float]:
    """The values of `COLUMNS`, each the mean of both choices of reference."""
    if not first or not second:
        return [0.0] * len(COLUMNS)
    one, other = ([count_ngrams(side, order) for order in ORDERS] for side in (first, second))
    both = zip(_against(one, other), _against(other, one), strict=True)
    return [(forward + backward) / 2 for forward, backward in both]


def _against(hypothesis: Sequence[Grams], reference: Sequence[Grams]) -> list[float]:
    length, reference_length = hypothesis[0].total(), reference[0].total()
    penalty = math.exp(_STEEPNESS * math.log(min(length / reference_length, 1.0)) ** 2)
    individual, ceiling = [], 0.0
    contexts: dict[tuple[str, ...], int] = {(): reference_length}
    for order, offered, wanted in zip(ORDERS, hypothesis, reference, strict=True):
        matched = available = 0.0
        for gram, count in wanted.items():
            if (context := contexts[gram[:-1]]) > count:  # otherwise it carries no information
                bits = math.log2(context / count)
                available += bits * count
                matched += bits * min(count, offered.get(gram, 0))
        individual.append(penalty * matched / max(length - order + 1, 1))
        ceiling += available / max(reference_length - order + 1, 1)
        contexts = wanted
    cumulative = list(accumulate(individual))
    return [cumulative[-1] / ceiling if ceiling else 0.0, *cumulative, *individual[1:]]
