"""Features of the written form: length, character n-grams, readability and punctuation."""

import math
from collections import Counter
from collections.abc import Sequence
from operator import add

MARKS = {
    "full_stop": ".",
    "comma": ",،",
    "colon": ":",
    "semicolon": ";؛",
    "question": "?¿؟",
    "exclamation": "!¡",
    "quote": '"“”„«»',
    "apostrophe": "'‘’`",
    "bracket": "()[]{}",
    "dash": "-–—",
    "slash": "/\\",
    "percent": "%٪",
    "currency": "$€£¥₺",
    "symbol": "&#@*+=<>_|~^",
}
_MARK_CLASS = {mark: name for name, marks in MARKS.items() for mark in marks}


def length(source: Sequence[str], target: Sequence[str]) -> dict[str, float]:
    def measure(tokens: Sequence[str]) -> dict[str, float]:
        characters = sum(map(len, tokens))
        mean = _ratio(characters, len(tokens))
        return {"words": len(tokens), "characters": characters, "token_length": mean}

    first, second = measure(source), measure(target)
    return {
        **{f"source_{name}": value for name, value in first.items()},
        **{f"target_{name}": value for name, value in second.items()},
        **{f"{name}_ratio": _ratio(first[name], second[name]) for name in first},
    }


def character_ngrams(source: str, target: str) -> dict[str, float]:
    cosines = {}
    first: Sequence[str] = source
    second: Sequence[str] = target
    for n in range(2, 7):
        # Each n-gram is a shorter one and the next character.
        first, second = (
            list(map(add, first, source[n - 1 :])),
            list(map(add, second, target[n - 1 :])),
        )
        cosines[f"cosine_{n}"] = _cosine(Counter(first), Counter(second))
    return cosines


def lix(text: str) -> float:
    """Björnsson's readability index: words per period, plus the percentage of long words."""
    words = text.split()
    periods = sum(word[0] in ".:!?" or word[-1] in ".:!?" for word in words)
    long_words = sum(len(word) > 6 for word in words)
    return len(words) / max(periods, 1) + 100 * _ratio(long_words, len(words))


def punctuation(source: str, target: str) -> dict[str, float]:
    counts = [
        Counter(_MARK_CLASS[mark] for mark in text if mark in _MARK_CLASS)
        for text in (source, target)
    ]
    features: dict[str, float] = {}
    for side, count in zip(("source", "target"), counts, strict=True):
        features |= {f"{side}_{name}": count[name] for name in MARKS}
        features[f"{side}_total"] = count.total()
    return features | {"cosine": _cosine(*counts)}


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else 0.0


def _cosine(first: Counter[str], second: Counter[str]) -> float:
    dot = sum([count * second[key] for key, count in first.items() if key in second])
    return _ratio(dot, math.hypot(*first.values()) * math.hypot(*second.values()))
