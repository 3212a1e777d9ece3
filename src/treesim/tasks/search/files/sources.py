"""Where a search finds its texts and its model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from treesim.data.columns import check_texts, search_columns
from treesim.errors import ConfigError
from treesim.scoring.scorer import Scorer
from treesim.tables.read.memories.languages import language_of
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Table
from treesim.tables.write.written import copied
from treesim.tasks.destination import column_name
from treesim.tasks.models import load_scorer
from treesim.tasks.search.index.index import Index
from treesim.tasks.search.items import Item, Items
from treesim.tasks.search.translation.segments import UNFINISHED

log = logging.getLogger(__name__)

# These show a first row to be a header.
_USUAL_NAMES = ("text", "sentence", "query", "question", "subject", "title", "message")


class CollectionReading(Reading):
    def option(self, name: str, value: object) -> str:
        return super().option(f"collection_{name}", value)


@dataclass(frozen=True)
class ModelChoice:
    name: str | None  # None: an index's own, or else best
    device: str = "cpu"
    trust_code: bool = False

    def scorer(self) -> Scorer:
        return load_scorer(self.name or "best", self.device, self.trust_code)

    def index(self, folder: str | Path) -> Index:
        return Index.load(folder, model=self.name, device=self.device, trust_code=self.trust_code)


@dataclass(frozen=True)
class TextColumn:
    """A table with one column of texts, or a memory with a language."""

    path: str | Path
    reading: Reading
    column: str | None
    option: str = "--column"

    @contextmanager
    def open(
        self, unnamed: str = "text", translated: bool = False, like: Items | None = None
    ) -> Iterator[tuple[Table, Items]]:
        """With `translated`, a memory's units that have no translation match nothing.

        Unless a column is named, it is that of `like`: its language in a memory, or else its name.
        """
        usual = like.names[like.column : like.column + 1] if like else []
        names = [self.column] if self.column else [*_USUAL_NAMES, *usual]
        with open_table(self.path, self.reading, names, one_column=True) as table:
            wanted = self.column or (_counterpart(table, like.language, usual) if like else None)
            check_texts(table, columns := search_columns(table, wanted, self.option))
            yield table, _items(table, columns, unnamed, translated)

    def refuse_options(self) -> None:
        """For when the path is an index."""
        if self.column is not None or self.reading != type(self.reading)():
            raise ConfigError(
                f"{self.path} is an index, whose file was read when it was built. Leave out "
                f"{self.option} and the other options for reading that file."
            )


def whole_for(index: Index, asked: bool) -> bool:
    """Whether a search of this index compares whole texts, which its vectors have settled."""
    if asked and not index.collection.whole:
        raise ConfigError(
            "This index leaves out greetings, signatures and quoted replies. Leave out "
            "--whole-text, or rebuild it: treesim index FOLDER -o FOLDER --whole-text"
        )
    return index.collection.whole


def first_texts(items: Items) -> list[str]:
    return [next(filter(str.strip, row.texts), "") for row in items.rows]


def _counterpart(table: Table, language: str | None, names: list[str]) -> str | None:
    if (codes := table.source.languages) is not None:
        return language if language in set(map(language_of, codes)) else None
    return next((name for name in names if name in (table.header or ())), None)


def _items(table: Table, columns: list[int], unnamed: str, translated: bool) -> Items:
    languages = [code and language_of(code) for code in table.source.languages or ()]
    targets = [at for at, code in enumerate(languages) if code and code != languages[columns[0]]]
    kept = {*columns, *targets}  # only its column says which region a target is for
    shown = [it for it in range(table.width) if it in kept or it not in table.source.repeats]
    names = [column_name(table, column) for column in shown]
    state = shown[names.index("state")] if languages and "state" in names else None
    file, rows, untranslated = Path(table.name).name, list[Item](), []
    for row in table.rows():
        cells = copied(row)
        texts = [row.texts[it] for it in columns]
        # Tools copy the source into a target that is still to be translated.
        stand_ins = texts if state and UNFINISHED.search(row.cells[state]) else []
        if translated and targets and all(row.texts[it] in ("", *stand_ins) for it in targets):
            untranslated.append(len(rows))
        if translated and languages:  # a query may hold {name} as text, but not <x id="1"/>
            tagged = (row.cells[it] for it in columns if '="' not in row.cells[it])
            texts += [it for it in tagged if it.strip() not in texts]
        rows.append(Item(texts, [cells[it] for it in shown], row.line, file))
    if translated and (empty := sum(not any(map(str.strip, row.texts)) for row in rows)):
        log.warning("%s: rows without a text, which match nothing: %d", table.name, empty)
    if translated and languages and (not targets or len(untranslated) == len(rows)):
        log.warning("%s has no translations, so its matches will have none.", table.name)
    elif untranslated:
        log.warning(
            "%s: units without a translation, which match nothing: %d",
            table.name,
            len(untranslated),
        )
        for at in untranslated:
            rows[at] = rows[at]._replace(texts=[])
    is_list = table.width == 1 and not table.header
    codes = [table.source.languages[it] for it in shown] if table.source.languages else []
    return Items([unnamed] if is_list else names, shown.index(columns[0]), rows, languages=codes)
