"""The user's own trees, looked up by the text that they are of."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

from rapidfuzz import fuzz, process

from treesim.errors import DataError
from treesim.runtime.progress import track
from treesim.text.cleaning.characters import clean_characters
from treesim.text.edited import EditedText, token_spans
from treesim.text.parsing.conllu import Entry, read_conllu
from treesim.text.parsing.sentence import Sentence, one_tree

log = logging.getLogger(__name__)

_NEAR = 85  # per cent alike, from which a sentence is probably the one that was meant


class Treebank:
    """A text is a file's sentence, or several in a row. Spaces and quotes' shapes may differ."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.name = " and ".join(map(str, paths))
        self.entries = [it for path in track(paths, "Reading trees") for it in read_conllu(path)]
        self._spellings = [{_key(it.text), _key("".join(it.written))} for it in self.entries]
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, keys in enumerate(self._spellings):
            for key in keys:
                self._rows[key].append(row)
        self._lengths = sorted(set(map(len, self._rows)), reverse=True)
        self._warn_of_choices()

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        found = {text: self._find(text) for text in texts}
        if lacking := [text for text, entries in found.items() if text and not entries]:
            raise self._lacks(lacking)
        return [_joined([entry.sentence for entry in found[text]]) for text in texts]

    def written(self, text: str) -> tuple[str, ...]:
        """By word, its token in `text`, or "" if it has none of its own."""
        tokens = [token for entry in self._find(text) for token in entry.written]
        spans = token_spans(text, tokens)
        return tuple(token if span else "" for token, span in zip(tokens, spans, strict=True))

    def _find(self, text: str) -> list[Entry]:
        key = _key(text)
        if whole := [self.entries[row] for row in self._rows.get(key, ())]:
            return [next((entry for entry in whole if entry.text == text), whole[0])]
        for length in (each for each in self._lengths if each < len(key)):
            for row in self._rows.get(key[:length], ()):
                if run := self._run_from(row, key):
                    return run
        return []

    def _run_from(self, first: int, key: str) -> list[Entry]:
        done = 0
        for row in range(first, len(self.entries)):
            fitting = [len(it) for it in self._spellings[row] if key.startswith(it, done)]
            if not fitting:
                break
            if (done := done + max(fitting)) == len(key):
                return self.entries[first : row + 1]
        return []

    def _lacks(self, texts: Sequence[str]) -> DataError:
        others = f", nor for {len(texts) - 1:,} more" * (len(texts) > 1)
        known = [entry.text for entry in self.entries]
        near = process.extractOne(texts[0], known, scorer=fuzz.ratio, score_cutoff=_NEAR)
        hint = f" The nearest is {near[0]!r:.300} ({self.entries[near[2]].place})." if near else ""
        return DataError(
            f"There is no tree in {self.name} for the text {texts[0]!r:.300}{others}.{hint} Add "
            "each text as it is written, as one sentence or as several in a row."
        )

    def _warn_of_choices(self) -> None:
        first: dict[str, Sentence] = {}
        repeated = [
            entry
            for entry in self.entries
            if first.setdefault(entry.text, entry.sentence) != entry.sentence
        ]
        forests = [entry for entry in self.entries if entry.roots > 1]
        for entries, fault, choice in (
            (repeated, "that come again with another parse", "The first parse is used"),
            (forests, "with several roots", "The largest tree adopts the others"),
        ):
            if entries:
                log.warning(
                    "Sentences %s: %d, as in %s. %s.", fault, len(entries), entries[0].place, choice
                )


@lru_cache(maxsize=2)
def load_treebank(files: tuple[tuple[str, str], ...]) -> Treebank:
    """`files` are paths with their hashes, so that a file which has changed is read again."""
    if not files:
        raise DataError(
            "This model learned from CoNLL-U trees, so it needs such trees for these texts too. "
            "Give --trees FILE to score or compare, data.trees=FILE to evaluate, or use "
            "treesim.load(folder, trees=FILE)."
        )
    return Treebank([Path(path) for path, _ in files])


def _key(text: str) -> str:
    return "".join(clean_characters(EditedText(text)).text.split())


def _joined(sentences: Sequence[Sentence]) -> Sentence:
    if len(sentences) == 1:
        return sentences[0]

    def every(columns: Iterable[Sequence]) -> tuple:
        return tuple(chain.from_iterable(columns))

    heads: list[int] = []
    for each in sentences:
        heads += [head if head < 0 else head + len(heads) for head in each.heads]
    spaces = every((*each.spaces[:-1], True) for each in sentences)
    return Sentence(
        every(each.words for each in sentences),
        every(each.lemmas for each in sentences),
        every(each.tags for each in sentences),
        *one_tree(heads, list(every(each.relations for each in sentences))),
        spaces and (*spaces[:-1], False),
    )
