"""Batches whose memory is bounded, however long their texts are."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def bounded_batches(
    items: Iterable[Item], size: int, characters: int, length: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """Batches of `size`, cut further to at most `characters`. A longer item goes alone."""
    for batch in batched(items, size):
        start = total = 0
        for end, own in enumerate(map(length, batch)):
            if end > start and total + own > characters:
                yield batch[start:end]
                start, total = end, 0
            total += own
        yield batch[start:]
