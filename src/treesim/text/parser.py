"""Dependency parsing with spaCy, once for each distinct sentence."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from treesim.errors import DataError, ResourceError
from treesim.progress import track
from treesim.resources.pipeline import pipeline_folder, pipeline_identity
from treesim.text.parse_cache import ParseCache
from treesim.text.sentence import Sentence, normalise

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH = 128
# spaCy's parser needs about 1 GB for this many characters.
MAX_CHARACTERS = 100_000
_TREEBANK_MARKS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}


class Parser:
    """`entities` adds entity recognition, which halves the speed. `cache` keeps parses on disk.

    The latest `memory` parses also stay in memory.
    """

    def __init__(self, entities: bool = False, cache: bool = False, memory: int = 0) -> None:
        self.entities = entities
        self.cache = cache
        self.memory = memory
        self._recent: OrderedDict[str, Sentence] = OrderedDict()

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        texts = [normalise(text) for text in texts]
        store = ParseCache(parser_version()) if self.cache else None
        parsed = {text: self._recent.pop(text) for text in texts if text in self._recent}
        if store:
            parsed |= store.read(set(texts) - parsed.keys(), self.entities)
        missing = [text for text in dict.fromkeys(texts) if text not in parsed]
        check_lengths(missing)
        for start in track(range(0, len(missing), BATCH), f"Parsing {len(missing):,} sentences"):
            batch = missing[start : start + BATCH]
            fresh = dict(zip(batch, self._annotate(batch), strict=True))
            parsed |= fresh
            if store:
                store.write(fresh)
        self._recent.update(parsed)
        while len(self._recent) > self.memory:
            self._recent.popitem(last=False)
        return [parsed[text] for text in texts]

    def parse_tokens(self, token_lists: Sequence[Sequence[str]]) -> list[Sentence]:
        """Parse text that is already split. Each Sentence's words are the tokens as given."""
        from spacy.tokens import Doc

        check_lengths([" ".join(tokens) for tokens in token_lists])
        vocabulary = _load(pipeline_folder()).vocab
        parsed = self._annotate(
            [Doc(vocabulary, [_readable(token) for token in tokens]) for tokens in token_lists]
        )
        return [
            replace(sentence, words=tuple(tokens))
            for sentence, tokens in zip(parsed, token_lists, strict=True)
        ]

    def _annotate(self, inputs: "Sequence[str | Doc]") -> list[Sentence]:
        documents = _load(pipeline_folder()).pipe(
            inputs, batch_size=BATCH, disable=[] if self.entities else ["ner"]
        )
        return [_to_sentence(document, self.entities) for document in documents]


def parser_version() -> str:
    return f"{pipeline_identity()}-spacy-{version('spacy')}"


def check_lengths(texts: Sequence[str]) -> None:
    if len(longest := max(texts, key=len, default="")) > MAX_CHARACTERS:
        raise DataError(
            f"The text that starts {longest[:40]!r} has {len(longest):,} characters, and the "
            f"limit is {MAX_CHARACTERS:,}. Split it into shorter texts."
        )


def _readable(token: str) -> str:
    """The token as spaCy's training text would have it. spaCy refuses an empty one."""
    return _TREEBANK_MARKS.get(token.upper()) or normalise(token) or " "


@cache
def _load(folder: Path) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The spaCy pipeline in {folder} does not load ({error}). Delete or reinstall it."
        ) from error


def _to_sentence(document: "Doc", entities: bool) -> Sentence:
    heads = [token.head.i for token in document]
    relations = [token.dep_ for token in document]
    # spaCy gives a root for each sentence that it finds. The longest one adopts the others.
    spans = sorted(document.sents, key=len, reverse=True) if len(document) else []
    for span in spans:
        for token in span:
            if token.head.i == token.i:
                heads[token.i], relations[token.i] = spans[0].root.i, "parataxis"
    if spans:
        heads[spans[0].root.i], relations[spans[0].root.i] = -1, "ROOT"
    labels = (f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "" for token in document)
    return Sentence(
        words=tuple(token.text for token in document),
        lemmas=tuple(token.lemma_ for token in document),
        tags=tuple(token.tag_ for token in document),
        heads=tuple(heads),
        relations=tuple(relations),
        spaces=tuple(bool(token.whitespace_) for token in document),
        entities=tuple(labels) if entities else None,
    )
