"""`treesim.Index`."""

from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from threading import RLock
from typing import Any

from treesim.errors import ConfigError, DataError
from treesim.model.inputs import checked_texts
from treesim.scoring.scorer import Scorer
from treesim.tasks.journal import NO_JOURNAL, Journal
from treesim.tasks.models import load_scorer
from treesim.tasks.search.collection import Collection
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.index import origin, vectors
from treesim.tasks.search.items import Item, Items
from treesim.tasks.search.rank import Match, Ranking
from treesim.tasks.search.texts import warn_if_foreign


class Index:
    """Texts that are encoded once, and searched many times. Get one from `build` or `load`.

    Threads may share one. Their calls take turns.
    """

    def __init__(
        self,
        model: origin.Model,
        device: str = "cpu",
        trust_code: bool = False,
        whole_text: bool = False,
    ) -> None:
        scorer = load_scorer(model, device, trust_code)
        self.collection, self.items = Collection(scorer, whole_text), Items()
        self._source = origin.source_of(model)
        self._seen: dict[Path, str] = {}  # what each folder held when it was read or written
        self._turn = RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_turn"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _turn=RLock())

    def __len__(self) -> int:
        with self._turn:
            return len(self.items.rows)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, with {self.scorer.model.title}>"

    @property
    def scorer(self) -> Scorer:
        return self.collection.scorer

    @property
    def texts(self) -> list[str]:
        """A match's `index` is its position here."""
        with self._turn:
            return [next(filter(None, row.texts), "") for row in self.items.rows]

    @classmethod
    def build(
        cls, texts: Iterable[str], model: origin.Model = "best", *, whole_text: bool = False
    ) -> "Index":
        """`model` is a name, a folder or a scorer. With `whole_text`, mail furniture counts too."""
        texts = checked_texts(texts, "texts")
        (index := cls(model, whole_text=whole_text)).add(texts)
        return index

    def add(self, texts: Iterable[str]) -> None:
        """The new texts take the next positions. Only they are encoded."""
        texts = checked_texts(texts, "texts")
        with self._turn:
            self.extend(Items.of_texts(texts, len(self) + 1))

    def extend(self, items: Items, journal: Journal = NO_JOURNAL) -> None:
        rows = [row.texts for row in items.rows]
        with self._turn:
            warn_if_foreign(self.collection.unknown(rows), self.scorer)
            self.collection.add(rows, journal)
            self.items.extend(items)
            self.collection.meaning.link()

    def remove(self, positions: Iterable[int]) -> None:
        """Later rows move up, as in a list. After `save`, the folder holds nothing of these."""
        given = list(positions) if isinstance(positions, Iterable) else [None]
        with self._turn:
            for it in given:
                if isinstance(it, bool) or not isinstance(it, Integral) or not 0 <= it < len(self):
                    raise ConfigError(
                        f"Cannot remove {positions if it is None else it!r} from an index of "
                        f"{len(self):,} rows. Give a list of positions, which count from 0."
                    )
            if not (gone := set(given)):
                return
            rows = [row for at, row in enumerate(self.items.rows) if at not in gone]
            old, left = self.collection, Collection(self.scorer, self.collection.whole)
            left.enter([row.texts for row in rows])
            # A graph would keep the removed vectors, so it is linked anew.
            left.meaning.restore(old.meaning.vectors[[old.numbers[it] for it in left.texts]], b"")
            self.collection, self.items.rows = left, rows

    def search(
        self,
        queries: Iterable[str],
        top: int | None = 5,
        floor: float | None = None,
        candidates: int | None = None,
    ) -> list[list[Match]]:
        """For each query, its best matches, as `treesim.rank` gives them."""
        queries = checked_texts(queries, "queries")
        with self._turn:
            return Ranking(top, floor, candidates).search(queries, self.collection)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Write to `folder`, which must be new, empty or an earlier index.

        One with rows that this index lacks is replaced only with `overwrite`.
        """
        with self._turn, files.writing(folder := Path(folder).expanduser()):
            now, seen = files.digest_in(folder), self._seen.get(folder.resolve())
            if now and seen and now != seen and not overwrite:
                raise DataError(
                    f"Another job has changed the index {folder} since this one read it, and "
                    "saving would undo that. Load it again and repeat your changes, or save "
                    "elsewhere."
                )
            if not (seen or overwrite):
                remedy = "Load that index and add to it, or replace it with overwrite=True."
                check_nothing_lost(folder, self.items, remedy)
            self.write(folder)

    def write(self, folder: Path) -> None:
        """For a caller who holds the folder's lock, and may replace what is there."""
        parts = {
            "rows.jsonl": self.items.to_json_lines(),
            "vectors.safetensors": vectors.saved(self.collection),
            "graph.usearch": self.collection.meaning.saved_graph(),
        }
        contents = {
            "model": origin.describe(self.collection, self._source),
            "rows": len(self),
            "whole_text": self.collection.whole,
            **self.items.layout(),
        }
        filled = {name: data for name, data in parts.items() if data or name.startswith("rows")}
        self._seen[folder.resolve()] = files.write(folder, contents, filled)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        model: origin.Model | None = None,
        device: str = "cpu",
        trust_code: bool = False,
    ) -> "Index":
        """With the model that built it, or with another `model` that has the same vectors."""
        contents, parts = files.read(
            folder := Path(folder).expanduser(), "rows", "vectors", "graph"
        )
        built = contents["model"]
        model = origin.own_model(folder, built) if model is None else model
        index = cls(model, device, trust_code, contents["whole_text"])
        hold = origin.vectors_hold(folder, built, index.collection, index._source)
        index.items = Items.from_json_lines(parts.pop("rows"), contents)
        index.collection.enter([row.texts for row in index.items.rows])
        vectors.restore(index.collection, parts if hold else {}, folder, contents["digest"])
        index._seen[folder.resolve()] = contents["digest"]
        return index


def stored_items(folder: Path) -> Items:
    """An index's rows, which need neither its model nor its vectors."""
    contents, parts = files.read(folder, "rows")
    return Items.from_json_lines(parts["rows"], contents)


def check_nothing_lost(folder: Path, items: Items, remedy: str) -> None:
    """Refuse to replace an index by `items` that lack a row of it. It may be the only copy."""
    if not (folder / files.CONTENTS).exists():
        return
    try:
        stored = stored_items(folder).rows
    except DataError as error:
        raise DataError(f"{error} Nothing was replaced. {remedy}") from None

    def contents(row: Item) -> tuple[str, ...]:
        return tuple(sorted(cell.text for cell in row.cells if cell.text))

    lost = Counter(filter(None, map(contents, stored))) - Counter(map(contents, items.rows))
    if lost:
        raise ConfigError(
            f"{folder} is an index already, and replacing it would lose {lost.total():,} of its "
            f"{len(stored):,} rows. {remedy}"
        )
