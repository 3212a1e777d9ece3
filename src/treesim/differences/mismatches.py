"""The words that a model matches worst, as differences: each with what stands in its place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from treesim.alignment.aligner import Alignment
from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.difference import Difference
from treesim.differences.wording import REWORDED
from treesim.text.lexicons.words import is_punctuation
from treesim.text.parsing.chunks import find_phrases
from treesim.text.parsing.sentence import Sentence

_MOST = 12  # of one pair of sentences
# A word with no partner always matches badly, and so does a small word. These make up for that.
_ALONE, _SMALL = 0.03, 0.15
_INSERTED = 0.05  # nothing in the other sentence can stand for such words
_TELLING_TAGS = ("MD", "VB", "PR", "WR", "WP", "CD")  # small words that still say something

Run = list[int]


class Matched(NamedTuple):
    """A sentence, and by word: its likeliest partner, and how badly it matches, from 0 to 1."""

    sentence: Sentence
    partners: Sequence[int]
    mismatch: Sequence[float]


def find_mismatches(first: Matched, second: Matched) -> list[Difference]:
    """Each `effect` is the mismatch of the worst word, and the worst come first."""
    aligned = AlignedPair(Alignment(first.sentence, second.sentence, set()))
    given = first, second
    runs = {side: _own_runs(side, other, given[side.index]) for side, other in aligned.directions}
    ranked = sorted(
        (
            (_worst(side, run, given[side.index]), run, side, other)
            for side, other in aligned.directions
            for run in runs[side]
        ),
        key=lambda it: -it[0],
    )
    found: list[Difference] = []
    for mismatch, run, side, other in ranked:
        if run not in runs[side] or len(found) == _MOST:
            continue
        runs[side].remove(run)
        alike = [it for it in runs[other] if _tells(other, it) == _tells(side, run)]
        if rival := _in_its_place(run, alike, given[side.index], given[other.index]):
            runs[other].remove(rival)
            sides = (run, rival) if side is aligned.left else (rival, run)
            aligned.contrast("replacement", REWORDED, *sides)
        elif any(side.words[token] not in other.words for token in run):
            aligned.extra(side, run)
            mismatch += _INSERTED if _is_inserted(side, run, given[side.index]) else -_ALONE
        else:
            continue
        found.append(replace(aligned.found[-1], effect=max(mismatch, 0.01)))
    return sorted(found, key=lambda it: -it.effect)


def _is_inserted(side: Side, run: Run, matched: Matched) -> bool:
    """Content words whose two neighbours' partners are next to each other."""
    before, after = run[0] - 1, run[-1] + 1
    if before < 0 or after >= len(side.words) or not any(side.content[token] for token in run):
        return False
    return matched.partners[after] - matched.partners[before] == 1


def _tells(side: Side, run: Run) -> bool:
    return any(side.content[token] or side.tags[token][:2] in _TELLING_TAGS for token in run)


def _worst(side: Side, run: Run, matched: Matched) -> float:
    return max(matched.mismatch[token] - _SMALL * (not _tells(side, [token])) for token in run)


def _own_runs(side: Side, other: Side, matched: Matched) -> list[Run]:
    """Of each phrase, the words from the first to the last that the other sentence lacks there."""
    elsewhere = set(other.words)

    def is_own(token: int) -> bool:
        word = side.words[token]
        shared = word == other.word(matched.partners[token])
        return not (shared or is_punctuation(word) or (side.content[token] and word in elsewhere))

    own = (list(filter(is_own, phrase)) for phrase in find_phrases(side.sentence))
    return [list(range(tokens[0], tokens[-1] + 1)) for tokens in own if tokens]


def _in_its_place(run: Run, rivals: Sequence[Run], ours: Matched, theirs: Matched) -> Run | None:
    """A rival needs two of four signs: a partner in each direction, and each neighbour."""

    def votes(rival: Run) -> float:
        forward = sum(ours.partners[token] in rival for token in run)
        backward = sum(theirs.partners[token] in run for token in rival)
        ends = (run[0] - 1, rival[0] - 1), (run[-1] + 1, rival[-1] + 1)
        beside = sum(
            ours.partners[i] == j
            if 0 <= i < len(ours.partners)
            else j in (-1, len(theirs.partners))
            for i, j in ends
        )
        return bool(forward) + bool(backward) + beside + (forward + backward) / 100

    best = max(rivals, key=votes, default=None)
    return best if best and votes(best) >= 2 else None
