"""A segment's tags and placeholders, and which of a match's stands for which of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treesim.tables.read.memories.inline import plain_text
from treesim.tables.write.memories.form import Code
from treesim.tasks.search.fuzzy import changes
from treesim.text.cleaning.placeholders import PLACEHOLDER

_TAG = re.compile(r"""<(/?)([A-Za-z][\w:.-]*|\d+)((?:\s+[\w:-]+=(?:"[^"]*"|[^<>"])*)?\s*/?)>""")
_VOID = ("br", "hr", "img")
_KINDS = dict.fromkeys(["bpt", "bx", "sc", "sm"], "open")
_KINDS |= dict.fromkeys(["ept", "ex", "ec", "em"], "close")
# The readers' stand-in for a code that the file does not record. It could be any.
_UNKNOWN = re.compile(
    r"</?(?:g|x|pc|ph|it|ut|hi|mrk|[be]pt|[be]x|[se]c|sm|\d+)(?:[\s/].*)?>|<em .*/>"
)


@dataclass(frozen=True)
class Tagged:
    text: str
    codes: Sequence[Code]

    @classmethod
    def of(cls, text: str, plain: str | None = None, known: Sequence[Code] = ()) -> "Tagged":
        """`plain` is the text without inline tags, which shows those that look like no markup."""
        tags = list(_TAG.finditer(text))
        closed, found = {it[2] for it in tags if it[1]}, list(known)
        for tag in tags:  # <none> and <file name> are words
            if tag[2] in closed or tag[3].strip() or tag[2].lower() in _VOID:
                own = "close" if tag[1] else "open" * (tag[2] in closed)
                kind = _KINDS.get(tag[2], "") if tag[3].endswith("/") else own
                found.append(Code(*tag.span(), tag[0], kind))
        found += [Code(*it.span(), it[0]) for it in PLACEHOLDER.finditer(text)]
        codes, masked = [], list(text)
        for code in found:
            if "\0" not in masked[code.start : code.stop]:
                codes.append(code)
                masked[code.start : code.stop] = "\0" * len(code.text)
        rest = "".join(masked)
        if plain is not None and _letters(rest) > _letters(plain):
            spans = (it.new for it in changes(plain, rest.replace("\0", " ")))
            codes += [Code(a, b, text[a:b]) for a, b in spans if a < b and "\0" not in rest[a:b]]
        return cls(text, sorted(codes))

    def translation(self, text: str) -> "Tagged":
        """A translation of this segment, in which the same strings are codes."""
        own = {it.text: it.kind for it in self.codes if not PLACEHOLDER.fullmatch(it.text)}
        pattern = "|".join(map(re.escape, sorted(filter(None, own), key=len, reverse=True)))
        found = re.finditer(pattern, text) if pattern else ()
        return Tagged.of(text, known=[Code(*it.span(), it[0], own[it[0]]) for it in found])

    def pieces(self) -> list[str | Code]:
        pieces, done = list[str | Code](), 0
        for code in self.codes:
            pieces += [self.text[done : code.start], code]
            done = code.stop
        return [it for it in (*pieces, self.text[done:]) if it]

    def words(self, start: int = 0, stop: int | None = None) -> str:
        """Between those places, without codes."""
        return plain_text(self.masked[start:stop])

    @cached_property
    def masked(self) -> str:
        """With spaces for its codes."""
        return "".join(it if isinstance(it, str) else " " * len(it.text) for it in self.pieces())

    @cached_property
    def closers(self) -> dict[Code, Code]:
        """By the code that each closes."""
        found, opened = {}, []
        for code in self.codes:
            if code.kind == "open":
                opened.append(code)
            elif code.kind == "close" and opened:
                found[opened.pop()] = code
        return found


def _letters(text: str) -> int:
    return len(re.sub(r"[\s\0]", "", text))


def is_placeholder(code: Code) -> bool:
    return bool(PLACEHOLDER.fullmatch(code.text))


def counterparts(old: Tagged, new: Tagged, only_same: bool = False) -> dict[Code, Code]:
    """For the codes of `old`: the same one in `new`, or else the next of its sort."""

    def same(a: Code, b: Code) -> bool:
        return a.text == b.text

    def alike(a: Code, b: Code) -> bool:
        is_open = _UNKNOWN.fullmatch(a.text) or _UNKNOWN.fullmatch(b.text)
        return a.kind == b.kind and bool(is_open or is_placeholder(a) == is_placeholder(b))

    found, free = dict[Code, Code](), list(new.codes)
    for closing in False, True:  # a closing tag follows its opening one, if it can
        for fits in [same] if only_same or closing else [same, alike]:
            for code in old.codes:
                if code in found or (code.kind == "close") != closing:
                    continue
                if other := next((it for it in free if fits(code, it)), None):
                    both = {code: other}
                    if code in old.closers and new.closers.get(other) in free:
                        both[old.closers[code]] = new.closers[other]
                    found |= both
                    free = [it for it in free if it not in both.values()]
    return found


def code_flags(old: Tagged, new: Tagged) -> list[str]:
    """What a translator must check, if the memory's `old` source stands in for the `new`."""
    pairs = counterparts(old, new)
    agreed = {
        a: b
        for a, b in pairs.items()
        if a.text == b.text or _UNKNOWN.fullmatch(a.text) or _UNKNOWN.fullmatch(b.text)
    }
    theirs = [it for it in old.codes if it not in agreed]
    ours = [it for it in new.codes if it not in agreed.values()]
    flags = ["The tags differ."] * (not all(map(is_placeholder, [*theirs, *ours])))
    named = [" ".join(it.text for it in side if is_placeholder(it)) for side in (theirs, ours)]
    if any(named):
        before, now = (it or "none" for it in named)
        flags.append(f"The placeholders differ: the memory has {before}, and this segment {now}.")
    for opener, closer in old.closers.items():
        if opener in pairs and closer in pairs:
            was = old.words(opener.stop, closer.start)
            if was not in new.words(pairs[opener].stop, pairs[closer].start) and was in new.words():
                return [*flags, "A tag is around other words."]
    return flags
