"""Different names, places, months or weekdays in the same slot."""

import unicodedata
from collections import defaultdict
from itertools import permutations

from rapidfuzz.distance import Indel, Prefix

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.opposites import word_groups, word_set

WEEKDAYS, MONTHS = word_groups(
    """monday tuesday wednesday thursday friday saturday sunday, january february march april may
    june july august september october november december"""
)
_TITLES = word_set("mr mrs ms dr sir prof president minister inc corp co ltd")
_ALIASES = {
    name: group[0]
    for group in word_groups(
        """us usa america american states, uk britain british kingdom, france french,
        netherlands dutch holland, spain spanish, denmark danish, poland polish, wales welsh,
        ireland irish, switzerland swiss, myanmar burma, eu europe european, greece greek"""
    )
    for name in group
}
_NAME_PARTS = ("compound", "nmod", "amod", "nummod", "poss", "punct")
_SAME_SPELLING = 0.8


def name_spans(side: Side) -> list[range]:
    """Runs of proper nouns, capitalised adjectives and codes such as "BRCA1"."""
    spans: list[range] = []
    for token, word in enumerate(side.sentence.words):
        if word.islower() and side.tags[token][:3] != "NNP":
            continue
        joined = bool(spans) and spans[-1].stop == token - 1 and side.words[token - 1] == "-"
        joined = joined and not side.sentence.spaces[token - 1]
        if not (_is_name(side, token) or (joined and word.isalnum())):
            continue
        adjacent = bool(spans) and spans[-1].stop == token and _calendar(side.words[token]) is None
        if joined or (adjacent and side.relations[token - 1] in _NAME_PARTS):
            spans[-1] = range(spans[-1].start, token + 1)
        else:
            spans.append(range(token, token + 1))
    return spans


def find_names(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    # Only a name with a word that the other sentence lacks can differ.
    if not (_may_have_own_name(left, right) and _may_have_own_name(right, left)):
        return
    ours = name_spans(left)
    theirs = name_spans(right) if ours else []
    if not theirs:
        return
    spelt = {side: {_key(word) for word in side.words} for side in (left, right)}
    places = defaultdict(list)
    for span in theirs:
        if own := _own_words(right, span, spelt[left]):
            for place in _places(right, span):
                places[place].append((span, own))
    for span in ours:
        if not (own := _own_words(left, span, spelt[right])):
            continue
        wanted = [
            (kind, other)
            for kind, token in _places(left, span)
            for other in ([token] if token < 0 else left.counterparts.get(token, ()))
        ]
        for other, others_own in (each for place in wanted for each in places[place]):
            if left.explained.issuperset(own) or right.explained.issuperset(others_own):
                continue
            words = [_key(left.words[i]) for i in own], [_key(right.words[j]) for j in others_own]
            if _calendar(words[0][0]) != _calendar(words[1][0]):
                continue
            if _same_ending(left, span, right, other):
                continue
            if _same_name(*words) or _abbreviates(left, span, right, other):
                aligned.explain(own, others_own)
            else:
                aligned.contrast("entity", "different names", span, other)
            break


def _may_have_own_name(side: Side, other: Side) -> bool:
    own = set(side.words).difference(other.words)
    return any(
        word in own and (not side.sentence.words[t].islower() or side.tags[t][:3] == "NNP")
        for t, word in enumerate(side.words)
    )


def _is_name(side: Side, token: int) -> bool:
    word, tag = side.sentence.words[token], side.tags[token]
    if not word[:1].isalpha() or not (side.content[token] or tag == "NNP"):
        return False
    if tag.startswith("NNP"):
        return not word.islower() or word in WEEKDAYS or word in MONTHS
    return tag[0] in "JN" and ((token > 0 and word[0].isupper()) or not word[1:].islower())


def _key(word: str) -> str:
    word = word.replace(".", "")
    if not word.isascii():  # accents come and go in English text
        letters = unicodedata.normalize("NFD", word)
        word = "".join(each for each in letters if not unicodedata.combining(each))
    return _ALIASES.get(word, word)


def _calendar(word: str) -> str | None:
    return "weekday" if word in WEEKDAYS else "month" if word in MONTHS else None


def _own_words(side: Side, span: range, elsewhere: set[str]) -> list[int]:
    """The parts of a name that the other sentence lacks."""
    keys = ((token, _key(side.words[token])) for token in span)
    return [t for t, key in keys if key not in elsewhere and key not in _TITLES and key != "-"]


def _places(side: Side, span: range) -> list[tuple[str, int]]:
    """Ways to say where a name stands, each as a label and a token."""
    head = next((token for token in reversed(span) if side.heads[token] not in span), span[-1])
    places = [("self", token) for token in span]
    if side.governor(head) >= 0:
        relation = side.relations[head]
        label = side.words[side.heads[head]] if relation == "pobj" else relation
        places.append((label, side.governor(head)))
    if calendar := _calendar(side.words[head]):
        places.append((calendar, -1))
    if span.stop < len(side.words) and side.content[span.stop]:
        places.append(("precedes", span.stop))
    return places


def _same_ending(left: Side, span: range, right: Side, other: range) -> bool:
    """Whether two names end in the same two words, so that only a title or label differs."""
    ends = [left.words[i] for i in span[-2:]], [right.words[j] for j in other[-2:]]
    return len(ends[0]) == 2 and ends[0] == ends[1]


def _same_name(words: list[str], others: list[str]) -> bool:
    if "".join(words).replace("-", "") == "".join(others).replace("-", ""):
        return True
    shorter, longer = sorted((words, others), key=len)
    return all(any(_same_word(word, other) for other in longer[:8]) for word in shorter)


def _same_word(word: str, other: str) -> bool:
    """Whether two words are forms of one name: "Jan" and "January", "Italy" and "Italian"."""
    if not (word + other).replace("-", "").isalpha():
        return False
    short, long = sorted((word, other), key=len)
    shared = Prefix.similarity(short, long)
    if shared == len(short) or (shared >= 4 and long.endswith(("an", "ans", "ese", "ish", "i"))):
        return True
    return len(short) > 4 and Indel.normalized_similarity(word, other) > _SAME_SPELLING + 0.1 * (
        word.endswith("ia") and other.endswith("ia")
    )


def _abbreviates(left: Side, span: range, right: Side, other: range) -> bool:
    """Also where the name leaves out its last word, as "New York" does for "NYC"."""
    for (side, short), (own, full) in permutations([(left, span), (right, other)]):
        initials = "".join(own.words[token].replace(".", "")[:1] for token in full)
        for token in short:
            word = side.words[token].replace(".", "")
            longer = side.sentence.words[token].isupper() and len(word) > 2
            if (len(word) > 1 and word in initials) or (longer and word[:-1] == initials):
                return True
    return False
