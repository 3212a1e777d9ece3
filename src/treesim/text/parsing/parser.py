"""Dependency parsing, once for each distinct sentence."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from treesim.errors import DataError
from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import (
    SMALL_FOLDER,
    OwnPipeline,
    Pipeline,
    given_trees,
    has_english_labels,
    parser_source,
    pipeline_folder,
    pipeline_identity,
)
from treesim.runtime.parallel import in_shares
from treesim.runtime.progress import track
from treesim.text.batching import bounded_batches
from treesim.text.parsing.cache import ParseCache
from treesim.text.parsing.memory import ParseMemory
from treesim.text.parsing.sentence import LONGEST_RUN, Sentence, cut_long_run, normalise
from treesim.text.parsing.small.pipeline import load_small_parser
from treesim.text.parsing.spacy_pipeline import load_own_pipeline, load_pipeline, renew_if_grown
from treesim.text.parsing.treebank import load_treebank
from treesim.text.parsing.universal import penn_tag, with_polarity

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Sentences that spaCy takes at once, and that are parsed between two writes to the cache.
BATCH, BLOCK = 64, 2048
_IOB = ("", "I", "O", "B")
# In one text, and in one batch. spaCy's parser needs about 500 MB for so many.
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

    The latest `memory` parses also stay in memory. The small pipeline borrows the large one's
    entities. A user's gives its own, if it has any.
    """

    def __init__(
        self,
        entities: bool = False,
        cache: bool = False,
        memory: int = 0,
        pipeline: Pipeline = "large",
    ) -> None:
        self.pipeline = pipeline
        self.entities = entities
        self.cache = cache
        self.memory = ParseMemory(memory)
        self._source = source = parser_source(pipeline)
        self._names = entities and (not isinstance(source, OwnPipeline) or source.entities)

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        texts = [normalise(text) for text in texts]
        if (trees := given_trees(self.pipeline)) is not None:
            return load_treebank(trees).parse(texts)
        cached = self.cache and self._source != "small"
        store = ParseCache(parser_version(self.pipeline)) if cached else None
        parsed = self.memory.read(texts)
        if store:
            parsed |= store.read(set(texts) - parsed.keys(), self._names)
        missing = [text for text in dict.fromkeys(texts) if text not in parsed]
        check_lengths(missing)
        for start in track(range(0, len(missing), BLOCK), f"Parsing {len(missing):,} sentences"):
            block = missing[start : start + BLOCK]
            fresh = dict(zip(block, self._parse_block(block), strict=True))
            parsed |= fresh
            if store:
                store.write(fresh)
        self.memory.write(parsed)
        return [parsed[text] for text in texts]

    def parse_tokens(self, token_lists: Sequence[Sequence[str]]) -> list[Sentence]:
        """The large pipeline's parse of split text. Its words are the tokens as given."""
        from spacy.tokens import Doc

        check_lengths([" ".join(tokens) for tokens in token_lists])
        vocabulary = self._pipeline().vocab
        parsed = self._annotate(
            [Doc(vocabulary, [_readable(token) for token in tokens]) for tokens in token_lists]
        )
        return [
            replace(sentence, words=tuple(tokens))
            for sentence, tokens in zip(parsed, token_lists, strict=True)
        ]

    def _parse_block(self, texts: Sequence[str]) -> list[Sentence]:
        if self._source != "small":
            renew_if_grown(self._pipeline)  # before the work is shared out
            return in_shares(self._annotate, texts, BATCH)
        parsed = load_small_parser(SMALL_FOLDER).parse(texts)
        if not self.entities:
            return parsed
        named = zip(parsed, self.parse_tokens([each.words for each in parsed]), strict=True)
        return [replace(sentence, entities=large.entities) for sentence, large in named]

    def _annotate(self, inputs: "Sequence[str | Doc]") -> list[Sentence]:
        pipeline = self._pipeline()
        convert = _to_sentence if has_english_labels(self.pipeline) else _from_universal
        inputs = [_tokenised(pipeline, each) if _is_unbroken(each) else each for each in inputs]
        return [
            convert(document, self._names)
            for batch in bounded_batches(inputs, BATCH, MAX_CHARACTERS, len)
            for document in pipeline.pipe(batch, batch_size=BATCH)
        ]

    def _pipeline(self) -> "Language":
        if isinstance(self._source, OwnPipeline):
            return load_own_pipeline(self._source, self._names)
        return load_pipeline(pipeline_folder(), self.entities)


def parser_version(pipeline: Pipeline = "large") -> str:
    """Equal for pipelines that give the same trees."""
    if (trees := given_trees(pipeline)) is not None:
        return f"conllu-{fingerprint([sha256 for _, sha256 in trees])}"
    source = parser_source(pipeline)
    name = source.identity if isinstance(source, OwnPipeline) else pipeline_identity(source)
    return f"{name}-spacy-{version('spacy')}"


def check_lengths(texts: Sequence[str]) -> None:
    if len(longest := max(texts, key=len, default="")) > MAX_CHARACTERS:
        raise DataError(
            f"The text that starts {longest[:40]!r} has {len(longest):,} characters, and the "
            f"limit is {MAX_CHARACTERS:,}. Split it into shorter texts."
        )


def _is_unbroken(text: "str | Doc") -> bool:
    return isinstance(text, str) and max(map(len, text.split(" "))) > LONGEST_RUN


def _tokenised(pipeline: "Language", text: "str | Doc") -> "Doc":
    """spaCy's tokeniser takes the square of a run's length, so a long one is cut more simply."""
    from spacy.tokens import Doc

    words: list[str] = []
    spaces: list[bool] = []
    for run in str(text).split(" "):
        if len(run) <= LONGEST_RUN:
            words += [token.text for token in pipeline.tokenizer(run)]
        else:
            words += cut_long_run(run)
        spaces += [False] * (len(words) - len(spaces) - 1) + [True]
    return Doc(pipeline.vocab, words, [*spaces[:-1], False])


def _readable(token: str) -> str:
    """The token as spaCy's training text would have it. spaCy refuses an empty one."""
    return _TREEBANK_MARKS.get(token.upper()) or normalise(token) or " "


def _from_universal(document: "Doc", entities: bool) -> Sentence:
    """Any pipeline's parse. Its own fine tags would mean nothing to the aligner."""
    sentence = _to_sentence(document, entities)
    relations = map(with_polarity, sentence.relations, (str(token.morph) for token in document))
    tags = tuple(penn_tag(token.pos_) for token in document)
    return replace(sentence, tags=tags, relations=tuple(relations))


def _to_sentence(document: "Doc", entities: bool) -> Sentence:
    # Reading whole columns is several times quicker than making an object for each token.
    table = document.to_array(
        ["ORTH", "LEMMA", "TAG", "DEP", "ENT_TYPE", "HEAD", "SPACY", "ENT_IOB"]
    )
    strings = document.vocab.strings
    words, lemmas, tags, relations, kinds = (
        [strings[key] for key in column] for column in table.T[:5].tolist()
    )
    offsets, spaces, places = table.T[5:].astype(np.int64).tolist()
    heads = [token + offset for token, offset in enumerate(offsets)]
    roots = [token for token, offset in enumerate(offsets) if not offset]
    if roots:
        # spaCy gives a root for each sentence that it finds. The longest one adopts the others.
        main = max(document.sents, key=len).root.i if len(roots) > 1 else roots[0]
        for root in roots:
            heads[root], relations[root] = (-1, "ROOT") if root == main else (main, "parataxis")
    labels = (kind and f"{_IOB[place]}-{kind}" for kind, place in zip(kinds, places, strict=True))
    return Sentence(
        words=tuple(words),
        lemmas=tuple(lemma or word for lemma, word in zip(lemmas, words, strict=True)),
        tags=tuple(tags),
        heads=tuple(heads),
        relations=tuple(relations),
        spaces=tuple(map(bool, spaces)),
        entities=tuple(labels) if entities else None,
    )
