"""The vectors that are closest to another: exactly, or among many by an HNSW graph."""

import logging
from typing import Any, NamedTuple

import numpy as np

from treesim.runtime.imports import import_onnxruntime
from treesim.runtime.parallel import cores
from treesim.runtime.progress import track

log = logging.getLogger(__name__)

# Up to this many vectors, comparing with all of them costs less than a graph.
EXACT = 20_000
# Cosines held at once: 40 MB.
BLOCK = 10_000_000
_BREADTH = 96  # of a search in the graph, for a query or for a new vector's place
_SPARE = 8
_FEW = 100  # cosines, which are sooner sorted than partitioned
_STEP = 2000  # vectors added to it at once. Those that fill no step yet are all compared.


class Nearest(NamedTuple):
    """The closest first."""

    numbers: list[int]
    cosines: list[float]


class VectorSearch:
    """The vectors are of unit length, and are numbered as they were added."""

    def __init__(self) -> None:
        self.vectors = np.empty((0, 0), np.float32)
        self._graph: Any = None

    def __getstate__(self) -> tuple[np.ndarray, bytes]:
        return self.vectors, self.saved_graph()

    def __setstate__(self, state: tuple[np.ndarray, bytes]) -> None:
        VectorSearch.__init__(self)
        self.restore(*state)

    def add(self, vectors: np.ndarray) -> None:
        """`link` must follow, if there is a graph."""
        if len(vectors):
            parts = [self.vectors, vectors] if len(self.vectors) else [vectors]
            self.vectors = np.concatenate(parts, dtype=self.vectors.dtype)

    def link(self) -> None:
        """Bring the graph up to date, once there are enough vectors for one.

        It grows in whole steps, so it is the same however the vectors came, or were saved between.
        """
        if self._graph is None and len(self.vectors) <= EXACT:
            return
        if self._graph is None:
            self._start_graph()
        step = min(_STEP, EXACT)
        for start in track(range(len(self._graph), len(self.vectors) - step + 1, step), "Linking"):
            if start:  # USearch saves no state of its random numbers, so each step starts afresh
                self._load_graph(self.saved_graph())
            rows = self.vectors[start : start + step].astype(np.float32)
            # Several threads would build another graph each time.
            self._graph.add(np.arange(start, start + step), rows, threads=1)

    def saved_graph(self) -> bytes:
        return b"" if self._graph is None else bytes(self._graph.save())

    def restore(self, vectors: np.ndarray, graph: bytes) -> None:
        self.add(vectors)
        if graph:
            try:
                self._load_graph(graph)
            except (RuntimeError, ValueError):
                log.warning("This USearch cannot read the index's graph, so it is built again.")
                self._start_graph()
        self.link()

    def nearest(self, queries: np.ndarray, count: int) -> list[Nearest]:
        queries, count = queries.astype(np.float32), min(count, len(self.vectors))
        if not (count and len(queries)):
            return [Nearest([], []) for _ in queries]
        if self._graph is None:
            return _exactly(queries, self.vectors, count)
        # The graph holds 8-bit vectors, so it finds a few more, which are put in order again.
        found = self._graph.search(queries, count + _SPARE, threads=min(cores(), len(queries)))
        matches = [found] if len(queries) == 1 else [found[at] for at in range(len(queries))]
        linked, results = len(self._graph), []
        latest = _exactly(queries, self.vectors[linked:].astype(np.float32), count)
        for query, match, late in zip(queries, matches, latest, strict=True):
            numbers = np.array(
                sorted([*match.keys.tolist(), *(linked + it for it in late.numbers)])
            )
            places, cosines = closest(self.vectors[numbers].astype(np.float32) @ query, count)
            results.append(Nearest(numbers[places].tolist(), cosines))
        return results

    def _load_graph(self, saved: bytes) -> None:
        self._start_graph()
        self._graph.load(saved)
        self._graph.expansion_add, self._graph.expansion_search = _BREADTH, _BREADTH

    def _start_graph(self) -> None:
        import_onnxruntime()  # imported after USearch, it would crash the process
        from usearch.index import Index

        self._graph = Index(
            ndim=self.vectors.shape[1],
            metric="cos",
            dtype="i8",
            connectivity=16,
            expansion_add=_BREADTH,
            expansion_search=_BREADTH,
        )
        self.vectors = self.vectors.astype(np.float16, copy=False)


def _exactly(queries: np.ndarray, vectors: np.ndarray, count: int) -> list[Nearest]:
    step = max(BLOCK // max(len(vectors), 1), 1)
    blocks = (queries[at : at + step] @ vectors.T for at in range(0, len(queries), step))
    return [closest(cosines, count) for block in blocks for cosines in block]


def closest(cosines: np.ndarray, count: int) -> Nearest:
    """Of equal cosines, the earlier comes first."""
    if len(cosines) <= count + _FEW:
        places = (-cosines).argsort(kind="stable")[:count]
    else:
        (places,) = (cosines >= np.partition(cosines, -count)[-count]).nonzero()
        places = places[(-cosines[places]).argsort(kind="stable")[:count]]
    return Nearest(places.tolist(), cosines[places].tolist())
