"""Greedy arc-eager parsing, with the repairs of Honnibal and Johnson (2015), as in spaCy.

All the sentences of a batch take each step together, so one matrix product scores their moves.
"""

from collections.abc import Generator, Mapping, Sequence
from itertools import chain

import numpy as np

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
CONTEXT = 8  # tokens that a step looks at
NONE = -1
_ARCS = 1 << LEFT | 1 << RIGHT

Move = tuple[int, str]  # its kind, and an arc's label
Steps = Generator[tuple[int, ...] | None, Move, None]


def parse_batch(
    states: np.ndarray,
    lengths: Sequence[int],
    weights: Mapping[str, np.ndarray],
    moves: Sequence[Move],
) -> tuple[list[int], list[str]]:
    """Each token's head, as a row of `states` or NONE, and its label. No sentence is empty."""
    pieces, width = weights["context.bias"].shape
    table = np.empty((len(states) + 1, CONTEXT * pieces * width), np.float32)
    np.matmul(states, weights["context.weight"], out=table[:-1])
    table[NONE] = weights["context.none"]
    table, slots = table.reshape(-1, pieces, width), np.arange(CONTEXT)[:, None]
    allowed = np.arange(2 ** (BREAK + 1))[:, None] >> np.array([kind for kind, _ in moves]) & 1
    biases = np.where(allowed, weights["moves.bias"], -np.inf).astype(np.float32)

    tree = _Tree(len(states))
    ends = np.cumsum(lengths).tolist()
    active = [tree.steps(end - length, end) for end, length in zip(ends, lengths, strict=True)]
    contexts: list = list(map(next, active))
    while active:
        found = np.fromiter(chain.from_iterable(contexts), np.intp).reshape(len(active), -1).T
        hidden = table.take(found[:CONTEXT] * CONTEXT + slots, axis=0).sum(axis=0)
        hidden += weights["context.bias"]
        scores = hidden.max(axis=1) @ weights["moves.weight"] + biases[found[CONTEXT]]
        chosen = scores.argmax(axis=1).tolist()
        contexts = [steps.send(moves[move]) for steps, move in zip(active, chosen, strict=True)]
        if None in contexts:
            active = [steps for steps, context in zip(active, contexts, strict=True) if context]
            contexts = list(filter(None, contexts))
    return tree.heads[:-1], tree.labels


class _Tree:
    """The lists that NONE may index have one more place."""

    def __init__(self, count: int) -> None:
        self.heads, self.labels = [NONE] * (count + 1), ["ROOT"] * count
        self.last_left, self.last_right = [NONE] * (count + 1), [NONE] * (count + 1)
        self.earlier_right = [NONE] * count

    def steps(self, start: int, stop: int) -> Steps:
        """Yields the context's tokens and a bit for each allowed kind of move, and at last None."""
        heads, labels, lefts, rights = self.heads, self.labels, self.last_left, self.last_right
        stack, buffer = [NONE] * 3, [NONE, NONE, *range(stop - 1, start - 1, -1)]
        openers: set[int] = set()
        returned: set[int] = set()
        # With nothing left to read, a stack whose words have their heads could only be emptied.
        while (front := buffer[-1]) != NONE or any(heads[each] == NONE for each in stack[4:]):
            top, second = stack[-1], buffer[-2]
            if top == NONE:
                allowed = 1 << SHIFT
            elif front == NONE or front in openers:
                allowed = 1 << REDUCE
            else:
                allowed = 1 << REDUCE | _ARCS | (second != NONE and front not in returned) << SHIFT
            if front != NONE and second == front + 1 and second not in openers:
                allowed |= 1 << BREAK
            kind, label = yield (
                *(front, second, top, stack[-2], stack[-3]),
                *(lefts[front], lefts[top], rights[top], allowed),
            )
            if kind == LEFT:
                if heads[top] != NONE:
                    rights[heads[top]] = self.earlier_right[top]
                heads[top], labels[top], lefts[front] = front, label, stack.pop()
                returned.discard(front)
            elif kind == RIGHT:
                heads[front], labels[front] = top, label
                self.earlier_right[front], rights[top] = rights[top], front
                stack.append(buffer.pop())
            elif kind == SHIFT:
                stack.append(buffer.pop())
            elif kind == BREAK:
                openers.add(second)
            elif heads[stack.pop()] == NONE and stack[-1] != NONE:
                returned.add(top)
                buffer.append(top)
        yield None
