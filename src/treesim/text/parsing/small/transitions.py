"""Greedy arc-eager parsing, with the repairs of Honnibal and Johnson (2015), as in spaCy.

All the sentences of a batch take each step together, so one matrix product scores their moves.
"""

from collections.abc import Generator, Mapping, Sequence
from functools import reduce
from itertools import accumulate, compress, pairwise
from struct import Struct

import numpy as np

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
CONTEXT = 8  # tokens that a step looks at
NONE = -1
_ARCS = 1 << LEFT | 1 << RIGHT
_ONES = np.ones(CONTEXT, np.float32)
_packed = Struct(f"{CONTEXT + 1}i").pack  # NumPy reads bytes far sooner than tuples

Move = tuple[int, str]  # its kind, and an arc's label
Steps = Generator[bytes | None, Move, None]


class Transitions:
    def __init__(self, weights: Mapping[str, np.ndarray], moves: Sequence[Move]) -> None:
        self.moves, self.scoring = moves, weights["moves.weight"]
        pieces, self.width = weights["context.bias"].shape
        by_slot = weights["context.weight"].reshape(-1, CONTEXT, pieces * self.width)
        self.by_slot = by_slot.swapaxes(0, 1).copy()
        self.none = weights["context.none"].reshape(CONTEXT, -1)
        self.bias = weights["context.bias"].ravel()
        allowed = np.arange(2 ** (BREAK + 1))[:, None] >> np.array([kind for kind, _ in moves]) & 1
        self.biases = np.where(allowed, weights["moves.bias"], -np.inf).astype(np.float32)

    def parse(self, states: np.ndarray, lengths: Sequence[int]) -> tuple[list[int], list[str]]:
        """Each token's head, as a row of `states` or NONE, and its label. No sentence is empty."""
        table = self._table(states)
        offsets = np.arange(1, len(table), len(states) + 1)[:, None]
        moves, tree = self.moves, _Tree(len(states))
        spans = pairwise(accumulate(lengths, initial=0))
        active = [tree.steps(start, stop).send for start, stop in spans]
        contexts: list = [step(None) for step in active]  # type: ignore[arg-type]
        pieces = [np.s_[:, at : at + self.width] for at in range(0, len(self.bias), self.width)]
        while count := len(active):
            found = np.frombuffer(b"".join(contexts), np.intc).reshape(count, -1).T
            terms = table.take(found[:CONTEXT] + offsets, 0).reshape(CONTEXT, -1)
            hidden = _ONES.dot(terms).reshape(count, -1)  # a product adds sooner than `sum`
            scores = reduce(np.maximum, map(hidden.__getitem__, pieces)).dot(self.scoring)
            scores += self.biases.take(found[CONTEXT], 0)
            chosen = scores.argmax(1).tolist()
            contexts = [step(moves[move]) for step, move in zip(active, chosen, strict=True)]
            if not all(contexts):
                active, contexts = list(compress(active, contexts)), list(filter(None, contexts))
        return tree.heads[:-1], tree.labels

    def _table(self, states: np.ndarray) -> np.ndarray:
        """For each slot of a context, what NONE and then each token would add from there."""
        table = np.empty((CONTEXT, len(states) + 1, len(self.bias)), np.float32)
        table[:, 0] = self.none
        np.matmul(states, self.by_slot, out=table[:, 1:])
        table[0] += self.bias
        return table.reshape(-1, len(self.bias))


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
            right = rights[top]
            kind, label = yield _packed(
                front, second, top, stack[-2], stack[-3], lefts[front], lefts[top], right, allowed
            )
            if kind == LEFT:
                if heads[top] != NONE:
                    rights[heads[top]] = self.earlier_right[top]
                heads[top], labels[top], lefts[front] = front, label, stack.pop()
                returned.discard(front)
            elif kind == RIGHT:
                heads[front], labels[front] = top, label
                self.earlier_right[front], rights[top] = right, front
                stack.append(buffer.pop())
            elif kind == SHIFT:
                stack.append(buffer.pop())
            elif kind == BREAK:
                openers.add(second)
            elif heads[stack.pop()] == NONE and stack[-1] != NONE:
                returned.add(top)
                buffer.append(top)
        yield None
