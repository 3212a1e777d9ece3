"""The rows of a collection, with the other cells of the file that they came from."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from itertools import product
from typing import Any, NamedTuple

from treesim.tables.cells import name_key
from treesim.tables.read.memories.languages import fits, language_of
from treesim.tables.write.written import Copied

_BLANK = Copied("", None, None)
_ID = re.compile(r"(ticket|case|issue|unit)?(id|key|number|no|ref)|ticket")
_UNNAMED = ("", "source", "target")
_MOMENTS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class Item(NamedTuple):
    texts: Sequence[str]  # those that are searched
    cells: Sequence[Copied]
    line: int
    file: str


@dataclass
class Items:
    names: list[str] = field(default_factory=list)  # of the cells' columns
    column: int = 0  # the one that is searched
    rows: list[Item] = field(default_factory=list)
    additions: int = 1  # how many files or lists the rows came from
    languages: list[str] = field(default_factory=list)  # in a memory, each column's code or ""

    @property
    def is_memory(self) -> bool:
        return bool(self.languages)

    @property
    def language(self) -> str | None:
        """That of the searched texts, if a memory names it."""
        code = self.languages[self.column] if self.languages else ""
        return None if code in _UNNAMED else language_of(code)

    @classmethod
    def of_texts(cls, texts: Sequence[str], first_line: int) -> "Items":
        numbered = enumerate(texts, first_line)
        return cls(["text"], 0, [Item([it], [_text(it)], line, "") for line, it in numbered])

    def extend(self, other: "Items") -> None:
        """Columns are joined by name or language, and a new one is blank in the earlier rows."""
        self.additions = other.additions + self.additions * bool(self.rows)
        if not self.names:
            self.names, self.column, self.rows = list(other.names), other.column, list(other.rows)
            self.languages = list(other.languages)
            return
        places = self._places(other)
        for row in other.rows:
            cells = dict(zip(places, row.cells, strict=False))
            wide = [cells.get(at, _BLANK) for at in range(len(self.names))]
            self.rows.append(row._replace(cells=wide))

    def cells(self, row: int) -> list[Copied]:
        own = self.rows[row].cells
        return [*own, *[_BLANK] * (len(self.names) - len(own))]

    def detail(self, row: int, name: str) -> str:
        """A unit's context, plural form or state. A table's own column of that name is none."""
        known = self.languages and name in self.names
        return self.cells(row)[self.names.index(name)].text if known else ""

    def targets(self) -> list[str]:
        """The codes of the languages that a memory translates into."""
        named = (code for code in self.languages if code not in _UNNAMED)
        codes = dict.fromkeys(code for code in named if language_of(code) != self.language)
        return [code for code in codes if not self._regions(code)]

    def filled(self, row: int) -> list[str]:
        """The codes of the languages that a unit has. A region's text is not its language's too."""
        texts = [cell.text for cell in self.cells(row)]
        return [
            code
            for code, text in zip(self.languages, texts, strict=False)
            if code and text.strip() and all(texts[it] != text for it in self._regions(code))
        ]

    def preferring(self, wanted: Sequence[str]) -> "Items":
        """With the wanted variant of a unit's target in the column that collects its language."""
        rows = list(self.rows)
        for column, code in enumerate(self.languages):
            regions = self._regions(code) if code != self.language else []
            best = [at for at in regions if any(fits(it, self.languages[at]) for it in wanted)]
            best.sort(key=lambda at: self.languages[at] not in wanted)
            for at, row in enumerate(rows if regions else ()):
                cells = [*row.cells, *[_BLANK] * (len(self.names) - len(row.cells))]
                if code in wanted and code in self.filled(at):
                    continue
                offered = (cells[it] for it in (*best, column, *regions))
                cells[column] = next((cell for cell in offered if cell.text.strip()), _BLANK)
                rows[at] = row._replace(cells=cells)
        return replace(self, rows=rows)

    def _regions(self, language: str) -> list[int]:
        return [at for at, code in enumerate(self.languages) if code.startswith(f"{language}-")]

    def _places(self, other: "Items") -> list[int]:
        """The column here of each of the other's, which is added if there is none."""
        own, theirs = (it.languages or [""] * len(it.names) for it in (self, other))

        def same_name(here: int, there: int) -> bool:
            return name_key(self.names[here]) == name_key(other.names[there])

        def same_language(here: int, there: int) -> bool:
            """`de` joins `de-DE`, unless it collects regions. A region is never lost."""
            a, b = own[here], theirs[there]
            return bool(a) and b == language_of(a) and fits(a, b) and not other._regions(b)

        places = {other.column: self.column}
        for same in same_name, same_language:
            for there, here in product(range(len(theirs)), range(len(own))):
                if there not in places and here not in places.values() and same(here, there):
                    places[there] = here
        for there, name in enumerate(other.names):
            if places.setdefault(there, len(self.names)) == len(self.names):
                self.names.append(name)
                own.append(theirs[there])
        self.languages = own if any(own) else []
        return [places[there] for there in range(len(theirs))]

    def to_json_lines(self) -> bytes:
        def line(row: Item) -> str:
            shown = row.cells[self.column].text
            texts = None if list(row.texts) == [shown] else row.texts
            return json.dumps([row.file, row.line, texts, list(map(_stored, row.cells))])

        return "".join(f"{line(row)}\n" for row in self.rows).encode()

    def layout(self) -> dict[str, Any]:
        """What an index stores beside the rows."""
        layout = {"additions": self.additions, "columns": self.names, "column": self.column}
        return layout | ({"languages": self.languages} if self.languages else {})

    @classmethod
    def from_json_lines(cls, data: bytes, layout: Mapping[str, Any]) -> "Items":
        rows, column = [], layout["column"]
        for file, line, texts, stored in json.loads(b"[" + b",".join(data.splitlines()) + b"]"):
            cells = list(map(_restored, stored))
            rows.append(Item([cells[column].text] if texts is None else texts, cells, line, file))
        languages = layout.get("languages", [])
        return cls(layout["columns"], column, rows, layout["additions"], languages)


def id_columns(names: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(names) if _ID.fullmatch(name_key(name))]


def _text(text: str) -> Copied:
    return Copied(text, text, None)


def _stored(cell: Copied) -> Any:
    """Numbers, truth values and dates keep their type. Anything else is kept as its text."""
    if (kind := type(cell.value).__name__) in _MOMENTS:
        return [cell.text, cell.value.isoformat(), cell.number_format, kind]
    if cell.value is None or type(cell.value) in (bool, int, float):
        return [cell.text, cell.value, cell.number_format, None]
    return cell.text


def _restored(stored: Any) -> Copied:
    if isinstance(stored, str):
        return _text(stored)
    text, value, number_format, kind = stored
    return Copied(text, _MOMENTS[kind].fromisoformat(value) if kind else value, number_format)
