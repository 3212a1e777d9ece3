"""spaCy's English tokens, from its exported rules."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from treesim.text.parsing.sentence import LONGEST_RUN, cut_long_run

Token = tuple[str, str]  # as written, and its normal form

# Most runs are a word and at most one mark. They spare the rules, which are slow to compile.
_PLAIN = re.compile(r"([A-Za-z]+[a-z])([.,?!;:])|[A-Za-z]+")


class Tokeniser:
    def __init__(
        self,
        patterns: Mapping[str, str],
        special: Mapping[str, Sequence[Sequence[str]]],
        norms: Mapping[str, str],
    ) -> None:
        self.patterns, self.special, self.norms = patterns, special, norms

    @cached_property
    def _rules(self) -> dict[str, re.Pattern[str]]:
        return {name: re.compile(pattern) for name, pattern in self.patterns.items()}

    def plain(self, *words: str) -> tuple[Token, ...]:
        return tuple([(word, self.norms.get(word) or word.lower()) for word in words if word])

    def split(self, run: str) -> tuple[Token, ...]:
        """The tokens of characters with no space between them."""
        if len(run) > LONGEST_RUN:
            return self.plain(*cut_long_run(run))
        if run in self.special:
            return tuple((word, norm) for word, norm in self.special[run])
        if match := _PLAIN.fullmatch(run):
            return self.split(match[1]) + self.plain(match[2]) if match[2] else self.plain(run)
        before, core, after = self._affixes(run)
        return self.plain(*before) + self._core(core) + self.plain(*reversed(after))

    def _affixes(self, core: str) -> tuple[list[str], str, list[str]]:
        before: list[str] = []
        after: list[str] = []
        while core and core not in self.special:
            prefix = match[0] if (match := self._rules["prefix"].search(core)) else ""
            rest = core[len(prefix) :]
            ends_here = prefix and rest in self.special
            suffix = match[0] if (match := self._rules["suffix"].search(rest)) else ""
            if ends_here:
                suffix = ""
            elif suffix and core[: -len(suffix)] in self.special:
                prefix = ""
            if not (prefix or suffix):
                break
            before.append(prefix)
            after.append(suffix)
            core = core[len(prefix) : len(core) - len(suffix)]
        return before, core, after

    def _core(self, core: str) -> tuple[Token, ...]:
        if core in self.special:
            return self.split(core)
        if core.isalpha() or ("." in core and self._rules["url"].match(core)):
            return self.plain(core)
        spans = (match.span() for match in self._rules["infix"].finditer(core) if match.start())
        cuts = [0, *(end for span in spans for end in span), len(core)]
        return self.plain(*map(core.__getitem__, map(slice, cuts, cuts[1:])))
