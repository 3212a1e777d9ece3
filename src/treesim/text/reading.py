"""A pair as a model reads it: cleaned, perhaps rewritten, and still tied to what was typed."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Self

from treesim.data.pairs import Pair, Scale
from treesim.resources.pipeline import Pipeline, given_trees
from treesim.text.cleaning.pair import Texts, clean_pair
from treesim.text.edited import EditedText
from treesim.text.objects import where_objects_differ
from treesim.text.plain import is_plain
from treesim.text.rewriting.pair import rewrite_pair, same_but_for_notation
from treesim.text.sentences import squeeze

_rest_of = attrgetter(*(each.name for each in fields(Pair)[2:]))


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadPair(Pair):
    """`first` and `second` are what the families see."""

    texts: Texts = field(compare=False, repr=False)
    same: bool = False  # the texts differ in nothing but notation
    notes: tuple[str, ...] = ()  # on what was guessed
    doubts: tuple[str, ...] = ()  # those notes whose guess lacks evidence

    @property
    def typed(self) -> tuple[str, str]:
        return self.texts[0].typed, self.texts[1].typed

    def mirrored(self) -> Self:
        languages, texts = self.languages[::-1], self.texts[::-1]
        return replace(self, first=self.second, second=self.first, languages=languages, texts=texts)

    def settled_score(self, scale: Scale) -> float | None:
        """The top of the scale for the same text, and the bottom when only one is empty."""
        return scale.high if self.same else None if self.first and self.second else scale.low


def read_pair(
    pair: Pair,
    rewrite: bool,
    english: bool,
    pipeline: Pipeline = "large",
    prepare: Callable[[Texts], Texts] | None = None,
    noting: bool = True,
) -> ReadPair:
    if isinstance(pair, ReadPair):
        return pair
    if given_trees(pipeline) is not None:  # they are trees of the texts as typed
        typed = squeeze(EditedText(pair.first)), squeeze(EditedText(pair.second))
        return with_texts(pair, typed, False)
    texts, keys = (EditedText(pair.first), EditedText(pair.second)), list[str]()
    if prepare or not (is_plain(pair.first) and is_plain(pair.second)):
        # A checker prepares its own texts, and has its own rules for objects.
        objects = where_objects_differ(pair.first, pair.second) if rewrite and not prepare else None
        parts, keys = objects or (texts, keys)
        first, second = map(grafted, clean_pair(parts[0].text, parts[1].text), parts)
        if prepare:
            first, second = prepare((first, second))
        texts = squeeze(first), squeeze(second)
    if not rewrite:
        return with_texts(pair, texts, False)
    (first, second), typos, doubts = rewrite_pair(texts, english, pipeline, noting)
    if keys:
        typos = [*typos, f"Only the keys that differ were compared: {', '.join(keys)}."]
    read = with_texts(pair, (squeeze(first), squeeze(second)), True)
    return replace(read, notes=(*doubts, *typos), doubts=tuple(doubts)) if doubts or typos else read


def grafted(text: EditedText, onto: EditedText) -> EditedText:
    """`text` was made from `onto.text`. This ties it to what `onto` was made from."""
    if onto.before is None:
        return text
    return replace(text, before=grafted(text.before, onto)) if text.before else onto


def with_texts(pair: Pair, texts: Texts, rewritten: bool) -> ReadPair:
    first, second = texts[0].text.replace("\n", " "), texts[1].text.replace("\n", " ")
    same = first == second or (rewritten and same_but_for_notation(first, second))
    return ReadPair(first, second, *_rest_of(pair), texts=texts, same=same)
