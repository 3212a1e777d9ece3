"""Finding the pairs that are worth scoring, by the cosines of sentence vectors."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from treesim.encoders.matching import unit
from treesim.features.family import Embeds, embedders
from treesim.features.pretrained import EncoderCosines
from treesim.runtime.progress import job_bar, track
from treesim.scorer.loading import load_scorer
from treesim.scorer.scorer import Scorer
from treesim.tasks.batches import BATCH, BATCH_CHARACTERS
from treesim.tasks.journal import Journal
from treesim.text.batching import bounded_batches
from treesim.text.cleaning.pair import clean

log = logging.getLogger(__name__)

# The texts closest to each one that are scored with it, unless the caller says.
CANDIDATES = 20
# Cosines held at once: 100 MB.
BLOCK = 25_000_000


def embedder_for(scorer: Scorer) -> Embeds:
    """The model's encoder, else its distilled vectors, else those of a shipped model."""
    if own := embedders(scorer.families):
        return max(own, key=lambda family: isinstance(family, EncoderCosines))
    lender = "fast" if set(scorer.languages) == {"en"} else "multilingual"
    log.info("%s has no sentence vectors, so those of %s make the shortlist.", scorer.name, lender)
    return embedder_for(load_scorer(lender))


def unit_vectors(embedder: Embeds, texts: Sequence[str], journal: Journal) -> np.ndarray:
    def embed(batch: list[str]) -> bytes:
        return unit(embedder.embed(list(map(clean, batch)))).astype(np.float32).tobytes()

    parts = []
    with job_bar("Reading", len(texts), "texts") as bar:
        for batch in bounded_batches(texts, BATCH, BATCH_CHARACTERS, len):
            stored = journal.keep(batch, partial(embed, batch))
            parts.append(np.frombuffer(stored, np.float32).reshape(len(batch), -1))
            bar.update(len(batch))
    return np.concatenate(parts)


def nearest(
    queries: np.ndarray, collection: np.ndarray, count: int, least_cosine: float = -np.inf
) -> Iterator[tuple[int, int]]:
    """(query, item) for each query's `count` closest items. The search is exact."""
    count, step = min(count, len(collection)), max(BLOCK // len(collection), 1)
    for start in track(range(0, len(queries), step), "Searching"):
        for query, cosines in enumerate(queries[start : start + step] @ collection.T, start):
            close = np.flatnonzero(cosines >= least_cosine)
            if len(close) > count:
                close = np.sort(close[np.argpartition(cosines[close], -count)[-count:]])
            yield from ((query, item) for item in close.tolist())
