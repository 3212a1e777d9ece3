"""Parses on disk: one SQLite file for each parser version, which processes can share."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields

from treesim.resources.cache import cache_dir
from treesim.resources.database import open_database
from treesim.text.parsing.sentence import Sentence

# Raise this when `Sentence` or the way that it is filled changes.
LAYOUT = 1
_TABLE = "parses (text PRIMARY KEY, parse)"


class ParseCache:
    def __init__(self, parser_version: str) -> None:
        self.path = cache_dir("parses") / f"{parser_version}-{LAYOUT}.sqlite"

    def read(self, texts: Iterable[str], entities: bool) -> dict[str, Sentence]:
        """The stored parses of `texts`, leaving out any that lack wanted entities."""
        found = {}
        with open_database(self.path, _TABLE) as database:
            for text in texts:
                row = database.execute("SELECT parse FROM parses WHERE text = ?", [text]).fetchone()
                if row:
                    *columns, labels = json.loads(row[0])
                    if entities and labels is None:
                        continue
                    tokens = [*map(tuple, columns), tuple(labels) if entities else None]
                    found[text] = Sentence(*tokens)  # type: ignore[arg-type]
        return found

    def write(self, parses: Mapping[str, Sentence]) -> None:
        names = [field.name for field in fields(Sentence)]
        rows = [
            (text, json.dumps([getattr(sentence, name) for name in names]))
            for text, sentence in parses.items()
        ]
        with open_database(self.path, _TABLE) as database:
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)
