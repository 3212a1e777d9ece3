"""A text's sentences, each with what its Markdown headings, list and table say about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from treesim.text.cleaning.pair import clean, clean_pair
from treesim.text.edited import EditedText, Span, Splice
from treesim.text.sentences import sentence_spans, squeeze

# Bullets that Markdown lacks, and its own without their space.
_BULLET = re.compile(
    r"^([ \t]*)(?:([•◦▪–●○■►] ?|-(?=[^\W\d]{2}))|\(?(?:[a-h]|\d\d?)\)[ \t]|\d\d?\.(?=[^\W\d]{2}))",
    re.MULTILINE,
)
_ITEM = r"[ \t]*(?:[-*+]|\d+[.)]) "
# A line between two items, which Markdown reads as more of the first.
_BETWEEN_ITEMS = re.compile(rf"^({_ITEM}.*)\n(?=((?:\*\*|__)?[A-Z].*)\n{_ITEM})", re.MULTILINE)
_WRAPPED_LINE = 60  # characters, from which a line may have been broken for its length
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_.!?\n]+\1:?")
_STRUCK = re.compile(r"~~[^~]+~~|<(del|s|strike)>[^<]+</\1>")
_LABEL_WORDS = 5


class Block(NamedTuple):
    """A paragraph, a list's item, a table's cell or a piece of code."""

    span: Span
    context: str = ""
    item: bool = False


@dataclass(frozen=True, slots=True)
class Piece:
    """A cleaned stretch of a block."""

    edited: EditedText
    block: Block

    @property
    def text(self) -> str:
        return self.edited.text

    @property
    def span(self) -> Span:
        """Where it was typed."""
        start, stop = self.edited.source(0, len(self.text))
        return self.block.span[0] + start, self.block.span[0] + stop

    def part(self, start: int, stop: int) -> "Piece":
        cuts = Splice(0, start, ""), Splice(stop, len(self.text), "")
        return Piece(self.edited.spliced(cuts), self.block)

    def sentences(self) -> list["Piece"]:
        return [self.part(*span) for span in sentence_spans(self.text, joining=False)]


def pieces(text: str) -> list[Piece]:
    """One for each block that has any text."""
    blocks = [Block((0, len(text)))]
    if "\n" in text.strip():
        plain = EditedText(text).replaced(_BULLET, lambda it: it[1] + ("- " if it[2] else "1) "))
        ends = [it.end() for it in _BETWEEN_ITEMS.finditer(plain.text) if _heads_next_list(it)]
        plain = plain.spliced([Splice(at, at, "\n") for at in ends])
        own = _blocks(re.sub(r"\r(?!\n)", "\n", plain.text))
        blocks = [it._replace(span=plain.source(*it.span)) for it in own if it.span[0] < it.span[1]]
    cleaned = (clean_pair(text[slice(*it.span)], "")[0].replaced(_STRUCK, "") for it in blocks)
    found = map(Piece, map(squeeze, cleaned), blocks)
    return [each for each in found if each.text]


def _heads_next_list(between: re.Match[str]) -> bool:
    item, line = between[1].rstrip(), between[2].rstrip("*_ \r")
    finished = len(item) < _WRAPPED_LINE or item.endswith(".")
    return line.endswith(":") or (
        finished and len(line.split()) <= _LABEL_WORDS and line[-1].isalnum()
    )


def _blocks(plain: str) -> Iterator[Block]:
    starts = [0, *accumulate(len(line) + 1 for line in plain.split("\n"))]
    tokens, done = _markdown().parse(plain), 0
    headings: dict[str, str] = {}  # by level; a lead-in that ends in a colon is the lowest
    parents: list[str] = []  # for each open item of a list, what it says of the items within it
    header: list[str] = []
    row: list[str] = []
    for at, token in enumerate(tokens):
        opener, following = tokens[at - 1], [it.type for it in tokens[at + 2 : at + 3]]
        if token.type == "list_item_open":
            parents.append("")
        elif token.type == "list_item_close":
            parents.pop()
        elif token.type in ("thead_open", "tr_open"):
            header, row = [] if token.type == "thead_open" else header, []
        elif token.type.endswith(("list_close", "table_close")) and not parents:
            headings.pop("lead", None)
        if token.type not in ("inline", "fence"):
            continue
        lines = token.content.strip().split("\n")
        done = max(done, starts[token.map[0]]) if token.map else done
        start = done = max(plain.find(lines[0].strip(), done), done)
        for line in map(str.strip, lines):
            done = max(plain.find(line, done), done) + len(line)
        label = _label(token.content)
        context = [*list(headings.values())[-1:], *parents[:-1]]
        if opener.type == "th_open":
            header.append(label)
        elif opener.type == "td_open":
            row.append(label)
            if len(row) > 1 or len(header) == 1:
                # Beside one other column, a cell of several words speaks for itself.
                named = len(header) != 2 or len(label.split()) == 1
                context += [*row[: len(row) > 1], *[header[len(row) - 1]] * named]
                yield Block((start, done), _joined(context), True)
        elif opener.type == "heading_open":
            headings = {key: it for key, it in headings.items() if key < opener.tag}
            headings[opener.tag] = label
            if len(label.split()) > _LABEL_WORDS:
                yield Block((start, done))
        elif _leads(token.content, following, bool(parents)):
            if parents:
                parents[-1] = label
            else:
                headings["lead"] = label
            if len(token.content.split()) > _LABEL_WORDS:
                yield Block((start, done), _joined(context), bool(parents))
        else:
            yield Block((start, done), _joined(context), bool(parents))


def _leads(content: str, following: list[str], within: bool) -> bool:
    """Whether a paragraph introduces what comes after it."""
    if not following:
        return False
    lists = following[0].endswith(("list_open", "table_open"))
    unfinished = not content.rstrip("*_ ").endswith((".", "!", "?"))
    if within:
        return lists
    return (lists and unfinished) or bool(_BOLD_LINE.fullmatch(content)) or content.endswith(":")


def _label(content: str) -> str:
    """The last sentence, without its colon."""
    text = squeeze(EditedText(clean(content))).text
    return text[sentence_spans(text, joining=False)[-1][0] :].rstrip(": ") if text else ""


def _joined(context: list[str]) -> str:
    return ", ".join(filter(None, context))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    # Indented text is seldom code, and inline marks are left to cleaning.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "inline"])
