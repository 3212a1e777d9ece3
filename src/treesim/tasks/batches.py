"""Scoring many pairs a batch at a time, with progress and a journal."""

import logging
from collections.abc import Sequence
from functools import partial

import numpy as np

from treesim.features.pretrained import NLIFamily
from treesim.runtime.progress import job_bar
from treesim.scorer.scorer import Scorer
from treesim.tasks.journal import Journal
from treesim.text.batching import batched

log = logging.getLogger(__name__)

# Pairs scored at once. It is also the most work that an interruption can lose.
BATCH = 500
# A batch of long texts is cut short, so that its memory stays near that of any other.
BATCH_CHARACTERS = 200_000
# With an NLI model, this many pairs take about half an hour on two cores.
SLOW_PAIRS = 50_000


def warn_if_slow(scorer: Scorer, pairs: int) -> None:
    costly = any(isinstance(family, NLIFamily) for family in scorer.families.values())
    if costly and pairs >= SLOW_PAIRS:
        log.warning(
            "%s pairs can take hours with the model %s. `--model fast` is many times quicker, "
            "and less accurate.",
            *(f"{pairs:,}", scorer.name),
        )


def score_positions(
    scorer: Scorer,
    first: Sequence[str],
    second: Sequence[str],
    positions: Sequence[tuple[int, int]],
    journal: Journal,
) -> list[float]:
    """The score of `first[i]` and `second[j]`, for each (i, j)."""

    def score(pairs: list[tuple[str, str]]) -> bytes:
        return scorer.score(pairs).tobytes()

    scores: list[float] = []
    with job_bar("Scoring the shortlist", len(positions), "pairs") as bar:
        for batch in batched(positions, BATCH):
            pairs = [(first[i], second[j]) for i, j in batch]
            scores += np.frombuffer(journal.keep(pairs, partial(score, pairs))).tolist()
            bar.update(len(batch))
    return scores
