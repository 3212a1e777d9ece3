"""The differences that can be named without a parse, and so in any language."""

import re
from collections import Counter, defaultdict, deque

from treesim.alignment.aligner import Alignment
from treesim.differences.aligned_pair import AlignedPair
from treesim.differences.difference import Difference, in_order
from treesim.differences.finder import SURFACE_RULES, spare_phrases
from treesim.differences.numbers import find_numbers
from treesim.differences.wording import Wording
from treesim.text.lexicons.opposites import word_set
from treesim.text.parsing.sentence import Sentence

# A Chinese or Japanese character, a word with any inner dots and combining marks, or a symbol.
_TOKEN = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]|n't|(?:(?!n't)[^\W\u3040-\u30ff\u3400-\u9fff]"
    r"|[\u0300-\u036f\u064b-\u065f\u0900-\u0963]|(?<=\w)\.(?=\w))+|[<>]=|[-=]>|\S"
)
NEGATIONS = word_set(
    """not n't no never cannot nicht nie niemals kein keine keinen keinem keiner nunca jamás ne n
    pas jamais non mai não niet geen nooit не нет никогда değil yok لا لم لن ليس 不 没 未"""
)
_JOINERS = word_set(", and or is are und oder ist y o es et ou est e è en of и или ve 和 是 = + *")
_SLACK = 2  # words that a negation may bring with it, as "do" and "de" are


def flat_sentence(text: str) -> Sentence:
    """The words of a normalised text, each a root by itself."""
    matches = list(_TOKEN.finditer(text))
    words, blank = tuple(match[0] for match in matches), ("",) * len(matches)
    spaces = tuple(text[match.end() : match.end() + 1] == " " for match in matches)
    return Sentence(words, words, blank, (-1,) * len(words), blank, spaces)


def flat_alignment(first: str, second: str) -> Alignment:
    """Equal words are linked, in the order in which they occur."""
    sentences = flat_sentence(first), flat_sentence(second)
    places: dict[str, deque[int]] = defaultdict(deque)
    for j, word in enumerate(sentences[1].words):
        places[word.lower()].append(j)
    waiting = ((i, places[word.lower()]) for i, word in enumerate(sentences[0].words))
    return Alignment(*sentences, {(i, queue.popleft()) for i, queue in waiting if queue})


def find_unparsed(alignment: Alignment, leftovers: bool = False) -> list[Difference]:
    if alignment.first.words == alignment.second.words:
        return []
    aligned = AlignedPair(alignment, parsed=False)
    for rule in find_numbers, _find_negation, *SURFACE_RULES, _find_exchange:
        rule(aligned)
    for side, _ in aligned.directions if leftovers else ():
        for phrase in spare_phrases(side):
            aligned.extra(side, phrase, False)
    return in_order(aligned.found)


def _find_negation(aligned: AlignedPair) -> None:
    """One text is the other with a negation. In other words, it might say the same."""
    for side, other in aligned.directions:
        cues = [token for token, word in enumerate(side.words) if word in NEGATIONS]
        if not cues or not NEGATIONS.isdisjoint(other.words):
            continue
        stems = [Counter(w[:3] for w in each.words if w.isalnum()) for each in (side, other)]
        lost = [stem for stem in stems[1] - stems[0] if len(stem) > 2 or not stem.isascii()]
        if not lost and (stems[0] - stems[1]).total() <= len(cues) + _SLACK:
            claim = Wording("the negation {} is", (side.quote(cues[-1:]),))
            aligned.only_in("negation", claim, side, cues, ())


def _find_exchange(aligned: AlignedPair) -> None:
    """The texts are the same but for two words, each of which stands where the other stood."""
    left, right = aligned.left, aligned.right
    if aligned.found or len(left.words) != len(right.words):
        return
    moved = [token for token, word in enumerate(left.words) if word != right.words[token]]
    if len(moved) != 2 or [left.words[t] for t in moved] != [right.words[t] for t in moved[::-1]]:
        return
    between = left.words[moved[0] + 1 : moved[1]]
    # Many languages may open with any phrase, so only names count there.
    names = all(side.sentence.words[moved[1]][0].isupper() for side in (left, right))
    if between and _JOINERS.isdisjoint(between) and (moved[0] or names):
        quotes = tuple(left.quote([token]) for token in moved)
        aligned.report(
            "roles", Wording("{} and {} have swapped places", quotes), left, moved, moved
        )
