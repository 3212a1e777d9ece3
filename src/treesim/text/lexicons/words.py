"""Which English words carry content."""

import unicodedata
from functools import lru_cache

# Function words only. Numbers and negations change meaning, so they count as content.
STOP_WORDS = frozenset(
    """
    a an the this that these those some any each such both other own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    be am is are was were been being have has had having do does did doing
    will would shall should can could may might
    and or but if as because while than so then also just very too
    of to in on at by for with from into onto about through during between against
    up down out off over under above below before after until again once
    's 'd 'll 're 've 'm ’s ’d ’ll ’re ’ve ’m
    """.split()  # noqa: SIM905
)
NEGATIVE_ADVERBS = frozenset({"not", "n't", "nt", "never", "cannot"})
NEGATIVE_NOMINALS = frozenset({"no", "none", "nobody", "nothing", "nowhere", "noone", "neither"})
NEGATIONS = NEGATIVE_ADVERBS | NEGATIVE_NOMINALS
# Unicode files these under punctuation, but they are read aloud as words.
_SPOKEN_MARKS = frozenset("%&#@")
_TREEBANK_BRACKETS = frozenset({"-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"})


@lru_cache(maxsize=100_000)
def is_punctuation(word: str) -> bool:
    if word.isalnum():
        return False
    return word.lower() in _TREEBANK_BRACKETS or all(
        mark == "`" or (unicodedata.category(mark)[0] == "P" and mark not in _SPOKEN_MARKS)
        for mark in word
    )


@lru_cache(maxsize=100_000)
def is_content(lemma: str) -> bool:
    return lemma.lower() not in STOP_WORDS and not is_punctuation(lemma)
