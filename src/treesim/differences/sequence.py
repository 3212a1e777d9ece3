"""The same words in another order: from B to A, or one step before another. No parse is needed."""

from collections import Counter, defaultdict
from itertools import pairwise

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.roles import CONVERSES, SYMMETRIC
from treesim.text.lexicons.opposites import word_groups, word_set

# Words after which something is the goal, the thing replaced, or the lesser party.
_MARKERS = {
    word: group[0]
    for group in word_groups(
        """to into onto towards → -> => nach zu hacia hasta vers naar в на 到 至,
        for por par pour per durch für, than als que 比, with con mit avec, instead, over, by,
        - minus, /, ^, <, >, <=, >="""
    )
    for word in group
}
_FOREIGN_GOALS = word_set("a à en para in")
_SOURCES = word_set("from von aus de desde depuis da van из от 从")
_STOPS = word_set(", ; : . ? ! and or but then y o und oder et ou e и или")
_REPLACING = word_set("replace substitute overwrite reemplaza sustituye remplacez ersetze")
_PHRASE = 4  # tokens on either side of a marker
_ALL_BUT, _MOST = 0.85, 0.5  # overlaps
_THEN = word_set("then afterwards finally subsequently followed dann danach luego puis ensuite poi")
_RELATIVE = {"before": 1, "prior": 1, "bevor": 1, "antes": 1, "avant": 1}
_RELATIVE |= {"after": -1, "nachdem": -1, "después": -1, "après": -1}
_STEP_WORDS = _THEN.union(_RELATIVE, ["next"])


def find_reversal(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    if aligned.parsed and not _may_reverse(left, right):
        return
    ours, theirs = (_marked(side, aligned.parsed) for side in (left, right))
    turned = {(left.lemmas[i], it, not after) for i, own in ours.items() for it, after in own}
    if turned.isdisjoint((right.lemmas[j], *it) for j, own in theirs.items() for it in own):
        return
    if len(aligned.anchors) < 2:
        return
    moved: dict[tuple[str, bool], list[tuple[int, int]]] = defaultdict(list)
    for i, j in aligned.anchors.items():
        # Before a verb, "to" marks no goal.
        is_verb = left.tags[i][:1] == right.tags[j][:1] == "V"
        # With no parse, small words pass for content, so only names count among other changes.
        is_doubtful = (
            not aligned.parsed
            and left.sentence.words[i].isalpha()
            and left.sentence.words[i].islower()
        )
        skipped = is_verb or (is_doubtful and aligned.overlap < _ALL_BUT)
        for marker, is_after in () if skipped else ours.get(i, ()):
            if (marker, not is_after) in theirs.get(j, ()) and (marker, is_after) not in theirs[j]:
                moved[marker, is_after].append((i, j))
    for marker in sorted({marker for marker, _ in moved}):
        if moved[marker, True] and moved[marker, False] and not _either_way(aligned, marker):
            here, there = map(
                sorted, zip(moved[marker, False][-1], moved[marker, True][0], strict=True)
            )
            spans = range(here[0], here[1] + 1), range(there[0], there[1] + 1)
            if max(map(len, spans)) <= 2 * _PHRASE and not aligned.is_reported(*spans):
                aligned.contrast("direction", "opposite directions", *spans)


def _may_reverse(left: Side, right: Side) -> bool:
    """Whether both have a marker. A source counts only beside one."""
    return not any(_MARKERS.keys().isdisjoint(side.words) for side in (left, right))


def _marked(side: Side, parsed: bool) -> dict[int, set[tuple[str, bool]]]:
    """For each token near a marker, the marker's class, and whether the token is its goal."""
    markers = {
        token: _MARKERS[word]
        for token, word in enumerate(side.words)
        if word in _MARKERS
        and (word not in "-/" or side.sentence.spaces[token])  # no hyphen
        and side.tags[token + 1 : token + 3] != ("VB", "DT")  # nor an infinitive
    }
    if not parsed:
        markers |= {t: "to" for t, word in enumerate(side.sentence.words) if word in _FOREIGN_GOALS}
    sources = (
        [token for token, word in enumerate(side.words) if word in _SOURCES] if markers else []
    )
    reaches = [(t, step, marker, step > 0) for t, marker in markers.items() for step in (-1, 1)]
    places = defaultdict(set)
    for start, step, marker, is_after in [*reaches, *((t, 1, "to", False) for t in sources)]:
        for token in range(start + step, start + step * (_PHRASE + 1), step):
            word = side.word(token)
            # A "Y" is a name or a placeholder, and not the Spanish for "and".
            is_letter = word in ("y", "o", "e") and (parsed or side.sentence.words[token].isupper())
            is_stop = word in _STOPS and not is_letter
            if not word or token in markers or is_stop or word in _SOURCES:
                break
            places[token].add((marker, is_after))
    return places


def _either_way(aligned: AlignedPair, marker: str) -> bool:
    """Whether the order is free, as after "similar", or is made up for by an opposite word."""
    sides = aligned.left, aligned.right
    lemmas = [set(side.lemmas) for side in sides]
    if marker == "with":
        return _REPLACING.isdisjoint(lemmas[0] & lemmas[1])
    if not marker.isalpha():
        return False
    if not SYMMETRIC.isdisjoint(lemmas[0] | lemmas[1]) and marker != "than":
        return True
    changed = [
        {lemma for lemma, content in zip(side.lemmas, side.content, strict=True) if content} - other
        for side, other in zip(sides, lemmas[::-1], strict=True)
    ]
    if marker in ("than", "by", "over"):
        return all(changed)
    return not CONVERSES.isdisjoint(changed[0] | changed[1])


def find_reordering(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    if any(_STEP_WORDS.isdisjoint(side.words) for side in (left, right)):
        return
    if not (ours := _steps(left)) or not (theirs := _steps(right)):
        return
    if aligned.overlap < _MOST:
        return
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for i, j in aligned.anchors.items():
        if i in ours and j in theirs:
            votes[ours[i]][theirs[j]] += 1
    places = sorted((step, counts.most_common(1)[0][0]) for step, counts in votes.items())
    for (early, late_there), (_, early_there) in pairwise(places):
        if late_there > early_there:
            spans = (
                [t for t, step in ours.items() if step == early and left.content[t]],
                [t for t, step in theirs.items() if step == early_there and right.content[t]],
            )
            if not any(each.kind in ("roles", "antonym") for each in aligned.found):
                aligned.contrast("order", "a different step comes first", *spans)
            return


def _steps(side: Side) -> dict[int, int]:
    """Each token's place in time, if the sentence tells of several steps."""
    steps, step, aside = {}, 0, 0
    for token, word in enumerate(side.words):
        opens = side.word(token - 1) in ("", ",", ".", ";", "and")
        if (
            word in _THEN
            or (word == "next" and opens)
            or side.words[token : token + 2] == ["after", "that"]
        ):
            step, aside = step + 2, 0
        elif word in _RELATIVE:
            aside = _RELATIVE[word]
        elif word in (",", ".", ";"):
            aside = 0
        elif word != "first":
            steps[token] = step + aside
    return steps if len(set(steps.values())) > 1 else {}
