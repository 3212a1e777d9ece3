"""The Paraphrase Database's single-word pairs (release 1.0, size XXXL)."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from treesim.resources.download import checksum, fetch

PATH = (
    "ma-sultan/monolingual-word-aligner/Resources/"
    "ppdb-1.0-xxxl-lexical.extended.synonyms.uniquepairs"
)


def ppdb_identity() -> str:
    return f"ppdb-1.0-xxxl-{checksum(PATH)[:12]}"


@cache
def load_ppdb() -> Mapping[str, set[str]]:
    """Each lower-case word's paraphrases, in both directions."""
    paraphrases = defaultdict(set)
    # Entries hold other Unicode line separators, so only LF ends a line.
    for line in fetch(PATH).read_bytes().decode("utf-8").lower().split("\n"):
        first, _, second = line.rstrip("\r").partition("\t")
        if second:
            paraphrases[first].add(second)
            paraphrases[second].add(first)
    return dict(paraphrases)
