"""Links and marks from word lists and tags, at a small part of the aligner's and rules' cost.

Saved networks depend on the order of `SMALL_WORDS` and `TAGS`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from treesim.alignment.similarity import within_reach
from treesim.text.lexicons.opposites import (
    OPPOSITE_RELATIONS,
    near_opposites,
    negates,
    word_groups,
    word_set,
)
from treesim.text.lexicons.paraphrases import synonyms_of
from treesim.text.lexicons.stems import root
from treesim.text.lexicons.words import NEGATIONS, is_content
from treesim.text.parsing.sentence import Sentence

# A sentence's vector hardly depends on these words, so each gets a column of its own.
SMALL_WORDS = word_groups(
    """a an, the, this these, that those, i me, my mine, we us, our ours, you, your yours, he him,
    his, she her hers, it its, they them, their theirs, am is are 'm 're, 's, was were, be, been,
    being, have has 've, had, having, do does, did, will 'll wo shall, would 'd, should ought,
    can ca, could, may, might, must, need needs, going gonna, used, want wants wanted, plan plans
    planned planning intend intends, try tries tried trying, supposed meant, say says said claims
    claimed, not n't, no, never, without, nobody nothing none neither nor, and, or, but, if,
    unless, because since, although though despite, while during, so therefore, than, as, before,
    after, until till, then, of, to, in, into onto, on, at, by, for, with, from, about around,
    through across, between, against, up, down, out, off, over above, under below, within, except,
    per, all every each, some, any, both, either, many much, most, few, little, more, less fewer,
    least, other another, same, only, just, also, even, too, very, enough, almost nearly, barely
    hardly, still, already, yet, again, longer anymore, always, often usually, sometimes, rarely
    seldom, once, twice, now, soon, ago, last, next, first, who whom, what, which, when, where, why,
    how, there, please, ?"""
)
TAGS = word_groups(
    """NN, NNS, NNP NNPS, VB, VBD, VBG, VBN, VBP VBZ, MD, JJ, JJR RBR, JJS RBS, RB, IN, RP, CD"""
)
_SMALL_WORD, _TAG = (
    {name: start + number for number, group in enumerate(groups) for name in group}
    for groups, start in ((SMALL_WORDS, 0), (TAGS, len(SMALL_WORDS)))
)
CLASSES = len(SMALL_WORDS) + len(TAGS)

_NEGATIONS = NEGATIONS | {"without"}
_QUANTIFIERS = word_set(
    """all every each some any both many most few only always often usually sometimes rarely
    seldom everyone everybody everything someone somebody something almost nearly barely hardly"""
)
_AFFIXED = re.compile("un|non|dis|ant").match  # a word's root keeps these

Links = list[tuple[int, int]]
Marks = list[tuple[int, int, str]]


class _Word(NamedTuple):
    root: str
    synonyms: frozenset[str]  # their roots
    lemma: str
    mark: str  # if the other sentence lacks it


def links_and_marks(first: Sentence, second: Sentence) -> tuple[Links, Marks]:
    """Words are linked by a root or as synonyms. `roles` marks a word that has moved."""
    if first.words > second.words:  # so that ties fall alike in both orders
        links, marks = links_and_marks(second, first)
        return [(i, j) for j, i in links], [(1 - side, token, it) for side, token, it in marks]
    sides = [list(map(_word, it.words, it.lemmas, it.tags)) for it in (first, second)]
    roots = [[word.root for word in side] for side in sides]
    present = set(roots[0]), set(roots[1])
    return _links(sides[0], roots[1], present[1]), _marks(sides, roots, present)


def _links(first: Sequence[_Word], second: Sequence[str], present: set[str]) -> Links:
    places: dict[str, list[int]] = {}
    for j, each in enumerate(second):
        places.setdefault(each, []).append(j)
    partners: dict[str, list[int]] = {}
    for i, word in enumerate(first):
        for shared in word.synonyms & present:
            partners.setdefault(shared, []).append(i)
    links = []
    for shared, ours in partners.items():
        if len(ours) == len(theirs := places[shared]) == 1:
            links.append((ours[0], theirs[0]))
        else:
            links += within_reach(ours, theirs)
    return links


def _marks(
    sides: Sequence[Sequence[_Word]], roots: Sequence[Sequence[str]], present: Sequence[set[str]]
) -> Marks:
    """Only the words outside the two sentences' longest common subsequence get any."""
    marks = []
    denials = [[word.mark for word in side].count("negation") for side in sides]
    affixed = [any(map(_AFFIXED, each)) for each in present]
    for edit, *places in Indel.editops(roots[0], roots[1]).as_list():
        side = int(edit != "delete")
        word, others = sides[side][token := places[side]], present[1 - side]
        if word.mark == "negation":
            if denials[side] > denials[1 - side]:
                marks.append((side, token, "negation"))
        elif word.root in others:
            marks.append((side, token, "roles"))
        elif word.synonyms.isdisjoint(others):
            if not _opposites(word.lemma, affixed[1 - side]).isdisjoint(others):
                marks.append((side, token, "antonym"))
                bases = (it.lemma for it in sides[1 - side] if denials[0] == denials[1])
                if any(negates(word.lemma, base) for base in bases):  # as "unsafe" does "safe"
                    marks.append((side, token, "negation"))
            if word.mark:
                marks.append((side, token, word.mark))
    return marks


@lru_cache(maxsize=50_000)
def _word(word: str, lemma: str, tag: str) -> _Word:
    lower, lemma = word.lower().replace("’", "'"), lemma.lower()
    if lower in _NEGATIONS:
        mark = "negation"
    elif tag == "CD" or any(map(str.isdigit, word)):
        mark = "number"
    elif lower in _QUANTIFIERS:
        mark = "quantifier"
    else:
        by_tag = {"MD": "modality", "NNP": "entity", "NNPS": "entity"}
        mark = by_tag.get(tag, "spare" if is_content(lemma) else "")
    # The list has "will" and "can" as nouns too, so a small word gets no synonyms.
    listed = synonyms_of(lemma) if mark in ("spare", "entity") else []
    alike = frozenset(map(root, [lemma, *filter(is_content, listed)]))
    return _Word(root(lemma), alike, lemma, mark)


@lru_cache(maxsize=50_000)
def _opposites(lemma: str, affixed: bool) -> frozenset[str]:
    """Their roots. Most are made with a prefix, and are stemmed only if the other text has one."""
    opposed = near_opposites(lemma).union(OPPOSITE_RELATIONS.get(lemma, ()))
    return frozenset(map(root, opposed if affixed else filterfalse(_AFFIXED, opposed)))


def classes(words: Sequence[str], tags: Sequence[str]) -> np.ndarray:
    """For each word, 1 in the column of its tag and, if it is a small word, in its own."""
    table = np.zeros((len(words), CLASSES + 1), np.float32)
    rows = np.arange(len(words))
    table[rows, [_SMALL_WORD.get(word.lower().replace("’", "'"), -1) for word in words]] = 1
    table[rows, [_TAG.get(tag, -1) for tag in tags]] = 1
    return table[:, :-1]
