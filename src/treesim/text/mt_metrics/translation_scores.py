"""sacrebleu's BLEU, chrF and TER as symmetric measures of two lists of words."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import BLEU, CHRF, TER

# TER tries up to 1,000 shifts, each for the price of an edit distance in pure Python.
MAX_WORDS_FOR_SHIFTS = 100

_BLEU = BLEU(tokenize="none", effective_order=True)
_CHRF = CHRF(beta=1)  # precision and recall count alike, so the order of the texts does not matter
_TER = TER(case_sensitive=True)


def bleu_scores(first: Sequence[str], second: Sequence[str]) -> list[float]:
    """The lower and the higher BLEU of the two choices of reference, from 0 to 1."""
    one, other = " ".join(first), " ".join(second)
    directions = (one, [other]), (other, [one])
    return sorted(_BLEU.sentence_score(*direction).score / 100 for direction in directions)


def chrf(first: Sequence[str], second: Sequence[str]) -> float:
    one, other = sorted((" ".join(first), " ".join(second)))
    return _CHRF.sentence_score(one, [other]).score / 100


def too_long_for_shifts(first: Sequence[str], second: Sequence[str]) -> bool:
    return max(len(first), len(second)) > MAX_WORDS_FOR_SHIFTS


def ter(first: Sequence[str], second: Sequence[str]) -> float:
    """Edits per word that turn the shorter text into the longer. Long texts get no shifts."""
    shorter, longer = sorted((first, second), key=lambda words: (len(words), tuple(words)))
    if too_long_for_shifts(first, second):
        return Levenshtein.distance(shorter, longer) / len(longer)
    return _TER.sentence_score(" ".join(shorter), [" ".join(longer)]).score / 100
