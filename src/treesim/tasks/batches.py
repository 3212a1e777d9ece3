"""Scoring many pairs a batch at a time, with a journal."""

import json
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from treesim.model.extraction import is_light
from treesim.scoring.scorer import Scorer
from treesim.tasks.journal import Journal
from treesim.tasks.models import Loaded
from treesim.text.batching import batched

log = logging.getLogger(__name__)

# Pairs scored at once. It is also the most work that an interruption can lose.
BATCH = 500
# A light model would spend much of so short a batch on starting its processes.
LIGHT_BATCH = 2000
# A batch of long texts is cut short, so that its memory stays near that of any other.
BATCH_CHARACTERS = 200_000
# With an NLI model, this many pairs take about half an hour on two cores.
SLOW_PAIRS = 50_000


@dataclass(frozen=True, slots=True)
class Scored:
    score: float
    flags: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # those flags whose guess lacks evidence

    def merit(self, threshold: float) -> float:
        """The score, but just short of the threshold if there is a doubt."""
        return min(self.score, math.nextafter(threshold, -math.inf)) if self.doubts else self.score

    def doubting(self, doubts: Sequence[str]) -> "Scored":
        """With further doubts."""
        flags, doubts = (tuple(dict.fromkeys([*it, *doubts])) for it in (self.flags, self.doubts))
        return Scored(self.score, flags, doubts)


def warn_if_slow(scorer: Loaded, pairs: int) -> None:
    if pairs < SLOW_PAIRS:
        return
    from treesim.features.pretrained import NLIFamily  # which takes long to import

    families = scorer.model.families.values()
    if any(isinstance(it, NLIFamily) or getattr(it, "transformers", {}) for it in families):
        log.warning(
            "%s pairs can take hours with the model %s. `--model fast` is many times quicker, "
            "and less accurate.",
            *(f"{pairs:,}", scorer.model.name),
        )


def batch_size(scorer: Scorer) -> int:
    return LIGHT_BATCH if is_light(scorer.model.families) else BATCH


def score_pairs(scorer: Scorer, pairs: Sequence[tuple[str, str]], journal: Journal) -> list[Scored]:
    def score(batch: list[tuple[str, str]]) -> bytes:
        estimates, cautions = scorer.estimate_and_flag(batch)
        return json.dumps(list(zip(estimates[:, 0].tolist(), cautions, strict=True))).encode()

    return [
        Scored(value, *map(tuple, cautions))
        for batch in batched(pairs, batch_size(scorer))
        for value, cautions in json.loads(journal.keep(["scored", batch], partial(score, batch)))
    ]
