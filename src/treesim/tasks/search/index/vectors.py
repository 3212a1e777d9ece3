"""An index's stored vectors. Each is found by a hash of its text, and a missing one is made again.

So an index outlives a change to its model's weights, or to what is compared of a text.
"""

import hashlib
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from treesim.tasks.search.collection import Collection
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.index import origin
from treesim.tasks.search.texts import distinct_texts

log = logging.getLogger(__name__)


def saved(collection: Collection, **more: np.ndarray) -> bytes:
    vectors = collection.meaning.vectors.astype(np.float16)
    return save({"vectors": vectors, "texts": _hashes(collection.texts), **more})


def restore(collection: Collection, parts: Mapping[str, bytes], folder: Path, digest: str) -> None:
    """Give a collection that has its rows their vectors. `parts` are the files that still hold."""
    stored, texts = load(parts["vectors"]) if parts else {}, collection.texts
    hashes, wanted = stored.get("texts"), _hashes(texts)
    if hashes is None:  # format 1 has one vector for each distinct whole text
        hashes = _hashes(distinct_texts(text for row in collection.rows for text in row))
    if len(hashes) != len(stored.get("vectors", ())):  # Unicode's rules differ between Pythons
        hashes = hashes[:0]
    if stored and np.array_equal(hashes, wanted):
        collection.meaning.restore(stored["vectors"], parts.get("graph", b""))
        return
    renewed = load(data) if (data := files.read_renewed(folder, digest)) else {}
    is_current = renewed and origin.agree(renewed["probe"], origin.probe(collection))
    if is_current and np.array_equal(renewed["texts"], wanted):
        collection.meaning.restore(renewed["vectors"], renewed["graph"].tobytes())
        return
    known = {key: stored["vectors"][at] for at, key in enumerate(hashes.tolist())}
    missing = {key: it for key, it in zip(wanted.tolist(), texts, strict=True) if key not in known}
    if missing:
        said = "The index %s is from another release, so %s of its texts are encoded again."
        log.info(said, folder, f"{len(missing):,}")
        known |= zip(missing, collection.encode(list(missing.values())), strict=True)
    collection.meaning.restore(np.array([known[key] for key in wanted.tolist()]), b"")
    if missing:
        _keep(collection, folder, digest)


def _keep(collection: Collection, folder: Path, digest: str) -> None:
    graph = np.frombuffer(collection.meaning.saved_graph(), np.uint8)
    data = saved(collection, graph=graph, probe=origin.probe(collection))
    if not files.write_renewed(folder, digest, data):
        log.warning(
            "The index %s cannot be written to, so its texts are encoded again each time that it "
            "opens. Open it once with write permission, or rebuild it: %s",
            *(folder, origin.rebuild_command(folder)),
        )


def _hashes(texts: Iterable[str]) -> np.ndarray:
    encoded = (text.encode(errors="surrogatepass") for text in texts)
    digests = b"".join(hashlib.blake2b(it, digest_size=8).digest() for it in encoded)
    return np.frombuffer(digests, "<i8")
