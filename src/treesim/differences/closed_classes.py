"""Small words that decide much: what a question asks for, yes or no, and who is meant."""

import re

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.opposites import word_groups, word_set

# What each opening asks for. Two questions agree if they may ask for the same thing.
_ASKED = [
    (re.compile(rf"(?:{opening})\b"), set(things.split()))
    for opening, things in (
        ("how (?:much|many)", "amount"),
        ("how (?:long|soon)", "duration time"),
        ("how (?:far|big|tall|high|large|deep|wide)", "size"),
        ("how old", "age"),
        ("how often", "frequency"),
        ("how come|why|what for|wh(?:at|ich) (?:is the )?(?:reason|cause)s?", "reason"),
        ("when|wh(?:at|ich) (?:time|year|day|date|month|century)", "time"),
        ("where|wh(?:at|ich) (?:place|city|country|town)", "place"),
        ("who|whom|whose|which person", "person"),
        ("how", "manner"),
        ("what|which", ""),
    )
]
_WH = word_set("how why when where who whom whose what which")
_PEOPLE = {
    word: group[0]
    for group in word_groups(
        """i me my mine myself we us our ours ourselves, you your yours yourself,
        he him his himself, she her hers herself, they them their theirs themselves"""
    )
    for word in group
}
_ANSWERS = dict.fromkeys(word_set("yes true correct ja oui sí sì sim да evet"), True)
_ANSWERS |= dict.fromkeys(word_set("no false incorrect nein non não nee нет hayır"), False)
_ANYONE = word_set("i you we they")
_GENERIC_BEFORE = word_set("do can could should would")
_PARALLEL = 0.6  # the overlap from which one small word is what parts two sentences


def find_questions(aligned: AlignedPair) -> None:
    ours = _asked(aligned.left)
    if not ours or not (theirs := _asked(aligned.right)) or ours[1] & theirs[1]:
        return
    if ours[1] and theirs[1]:
        clash = aligned.overlap_without(ours[0], theirs[0]) >= _PARALLEL
    else:
        # "What" can ask for anything, so it differs only where nothing else does.
        rests = aligned.left.words[ours[0].stop :], aligned.right.words[theirs[0].stop :]
        same = [word for word in rests[0] if word != "?"] == [w for w in rests[1] if w != "?"]
        clash = same and bool(ours[1] or theirs[1])
    if clash:
        aligned.contrast("question", "different questions", ours[0], theirs[0])


def _asked(side: Side) -> tuple[range, set[str]] | None:
    """The words that open a question, and what they ask for."""
    for token, word in enumerate(side.words if "?" in side.words[-2:] else side.words[:1]):
        if word in _WH and not (token and side.content[token - 1]):
            following = " ".join(side.words[token : token + 4])
            for opening, things in _ASKED:
                if match := opening.match(following):
                    return range(token, token + len(match[0].split())), things
    return None


def find_answers(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    if (i := _answer(left)) is not None and (j := _answer(right)) is not None:
        opposed = _ANSWERS[left.words[i]] != _ANSWERS[right.words[j]]
        if opposed and not aligned.is_reported([i], [j]):
            aligned.contrast("answer", "opposite answers", [i], [j])


def _answer(side: Side) -> int | None:
    """A yes or no that opens the text by itself, or ends it after "is" or a colon."""
    last = len(side.words) - 1 - (side.word(len(side.words) - 1) in (".", "!"))
    if side.word(0) in _ANSWERS and side.word(1) in ("", ",", ".", "!", ";", "-"):
        return 0
    return last if side.word(last) in _ANSWERS and side.word(last - 1) in ("is", ":") else None


def find_pronouns(aligned: AlignedPair) -> None:
    """Pronouns for different people, in the same place."""
    left, right = aligned.left, aligned.right
    ours = _own_pronouns(left, right)
    if not ours or not (theirs := _own_pronouns(right, left)) or aligned.overlap < _PARALLEL:
        return
    places = {place: j for j in theirs for place in _places(right, j, False)}
    told = set()
    for i in ours:
        found = (places[each] for each in _places(left, i, True) if each in places)
        if (j := next(found, None)) is None or aligned.is_reported([i], [j]):
            continue
        people = _PEOPLE[left.words[i]], _PEOPLE[right.words[j]]
        # "They" may be one person, and "how do I" asks what "how do you" does.
        singular = "they" in people and not {"he", "she"}.isdisjoint(people)
        generic = _is_generic(left, i) and _is_generic(right, j)
        if people[0] != people[1] and people not in told and not singular and not generic:
            told.add(people)
            aligned.contrast("pronoun", "different people", [i], [j])


def _own_pronouns(side: Side, other: Side) -> list[int]:
    """The pronouns that are not linked to one for the same person."""
    return [
        token
        for token, word in enumerate(side.words)
        if word in _PEOPLE
        and side.sentence.words[token] != "US"
        and (side.tags[token].startswith("PRP") or not side.tags[token])
        and _PEOPLE[word] not in (_PEOPLE.get(other.words[t]) for t in side.links.get(token, ()))
    ]


def _places(side: Side, token: int, is_left: bool) -> list[tuple]:
    """Where a pronoun stands, by the right sentence's tokens: its head, or its two neighbours."""

    def named(at: int) -> int | None:
        if not side.word(at):
            return -1
        return side.links.get(at, [None])[0] if is_left else at

    head = side.heads[token]
    places: list[tuple] = [("between", named(token - 1), named(token + 1))]
    return [*places, (side.relations[token], named(head))] if head >= 0 else places


def _is_generic(side: Side, token: int) -> bool:
    """Whether a pronoun stands for anyone, as all do in a question of how to do a thing."""
    asks = side.is_question() and any(
        word in _ANYONE and side.word(at - 1) in _GENERIC_BEFORE
        for at, word in enumerate(side.words[:12])
    )
    return asks and _PEOPLE[side.words[token]] in _ANYONE
