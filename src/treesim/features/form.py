"""What two texts share in writing, whatever their languages."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

from treesim.features.analysis import Analysis
from treesim.features.family import Family
from treesim.rtm.surface import character_ngrams
from treesim.rtm.tokens import fold


@dataclass
class WrittenForm(Family):
    forks = True

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        return pd.DataFrame(
            [_compare(*(fold(text, "") for text in pair)) for pair in analysis.texts]
        )


def _compare(first: str, second: str) -> dict[str, float]:
    words = [set(re.findall(r"\w+", text)) for text in (first, second)]
    numbers = [_numbers(text) for text in (first, second)]
    shorter, longer = sorted((len(first), len(second)))
    return character_ngrams(first, second) | {
        "length_ratio": shorter / max(longer, 1),
        "word_jaccard": len(words[0] & words[1]) / max(len(words[0] | words[1]), 1),
        "numbers_clash": float(bool(numbers[0] - numbers[1] and numbers[1] - numbers[0])),
        "numbers_differ": float(numbers[0] != numbers[1]),
    }


def _numbers(text: str) -> set[tuple[int, ...]]:
    """The digits of each number, in any script and with any separators."""
    found = re.findall(r"\d+(?:[.,٫٬]\d+)*", text)
    return {tuple(unicodedata.digit(mark) for mark in each if mark.isdigit()) for each in found}
