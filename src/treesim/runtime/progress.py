"""Progress bars on standard error, for work that turns out to be slow."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

DELAY = 2.0  # seconds

_hidden = ContextVar("hidden", default=False)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar once two seconds have passed."""
    # Setting up a bar takes as long as scoring a pair, so it waits until it would be shown.
    remaining, start = iter(items), time.monotonic()
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() - start > DELAY and not _hidden.get():
            total = len(items) if isinstance(items, Sized) else total
            if done != total:
                style = _style() | ({"delay": 0} if sys.stderr.isatty() else {})
                yield from tqdm(remaining, description, total, initial=done, **style)


@contextmanager
def job_bar(description: str, total: int, unit: str) -> Iterator[tqdm]:
    """One bar for a whole job, with the time left. The bars of its steps stay hidden."""
    layout = "{desc}: {n:,} of {total:,} {unit} |{bar}| {remaining} left"
    style = _style() | {"disable": _hidden.get()}
    with (
        hidden_bars(),
        tqdm(None, description, total, unit=unit, bar_format=layout, **style) as bar,
    ):
        yield bar


def bytes_bar(description: str, total: int) -> tqdm:
    """A download's bar, which shows even within a job."""
    return tqdm(None, description, total, unit="B", unit_scale=True, **_style())


@contextmanager
def hidden_bars() -> Iterator[None]:
    earlier = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(earlier)


def _style() -> dict[str, Any]:
    style = {"leave": False, "delay": DELAY, "miniters": 1}
    if sys.stderr.isatty():
        return style | {"mininterval": 0.2}
    # At position 0, a bar within another writes no code to move the cursor.
    return style | {"mininterval": 20.0, "file": _Lines(), "position": 0}


class _Lines:
    """A log file gets a line now and then instead of an animation."""

    def write(self, text: str) -> None:
        if line := text.strip():
            print(line, file=sys.stderr, flush=True)
