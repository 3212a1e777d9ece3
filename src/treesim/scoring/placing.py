"""Findings on the text that a model read, moved back onto the text that was typed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from treesim.differences.difference import DECISIVE, LEFTOVERS, Difference, in_order
from treesim.differences.wording import Quote, Wording
from treesim.features.family import Findings
from treesim.text.edited import Span, token_spans
from treesim.text.reading import ReadPair
from treesim.treelstm.aligned.phrases import in_reading_order, with_shares

_LETTER = r"[^\W\u2e80-\ud7ff]"
_SHORT_VERB = r"['’´](?:ll|m|re|ve|d)\b"  # a word of its own, which is no part of "I" in "I'll"
_REST_OF_WORD = re.compile(
    rf"(?<={_LETTER})(?!{_SHORT_VERB})(?:['’´.\-\xad\u200b-\u200d]?{_LETTER}|[\u0300-\u036f]){{1,40}}"
)

Part = tuple[ReadPair, Findings]


@dataclass
class _TypedTokens:
    """One text's tokens as typed. Those that came from one stretch, as of "17:00", are joined."""

    spans: list[Span] = field(default_factory=list)
    numbers: dict[tuple[int, int], int] = field(default_factory=dict)  # by part and token

    def moved(self, part: int, tokens: Sequence[int]) -> tuple[int, ...]:
        known = (self.numbers.get((part, token)) for token in tokens)
        return tuple(sorted({each for each in known if each is not None}))


def place(pair: ReadPair, parts: Sequence[Part]) -> Findings:
    """The findings on all of a pair's parts as one. The weightiest differences come first."""
    first, second = _side(parts, 0), _side(parts, 1)
    placed = Findings(spans=(tuple(first.spans), tuple(second.spans)))
    tokens = [
        tuple(text[a:b] for a, b in it) for text, it in zip(pair.typed, placed.spans, strict=True)
    ]
    placed.tokens = tokens[0], tokens[1]
    for number, (part, found) in enumerate(parts):
        for i, j in found.links:
            placed.links |= {
                (a, b) for a in first.moved(number, [i]) for b in second.moved(number, [j])
            }
        for each in (_as_typed(it, part) for it in found.differences):
            ends = first.moved(number, each.first), second.moved(number, each.second)
            placed.differences.append(replace(each, first=ends[0], second=ends[1]))
        for match in found.phrases:
            ends = first.moved(number, match.first), second.moved(number, match.second)
            placed.phrases.append(replace(match, first=ends[0], second=ends[1]))
        placed.flags += [flag for flag in found.flags if flag not in placed.flags]
    placed.phrases = with_shares(in_reading_order(placed.phrases))
    if len(parts) > 1:
        placed.differences = _with_moves(placed)
    placed.differences = sorted(_once_each(placed.differences), key=lambda it: -round(it.effect, 6))
    if any(any(found.heads) for _, found in parts):
        trees = _tree(parts, 0, first), _tree(parts, 1, second)
        placed.heads, placed.relations = (trees[0][0], trees[1][0]), (trees[0][1], trees[1][1])
    return placed


def _with_moves(found: Findings) -> list[Difference]:
    """A phrase that both texts have, unmatched in different sentences, is not "only in" one."""
    words = [[word.lower() for word in side] for side in found.tokens]
    loose = {place for it in found.differences if it.kind not in DECISIVE for place in it.places}
    starts = defaultdict(list)
    for side, token in sorted(loose):
        starts[side, words[side][token]].append(token)
    kept: list[Difference] = []
    moves: list[Difference] = []
    for each in sorted(found.differences, key=lambda it: (-len(it.places), it.description)):
        own, side = each.first or each.second, int(not each.first)
        phrase = [words[side][token] for token in own] if each.kind in LEFTOVERS else []
        others = (
            tuple(range(start, start + len(own)))
            for start in (starts[1 - side, phrase[0]] if phrase else ())
            if words[1 - side][start : start + len(own)] == phrase
        )
        other = next((it for it in others if all((1 - side, t) in loose for t in it)), None)
        if not (other and each.wording):
            kept.append(each)
        elif hosts := [n for n, it in enumerate(moves) if each.places <= it.places]:
            moves[hosts[0]] = replace(moves[hosts[0]], effect=moves[hosts[0]].effect + each.effect)
        else:
            first, second = (other, own) if side else (own, other)
            move = Difference("replacement", "", first, second, each.effect)
            moves.append(move.worded(Wording("{} has moved", each.wording.quotes)))
    return kept + moves


def _once_each(differences: Sequence[Difference]) -> list[Difference]:
    """Two rules may find one thing, as in an emoji and its words. The later kind says more."""
    kept: dict[tuple, Difference] = {}
    for each in in_order(differences):
        is_conflict = each.kind in DECISIVE and each.first and each.second
        key = each.first, each.second, "" if is_conflict else each.description
        kept[key] = replace(each, effect=each.effect + (kept[key].effect if key in kept else 0))
    named = {place for each in kept.values() if each.kind in DECISIVE for place in each.places}
    return [
        each
        for each in kept.values()
        if each.kind in DECISIVE or not (own := each.places) or not own <= named
    ]


def _side(parts: Sequence[Part], side: int) -> _TypedTokens:
    found = [
        (part.texts[side].source(*span), number, token)
        for number, (part, findings) in enumerate(parts)
        for token, span in enumerate(_spans(part.texts[side].text, findings.tokens[side]))
        if span
    ]
    placed = _TypedTokens()
    for (start, stop), number, token in sorted(found):
        if placed.spans and start < placed.spans[-1][1]:
            placed.spans[-1] = placed.spans[-1][0], max(stop, placed.spans[-1][1])
        else:
            placed.spans.append((start, stop))
        placed.numbers[number, token] = len(placed.spans) - 1
    return placed


def _spans(text: str, tokens: Sequence[str]) -> list[Span | None]:
    """An empty token is a word of a treebank's that shares its neighbour's place."""
    spans = token_spans(text, tokens)
    latest = next(filter(None, spans), (0, len(text)) if text else None)
    for number, token in enumerate(tokens):
        latest = spans[number] or latest
        spans[number] = spans[number] if token else latest
    return spans


def _tree(
    parts: Sequence[Part], side: int, placed: _TypedTokens
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Joined tokens take the edge of the one nearest the root. The first root adopts the others."""
    edges: dict[int, tuple[int, str]] = {}
    for number, (_, found) in enumerate(parts):
        heads = found.heads[side]
        children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
        for token, head in enumerate(heads):
            children[head].append(token)
        for token in (top_down := children[-1]):
            top_down += children[token]
            edge = placed.numbers.get((number, heads[token]), -1), found.relations[side][token]
            edges.setdefault(placed.numbers[number, token], edge)
    roots = sorted(token for token, (head, _) in edges.items() if head < 0)
    for root in roots[1:]:
        edges[root] = roots[0], "parataxis"
    ordered = [edges[token] for token in range(len(edges))]
    return tuple(head for head, _ in ordered), tuple(relation for _, relation in ordered)


def _as_typed(difference: Difference, part: ReadPair) -> Difference:
    if not (wording := difference.wording):
        return difference

    def whole_words(quote: Quote) -> Quote:
        typed = part.texts[quote.side].typed
        start, stop = part.texts[quote.side].source(quote.start, quote.stop)
        if typed[start - 1 : start].isalpha() and re.match(_SHORT_VERB, typed[start:stop]):
            start -= 1  # but it cannot be read without that word
        backwards = typed[max(start - 80, 0) : start + 1][::-1]
        before, after = _REST_OF_WORD.match(backwards, 1), _REST_OF_WORD.match(typed, stop)
        start, stop = start - (len(before[0]) if before else 0), after.end() if after else stop
        for opening, closing in "()", "[]":
            is_open = typed.count(opening, start, stop) > typed.count(closing, start, stop)
            stop += is_open and typed[stop : stop + 1] == closing
        return Quote(quote.side, start, stop, typed[start:stop])

    quotes, contrast = (tuple(map(whole_words, it)) for it in (wording.quotes, wording.contrast))
    return difference.worded(replace(wording, quotes=quotes, contrast=contrast))
