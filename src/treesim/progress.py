"""Progress bars on standard error, for work that turns out to be slow."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar once two seconds have passed."""
    # A log file gets a line now and then instead of an animation.
    interval = 0.2 if sys.stderr.isatty() else 20.0
    yield from tqdm(
        items, description, total, leave=False, delay=2.0, mininterval=interval, maxinterval=30.0
    )
