"""Reading CoNLL-U (https://universaldependencies.org/format.html). A fault names its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from treesim.errors import DataError
from treesim.tables.read.text_file import UNDECODED, open_text
from treesim.tables.table import Reading
from treesim.text.parsing.sentence import Sentence, normalise, one_tree
from treesim.text.parsing.universal import penn_tag, with_polarity

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_COMMENT = re.compile(r"#\s*(text|global\.columns)\s*=(.*)")
_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")


@dataclass(frozen=True)
class Entry:
    place: str  # for messages
    text: str  # from `# text`, or else from the tokens
    sentence: Sentence
    # By word, its token as the text has it. "del" and "" stand for the words "de" and "el".
    written: tuple[str, ...]
    roots: int


class _Line(NamedTuple):
    place: str
    fields: dict[str, str]

    def __call__(self, column: str) -> str:
        """The column's value, or "" if it has none."""
        return "" if (value := self.fields.get(column, "_")) == "_" else value

    @property
    def form(self) -> str:
        return normalise(self.fields["FORM"])

    @property
    def spaced(self) -> bool:
        return "SpaceAfter=No" not in self("MISC").split("|")


def read_conllu(path: Path) -> list[Entry]:
    if not (entries := [_entry(text, lines) for text, lines in _blocks(path)]):
        raise DataError(f"{path} holds no sentences. Name a CoNLL-U file of trees.")
    return entries


def _blocks(path: Path) -> Iterator[tuple[str, list[_Line]]]:
    """Each sentence's `# text`, and its word lines."""
    columns: Sequence[str] = _COLUMNS
    text, lines = "", list[_Line]()
    for place, line in _lines(path):
        if not line:
            if lines:
                yield text, lines
                text, lines = "", []
        elif not line.startswith("#"):
            lines.append(_Line(place, _fields(place, line, columns)))
        elif comment := _COMMENT.match(line):
            if comment[1] == "text":
                text = normalise(comment[2])
            elif not {"ID", "FORM", "HEAD"} <= set(columns := comment[2].split()):
                raise DataError(f"{place}: a tree needs the columns ID, FORM and HEAD. Add them.")
    if lines:
        yield text, lines


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    with open_text(path, str(path), Reading(encoding="utf-8")).open() as file:
        for number, line in enumerate(file, start=1):
            place = f"{path}, line {number}"
            if UNDECODED in line or "\0" in line:
                raise DataError(f"{place}: this is not UTF-8 text. Save it as plain UTF-8.")
            yield place, line.lstrip("\ufeff").strip()


def _fields(place: str, line: str, columns: Sequence[str]) -> dict[str, str]:
    if len(cells := line.split("\t")) != len(columns):
        raise DataError(
            f"{place}: a word needs {len(columns)} columns with tabs between them, and "
            f"{line[:60]!r} has {len(cells)}. Give a CoNLL-U file, with _ in each empty column."
        )
    fields = dict(zip(columns, map(str.strip, cells), strict=True))
    if not fields["FORM"]:
        raise DataError(f"{place}: the word's FORM is empty. Fill it in.")
    return fields


def _entry(text: str, lines: Sequence[_Line]) -> Entry:
    words, tokens = _words_and_tokens(lines)
    heads = _heads(words)
    relations = [
        "ROOT" if head < 0 else with_polarity(word("DEPREL") or "dep", word("FEATS"))
        for word, head in zip(words, heads, strict=True)
    ]
    roots = heads.count(-1)
    written, spaces = [""] * len(words), [True] * len(words)
    for token, own in tokens:
        written[own[0]], spaces[own[-1]] = token.form, token.spaced
    spaces[-1] = False
    sentence = Sentence(
        tuple(word.form for word in words),
        tuple(normalise(word("LEMMA")) or word.form for word in words),
        tuple(penn_tag(word("UPOS")) for word in words),
        *one_tree(heads, relations),
        tuple(spaces),
    )
    text = text or "".join(token.form + " " * token.spaced for token, _ in tokens).rstrip()
    return Entry(lines[0].place, text, sentence, tuple(written), roots)


def _words_and_tokens(lines: Sequence[_Line]) -> tuple[list[_Line], list[tuple[_Line, range]]]:
    """The tree's nodes, and the text's tokens with the words that each holds."""
    words: list[_Line] = []
    tokens: list[tuple[_Line, range]] = []
    for line in lines:
        found = _ID.fullmatch(line.fields["ID"])
        if found and found[2] == ".":  # an empty node belongs to the enhanced graph alone
            continue
        if not found or int(found[1]) != len(words) + 1:
            raise DataError(
                f"{line.place}: the ID is {line.fields['ID']!r} where {len(words) + 1} should be. "
                "Number each sentence's words from 1, and end it with a blank line."
            )
        own = range(len(words), int(found[3] or found[1]))
        is_inside = bool(tokens) and own.start in tokens[-1][1]
        if found[2] and (is_inside or not own):
            raise DataError(
                f"{line.place}: the range {found[0]} is empty or overlaps another. Correct it."
            )
        if not is_inside:
            tokens.append((line, own))
        if not found[2]:
            words.append(line)
    if not tokens or tokens[-1][1].stop > len(words):
        place = (tokens[-1][0] if tokens else lines[0]).place
        raise DataError(f"{place}: the sentence ends before this line's words. Add them.")
    return words, tokens


def _heads(words: Sequence[_Line]) -> list[int]:
    for word in words:
        if not (word("HEAD").isdecimal() and int(word("HEAD")) <= len(words)):
            raise DataError(
                f"{word.place}: the HEAD of {word.form!r} is {word.fields['HEAD']!r}. It must be "
                f"0 for the root, or an ID up to {len(words)}. Give a file that has been parsed."
            )
    heads = [int(word("HEAD")) - 1 for word in words]
    rooted = {-1}
    for token in range(len(heads)):
        path = set()
        while token not in rooted:
            if token in path:
                raise DataError(
                    f"{words[token].place}: the heads above {words[token].form!r} form a cycle. "
                    "Every word must lead up to one whose HEAD is 0."
                )
            path.add(token)
            token = heads[token]
        rooted |= path
    return heads
