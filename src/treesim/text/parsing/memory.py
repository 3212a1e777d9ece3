"""The latest parses of one job, whichever process made them."""

import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from treesim.runtime.parallel import in_shares
from treesim.text.parsing.sentence import Sentence

Work = Callable[[Sequence[Any]], Sequence[Any]]


class ParseMemory:
    """A parse is held as bytes, which take a third of the room, and cost a fork no copying."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._held: OrderedDict[str, bytes] = OrderedDict()
        self._added: dict[str, bytes] | None = None  # during a share of work

    def __reduce__(self) -> tuple[type, tuple[int]]:
        """Sending it to a process that is no fork would take longer than parsing there."""
        return ParseMemory, (0,)

    def read(self, texts: Iterable[str]) -> dict[str, Sentence]:
        known = [text for text in dict.fromkeys(texts) if text in self._held]
        for text in known:
            self._held.move_to_end(text)
        return {text: pickle.loads(self._held[text]) for text in known}

    def write(self, parsed: Mapping[str, Sentence]) -> None:
        if self.size:
            new = {text: pickle.dumps(it) for text, it in parsed.items() if text not in self._held}
            self._hold(new)
            if self._added is not None:
                self._added |= new

    def in_shares(self, work: Work, items: Sequence[Any], least: int) -> list[Any]:
        """For portable `work`. Forks start with this memory, and bring back what they add to it."""
        done = in_shares(partial(self._with_parses, work), items, least, portable=True)
        for parses in filter(None, (parses for _, parses in done)):
            self._hold(parses)
        return [result for result, _ in done]

    def _with_parses(self, work: Work, items: Sequence[Any]) -> list[tuple[Any, Any]]:
        self._added = {}
        try:
            return list(zip_longest(work(items), [self._added] if items else []))
        finally:
            self._added = None

    def _hold(self, parses: Mapping[str, bytes]) -> None:
        self._held.update(parses)
        while len(self._held) > self.size:
            self._held.popitem(last=False)
