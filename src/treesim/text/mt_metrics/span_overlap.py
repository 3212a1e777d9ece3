"""How far two sentences agree on the words in their chunks, or in their entities, by type."""

from collections import Counter
from collections.abc import Sequence

from treesim.errors import ConfigError
from treesim.text.lexicons.words import is_content, is_punctuation
from treesim.text.parsing.chunks import CHUNK_TYPES, Span, find_chunks
from treesim.text.parsing.sentence import Sentence

ENTITY_TYPES = (
    *("PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW"),
    *("LANGUAGE", "DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"),
)
CHUNK_COLUMNS = (*(label.lower() for label in CHUNK_TYPES), "all", "heads", "whole")
ENTITY_COLUMNS = tuple(
    f"{measure}_{label.lower()}"
    for measure in ("match", "overlap")
    for label in (*ENTITY_TYPES, "all")
)

Phrase = tuple[str, list[str]]  # a type, and lower-case lemmas


def chunk_overlaps(first: Sentence, second: Sentence) -> list[float]:
    """The values of `CHUNK_COLUMNS`."""
    sides = [_phrases(sentence, find_chunks(sentence)) for sentence in (first, second)]
    heads = (
        [(label, lemmas[-1]) for label, lemmas in side if is_content(lemmas[-1])] for side in sides
    )
    return [
        *_overlaps(CHUNK_TYPES, *map(_words, sides)),
        *_overlaps((), *heads),
        *_overlaps((), *map(_wholes, sides)),
    ]


def entity_overlaps(first: Sentence, second: Sentence) -> list[float]:
    """The values of `ENTITY_COLUMNS`."""
    sides = [_phrases(sentence, _entity_spans(sentence)) for sentence in (first, second)]
    return [
        *_overlaps(ENTITY_TYPES, *map(_wholes, sides)),
        *_overlaps(ENTITY_TYPES, *map(_words, sides)),
    ]


def _entity_spans(sentence: Sentence) -> list[Span]:
    if sentence.entities is None:
        raise ConfigError(
            "Entity overlap needs entities, and these parses have none. "
            "Leave that group out of model.features.mt.groups."
        )
    spans: list[Span] = []
    for index, label in enumerate(sentence.entities):
        if label.startswith("B-"):
            spans.append(Span(label[2:], index, index + 1))
        elif label:
            spans[-1] = spans[-1]._replace(stop=index + 1)
    return spans


def _phrases(sentence: Sentence, spans: Sequence[Span]) -> list[Phrase]:
    phrases = []
    for label, start, stop in spans:
        lemmas = sentence.lemmas[start:stop]
        if kept := [lemma.lower() for lemma in lemmas if not is_punctuation(lemma)]:
            phrases.append((label, kept))
    return phrases


def _words(phrases: Sequence[Phrase]) -> list[tuple[str, str]]:
    return [(label, lemma) for label, lemmas in phrases for lemma in lemmas]


def _wholes(phrases: Sequence[Phrase]) -> list[tuple[str, str]]:
    return [(label, " ".join(lemmas)) for label, lemmas in phrases]


def _overlaps(
    labels: Sequence[str], first: list[tuple[str, str]], second: list[tuple[str, str]]
) -> list[float]:
    """The Jaccard index of two bags of typed items: for each of `labels`, then over all types.

    Where neither has an item it is 1, so that a learner can tell absence from disagreement.
    """
    shared = Counter(label for label, _ in (Counter(first) & Counter(second)).elements())
    both = Counter(label for label, _ in first + second)
    sizes = [(shared.get(label, 0), both.get(label, 0)) for label in labels]
    sizes.append((shared.total(), both.total()))
    return [common / (total - common) if total else 1.0 for common, total in sizes]
