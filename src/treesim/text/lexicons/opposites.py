"""Which words are opposites: WordNet's list, affixes, and a few closed classes."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

ANTONYM_FILE = Path(__file__).with_name("antonyms.tsv")
NEAR_ANTONYM_FILE = Path(__file__).with_name("near_antonyms.tsv")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def word_groups(text: str) -> list[list[str]]:
    """Groups of words, with a comma between groups."""
    return [group.split() for group in text.split(",")]


# Each word on the left opposes each on the right.
_POLES = (
    (
        """rise increase grow climb gain raise boost jump soar surge rally elevate enhance expand
        growth high upregulate strengthen amplify double hike""",
        """fall decrease shrink drop decline lower cut reduce plunge slump slide sink tumble slip
        diminish reduction low downregulate weaken dip plummet slash attenuate""",
    ),
    ("promote stimulate activate induce enhance", "inhibit suppress block repress impair"),
    ("allow permit authorize authorise legalize legalise", "forbid ban prohibit outlaw bar"),
    ("accept approve grant adopt endorse", "reject refuse deny veto decline"),
    ("support back favor favour", "oppose"),
    ("admit confirm", "deny"),
    ("improve", "worsen deteriorate"),
    ("start begin", "stop end finish cease"),
    ("arrive enter", "leave depart exit"),
    ("add install", "remove delete"),
    ("more", "less fewer"),
    # A process and its reverse, which WordNet seldom lists.
    ("produce generate", "consume"),
    ("emit release radiate secrete", "absorb"),
    ("create build construct", "destroy demolish"),
    ("earn", "spend"),
    ("send transmit", "receive"),
    ("melt thaw", "freeze solidify"),
    ("evaporate", "condense"),
    ("compress", "decompress expand"),
    ("hire recruit", "dismiss sack"),
)
_RELATION_POLES = (
    ("before", "after"),
    ("above over atop", "below under beneath underneath"),
    ("on onto", "under beneath underneath off"),
    ("in into inside within", "out outside"),
    ("up", "down"),
    ("for", "against"),
    ("to toward towards into", "from"),
    ("if", "unless"),
    ("because", "although though despite"),
)
_RIVALS = word_groups(
    """red orange yellow green blue purple pink brown black white, north south east west,
    northern southern eastern western, spring summer autumn winter, yesterday today tomorrow,
    morning afternoon night, hourly daily weekly monthly yearly, solid liquid gas"""
)
_PREFIX_POLES = word_groups(
    """hyper hypo, over under, pre post, up down, in ex, im ex, in out, intra extra, intra inter,
    endo exo, micro macro, homo hetero, pro anti, en de, in de, max min, sub super"""
)
_POLE_PREFIXES = tuple(prefix for pole in _PREFIX_POLES for prefix in pole)
_NEGATIVE_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis", "a", "ab")
_SHORTEST_STEM = 4


def _both_ways(poles: tuple[tuple[str, str], ...]) -> dict[str, set[str]]:
    table = defaultdict(set)
    for pole in poles:
        for words, others in pole, pole[::-1]:
            for word in words.split():
                table[word].update(others.split())
    return dict(table)


OPPOSITE_RELATIONS = _both_ways(_RELATION_POLES)


def _read(path: Path) -> tuple[tuple[str, str], ...]:
    return tuple(line.partition("\t")[::2] for line in path.read_text("utf-8").splitlines())


@cache
def _listed() -> dict[str, set[str]]:
    rivals = ((word, " ".join(set(group) - {word})) for group in _RIVALS for word in group)
    return _both_ways((*_read(ANTONYM_FILE), *_POLES, *rivals))


@cache
def _near() -> dict[str, set[str]]:
    return _both_ways(_read(NEAR_ANTONYM_FILE))


def listed_opposites(word: str) -> set[str]:
    return _listed().get(word, set())


@lru_cache(maxsize=100_000)
def opposites(word: str) -> frozenset[str]:
    """The listed opposites, and the spellings that affixes would give, words or not."""
    found = set(listed_opposites(word))
    for pole in _PREFIX_POLES if word.startswith(_POLE_PREFIXES) else ():
        for prefix, other in pole, pole[::-1]:
            if word.startswith(prefix) and len(word) >= len(prefix) + _SHORTEST_STEM:
                found.add(other + word.removeprefix(prefix))
    for prefix in "un", "non", "non-", "dis", "anti":
        if len(word) >= _SHORTEST_STEM:
            found.add(prefix + word)
        if word.startswith(prefix) and len(word) >= len(prefix) + _SHORTEST_STEM:
            found.add(word.removeprefix(prefix))
    return frozenset(found)


def near_opposites(word: str) -> frozenset[str]:
    """`opposites`, and looser ones that are evidence for a model but too unsure for a rule."""
    return opposites(word).union(_near().get(word, ()))


def negates(word: str, base: str) -> bool:
    """Whether `word` is `base` with a negative affix, given that the two are opposites."""
    if word.endswith("less") and base in (word[:-4], word[:-4] + "ful"):
        return True
    return word.endswith(base) and word.removesuffix(base).rstrip("-") in _NEGATIVE_PREFIXES


@lru_cache(maxsize=100_000)
def has_negative_affix(word: str) -> bool:
    if word.endswith("less") or re.fullmatch(r"un(?!der)\w{3,}able", word):
        return True
    return any(negates(word, base) for base in listed_opposites(word))
