"""What `treesim align` prints."""

import json

from treesim.alignment.aligner import Alignment
from treesim.alignment.texts import align_texts
from treesim.runtime.console import inert


def print_alignment(
    first: str, second: str, *, tokens: bool, as_json: bool, similarity: str | None
) -> None:
    texts = (first.split(), second.split()) if tokens else (first, second)
    alignment, similarity = align_texts(texts[0], texts[1], similarity)
    if as_json:
        words = {"first": alignment.first.words, "second": alignment.second.words}
        print(json.dumps({**words, "links": sorted(alignment.links), "similarity": similarity}))
    else:
        print("\n".join(_lines(alignment)))


def _lines(alignment: Alignment) -> list[str]:
    first, second = (
        [inert(word) for word in sentence.words] for sentence in (alignment.first, alignment.second)
    )
    width = max((len(first[i]) for i in alignment.linked[0]), default=0)
    lines = [
        f"{i:>3} {first[i]:<{width}}  <-> {j:>3} {second[j]}" for i, j in sorted(alignment.links)
    ] or ["No words are linked."]
    for name, words, linked in zip(
        ("first", "second"), (first, second), alignment.linked, strict=True
    ):
        if alone := [word for token, word in enumerate(words) if token not in linked]:
            lines.append(f"Only in the {name}: {' '.join(alone)}")
    return lines
