"""From all that differs to what a person would say: replacements, no paraphrases, and weights."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treesim.alignment.aligner import Alignment
from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.difference import DECISIVE, LEFTOVERS, SHADES, Difference, Tier
from treesim.differences.slots import pair_slots
from treesim.differences.wording import REWORDED
from treesim.text.lexicons.opposites import word_set
from treesim.text.lexicons.paraphrases import are_paraphrases
from treesim.text.vectors.lookup import cosine
from treesim.text.vectors.table import WordVectors

# Weights, in rare content words that are missing.
CONFLICT, SHADE, ROUNDING, HEAVIEST_PHRASE = 3.0, 1.0, 0.4, 2.9
_UNRELATED = 0.2  # the overlap below which a list of words says less than that
_FEW = 60  # phrases, beyond which no paraphrase is looked for at a distance
# These carry so little that a rewording often adds or drops them.
_LIGHT = word_set(
    """use make get go take give put let thing way please really quite well now still already
    actually simply currently like want need try able possible happen kind sort lot"""
)

Phrase = list[int]


def weighed(difference: Difference) -> Difference:
    """A difference that a rule has named, with its weight for now in `effect`."""
    if difference.kind in SHADES:
        return replace(difference, effect=SHADE, tier=Tier.IF_LOW)
    return replace(difference, effect=CONFLICT if difference.kind in DECISIVE else ROUNDING)


@dataclass(frozen=True)
class Weigher:
    vectors: WordVectors
    ranks: np.ndarray  # of each row's word, by frequency

    def weight(self, side: Side, phrase: Phrase) -> float:
        """A rare noun weighs 1, a common word less, and each further word less again."""
        total = 0.0
        for token in _words(side, [phrase]):
            row = self.vectors.row(side.words[token])
            rarity = 1.0 if row is None else min(math.log10(self.ranks[row]) / 4.5, 1.0)
            total += rarity * {"NN": 1.0, "CD": 1.0, "RB": 0.5}.get(side.tags[token][:2], 0.8)
        return total**0.7


def find_reasons(
    alignment: Alignment, differences: Sequence[Difference], weigher: Weigher
) -> list[Difference]:
    """Each reason's `effect` is a weight, by which the scorer shares out what the score lacks."""
    if alignment.first.words == alignment.second.words:
        return []
    aligned = AlignedPair(alignment)
    left, right = aligned.left, aligned.right
    named = [weighed(each) for each in differences if each.kind not in LEFTOVERS]
    aligned.adopt(named)
    spare = {}
    for side in left, right:
        phrases = (
            each.first or each.second for each in differences if each.kind == f"only_{side.name}"
        )
        spare[side] = [it for each in phrases if (it := _trimmed(side, each, side.reported))]
    reworded = _paraphrased(aligned, spare)
    several = all(len(_words(side, spare[side])) > 2 for side in spare)
    if aligned.overlap < _UNRELATED and several and not any(reworded):
        return [*named, _unrelated(aligned, spare)]
    reasons = [*named, *_substitutions(aligned, weigher)]
    pair_slots(aligned)
    for ours, theirs in _in_one_place(aligned, spare):
        own = _trimmed(left, ours, reworded[0]), _trimmed(right, theirs, reworded[1])
        if all(own):
            # A paraphrase that stays inside one phrase must stay in the other too.
            inside = any(not it.isdisjoint(each) for it, each in zip(reworded, own, strict=True))
            own = (ours, theirs) if inside else own
            reasons.append(_replacement(aligned, weigher, *own))
        else:
            spare[left] += own[:1] if own[0] else ()
            spare[right] += own[1:] if own[1] else ()
            reasons.append(_rewording(aligned, ours, theirs))
    for (side, other), passed in zip(aligned.directions, reworded, strict=True):
        for phrase in spare[side]:
            own_words = _trimmed(side, phrase, passed)
            aligned.extra(side, own_words or phrase)
            light = all(side.lemmas[token] in _LIGHT for token in _words(side, [own_words]))
            # Where both sentences have words of their own, these may say the same.
            tier = Tier.LAST_RESORT if light else Tier.IF_LOW if spare[other] else Tier.ALWAYS
            weight = min(weigher.weight(side, own_words or phrase), HEAVIEST_PHRASE)
            reasons.append(replace(aligned.found[-1], effect=weight, tier=tier))
    return reasons


def _trimmed(side: Side, phrase: Sequence[int], without: set[int]) -> Phrase:
    """From the first to the last content word that is not one of `without`."""
    kept = [token for token in phrase if side.content[token] and token not in without]
    return list(range(kept[0], kept[-1] + 1)) if kept else []


def _words(side: Side, phrases: Sequence[Phrase]) -> list[int]:
    return [token for phrase in phrases for token in phrase if side.content[token]]


def _paraphrased(
    aligned: AlignedPair, spare: dict[Side, list[Phrase]]
) -> tuple[set[int], set[int]]:
    """Each sentence's spare words that a spare word of the other may stand for."""
    left, right = aligned.left, aligned.right
    ours, theirs = (_words(side, spare[side])[:_FEW] for side in (left, right))
    pairs = [
        (i, j) for i in ours for j in theirs if are_paraphrases(left.lemmas[i], right.lemmas[j])
    ]
    return {i for i, _ in pairs}, {j for _, j in pairs}


def _unrelated(aligned: AlignedPair, spare: dict[Side, list[Phrase]]) -> Difference:
    ours, theirs = (_words(side, spare[side]) for side in (aligned.left, aligned.right))
    aligned.contrast("meaning", "little in common", ours, theirs)
    return replace(aligned.found[-1], effect=4 * CONFLICT, tier=Tier.IF_LOW)


def _substitutions(aligned: AlignedPair, weigher: Weigher) -> Iterator[Difference]:
    """Links between different things, which vectors or a like spelling made: "cat" and "dog"."""
    left, right = aligned.left, aligned.right
    lemmas = set(left.lemmas), set(right.lemmas)
    for i, (j, *more) in left.links.items():
        single = not more and len(right.links[j]) == 1 and left.content[i] and right.content[j]
        own = left.lemmas[i] not in lemmas[1] and right.lemmas[j] not in lemmas[0]
        if single and own and not aligned.is_reported([i], [j]):
            same = are_paraphrases(left.lemmas[i], right.lemmas[j])
            same = same or not (left.words[i] + right.words[j]).isalpha()
            yield (
                _rewording(aligned, [i], [j]) if same else _replacement(aligned, weigher, [i], [j])
            )


def _in_one_place(
    aligned: AlignedPair, spare: dict[Side, list[Phrase]]
) -> list[tuple[Phrase, Phrase]]:
    """Takes out of `spare` the phrases that have the same role, or the same word beside them."""
    left, right = aligned.left, aligned.right
    places: dict[tuple[int, int], Phrase] = {}
    for phrase in spare[right]:
        places |= {(0, token): phrase for token in phrase}
        places |= {(step, _neighbour(right, phrase, step)): phrase for step in (-1, 1)}
    pairs: dict[int, tuple[Phrase, Phrase]] = {}
    taken = set()
    for step in 0, -1, 1:
        for phrase in spare[left]:
            near = [_neighbour(left, phrase, step)] if step else phrase
            across = [-1] if near == [-1] else sorted(left.across(near))
            for other in (places[step, j] for j in across if (step, j) in places):
                if phrase[0] not in pairs and other[0] not in taken:
                    pairs[phrase[0]] = phrase, other
                    taken.add(other[0])
    spare[left] = [phrase for phrase in spare[left] if phrase[0] not in pairs]
    spare[right] = [phrase for phrase in spare[right] if phrase[0] not in taken]
    return list(pairs.values())


def _rewording(aligned: AlignedPair, ours: Phrase, theirs: Phrase) -> Difference:
    aligned.contrast("replacement", REWORDED, ours, theirs)
    return replace(aligned.found[-1], effect=ROUNDING, tier=Tier.LAST_RESORT)


def _neighbour(side: Side, phrase: Phrase, step: int) -> int:
    """The nearest content word on one side of a phrase, or -1."""
    token = (phrase[0] if step < 0 else phrase[-1]) + step
    while side.word(token) and not side.content[token]:
        token += step
    return token if side.word(token) else -1


def _replacement(
    aligned: AlignedPair, weigher: Weigher, ours: Phrase, theirs: Phrase
) -> Difference:
    sides = (aligned.left, ours), (aligned.right, theirs)
    aligned.contrast("replacement", "different words", ours, theirs)
    words = [[side.sentence.words[t] for t in _words(side, [phrase])] for side, phrase in sides]
    likeness = cosine(*(np.sum(weigher.vectors.embed(each), axis=0) for each in words))
    weight = sum(weigher.weight(*each) for each in sides) * (1 - 0.6 * max(likeness, 0))
    # Another thing in a sentence that is otherwise the same matters at any score.
    things = all(side.tags[phrase[-1]][:2] in ("NN", "JJ", "CD") for side, phrase in sides)
    tier = Tier.ALWAYS if things and aligned.overlap >= 0.7 else Tier.IF_LOW
    return replace(aligned.found[-1], effect=min(weight, HEAVIEST_PHRASE), tier=tier)
