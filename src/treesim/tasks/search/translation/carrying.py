"""A memory's translation, with the new segment's codes in the place of its own."""

import re

from treesim.tables.write.memories.form import Code
from treesim.tasks.search.translation.codes import Tagged, counterparts, is_placeholder

Pieces = list[str | Code]

_ORDERED = re.compile(r"%[^($]*[a-z@]")


def carried(old: Tagged, translation: str, new: Tagged) -> Pieces:
    """It has every element of `new` once, properly nested, and the white space at its ends."""
    target = old.translation(translation.strip())
    sources, pairs = counterparts(target, old, only_same=True), counterparts(old, new)
    by_text = {code.text: pairs.get(code) for code in old.codes}
    has_elements = any(it.element for it in new.codes)
    pieces: Pieces = []
    for piece in target.pieces():
        if isinstance(piece, str):
            pieces.append(piece)
        elif piece in sources:
            pieces += [pairs[sources[piece]]] if sources[piece] in pairs else []
        elif piece.text in by_text:  # the translation repeats it, which only text can do
            again = by_text[piece.text]
            pieces += [again.text] if again and not again.element else []
        elif (meant := _numbered(piece, old)) and meant in pairs:
            pieces.append(_renumbered(pairs[meant], new))
        elif is_placeholder(piece) or not (has_elements or '="' in piece.text):
            pieces.append(piece.text)  # the translator's own
    if not _nests(pieces, new):
        pieces = [it for it in pieces if isinstance(it, str) or not it.kind]
    # A placeholder that the translator left out, as for "one file", stays out.
    omitted = [it for it in pairs.values() if is_placeholder(it) and not it.element]
    missing = [it for it in new.codes if it not in pieces and it not in omitted]
    before = [it for it in missing if not new.words(0, it.start)]
    if not _nests([*before, *pieces, *(it for it in missing if it not in before)], new):
        before = []
    after: Pieces = []
    for code in missing:
        after += [] if code in before else [" " * is_placeholder(code), code]
    spaced = [it for code in before for it in (code, " " * is_placeholder(code))]
    lead = new.text[: -len(new.text.lstrip())]
    return [it for it in (lead, *spaced, *pieces, *after, new.text[len(new.text.rstrip()) :]) if it]


def _arguments(segment: Tagged) -> list[Code]:
    """Its placeholders that printf fills in by their order."""
    return [it for it in segment.codes if is_placeholder(it) and _ORDERED.fullmatch(it.text)]


def _numbered(code: Code, source: Tagged) -> Code | None:
    """The source's placeholder that a translator has moved by writing it as %2$s."""
    found = re.match(r"%(\d+)\$", code.text)
    return dict(enumerate(_arguments(source), 1)).get(int(found[1])) if found else None


def _renumbered(code: Code, segment: Tagged) -> str | Code:
    own = _arguments(segment)
    return f"%{own.index(code) + 1}${code.text[1:]}" if code in own and not code.element else code


def _nests(pieces: Pieces, segment: Tagged) -> bool:
    """Whether each of the segment's pairs that is among the pieces is whole, and crosses none."""
    waiting, closers = list[Code](), set(segment.closers.values())
    for piece in pieces:
        if isinstance(piece, Code) and piece in segment.closers:
            waiting.append(segment.closers[piece])
        elif piece in closers and not (waiting and waiting.pop() == piece):
            return False
    return not waiting
