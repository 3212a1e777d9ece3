"""Which differences a score needs as its reasons, and what each took off it."""

from collections.abc import Sequence
from dataclasses import replace

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import ALIKE, LEFTOVERS, Difference, Tier
from treesim.differences.fallback import changed_words, unplaced
from treesim.differences.reasons import ROUNDING, weighed
from treesim.differences.unparsed import find_unparsed, flat_alignment
from treesim.differences.wording import REWORDED, Wording
from treesim.features.family import Findings
from treesim.scoring.ranking import ranked_by_model
from treesim.text.edited import token_spans
from treesim.text.reading import ReadPair


def reasons_for(pair: ReadPair, found: Findings, share: float) -> list[Difference]:
    """`share` is the score as a share of the scale. The effects add up to 1."""
    low = share < ALIKE
    if pair.same and not low:
        return []
    candidates = [it if it.effect else replace(it, effect=1.0) for it in found.differences]
    candidates = [kept for it in candidates if (kept := _earned(it, found))]
    if not found.compared:
        flat = flat_alignment(pair.first, pair.second)
        named = [weighed(each) for each in find_unparsed(flat) if each not in found.vetoed]
        candidates += _onto(found, pair, flat, [*named, *changed_words(flat, named)])
    if any(found.mismatch):
        reasons = _joined(ranked_by_model(candidates, found, share), pair)
    else:
        reasons = [each for each in candidates if each.tier <= Tier.IF_LOW * low]
        if low and not candidates and found.compared:
            flat = flat_alignment(pair.first, pair.second)
            reasons = _onto(found, pair, flat, changed_words(flat, []))
        reasons = candidates if low and not reasons else reasons
    if low and not reasons:
        reasons = [unplaced(pair.first, pair.second)]
    total = sum(each.effect for each in reasons)
    return [replace(each, effect=each.effect / total) for each in reasons]


def _joined(reasons: Sequence[Difference], pair: ReadPair) -> list[Difference]:
    """Added phrases that follow one another are one reason, as weighty as the weightiest."""
    joined = [each for each in reasons if each.kind not in LEFTOVERS]
    added = (each for each in reasons if each.kind in LEFTOVERS)
    for each in sorted(added, key=lambda it: (it.kind, it.first, it.second)):
        last = joined[-1] if joined else None
        if last and last.kind == each.kind and last.wording and each.wording:
            (head,), (tail,) = last.wording.quotes, each.wording.quotes
            text = (pair.first, pair.second)[head.side]
            if not text[head.stop : tail.start].strip():
                quote = head._replace(stop=tail.stop, text=text[head.start : tail.stop])
                first, second = last.first + each.first, last.second + each.second
                effect = max(last.effect, each.effect)
                both = replace(last, first=first, second=second, effect=effect)
                joined[-1] = both.worded(replace(last.wording, quotes=(quote,)))
                continue
        joined.append(each)
    return joined


def _earned(difference: Difference, found: Findings) -> Difference | None:
    """A conflict that was vetoed is at most other wording."""
    if difference not in found.vetoed:
        return difference
    if not (difference.wording and difference.wording.contrast):
        return None
    reworded = replace(difference, kind="replacement", effect=ROUNDING, tier=Tier.IF_LOW)
    return reworded.worded(Wording(REWORDED, contrast=difference.wording.contrast))


def _onto(
    found: Findings, pair: ReadPair, flat: Alignment, differences: Sequence[Difference]
) -> list[Difference]:
    """Differences between unparsed texts, with their positions among the model's own tokens."""
    if not differences:
        return []
    texts = pair.first, pair.second
    touched = []
    for text, sentence, tokens in zip(texts, (flat.first, flat.second), found.tokens, strict=True):
        spans = enumerate(token_spans(text, tokens))
        owners = {at: token for token, span in spans if span for at in range(*span)}
        own = (range(*span or (0,)) for span in token_spans(text, sentence.words))
        touched.append([{owners[at] for at in each if at in owners} for each in own])

    def moved(tokens: Sequence[int], side: int) -> tuple[int, ...]:
        return tuple(sorted({each for token in tokens for each in touched[side][token]}))

    return [replace(it, first=moved(it.first, 0), second=moved(it.second, 1)) for it in differences]
