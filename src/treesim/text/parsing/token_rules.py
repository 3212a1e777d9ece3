"""The attribute ruler's one-token patterns as lookups. spaCy would try each on every token."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

_ATTRIBUTES = ("LOWER", "TAG", "DEP")


class TokenRules:
    """Stands in for the ruler's matcher, which keeps the patterns that are no plain lookup."""

    def __init__(self, ruler: Any, labels: Mapping[str, Sequence[str]]) -> None:
        """`labels` holds every TAG and DEP that the pipeline can give."""
        self.matcher, strings = ruler.matcher, ruler.vocab.strings
        # For each choice of attributes, the rules for each of their values.
        self.tables: dict[tuple[int, ...], dict[tuple, list[int]]] = defaultdict(dict)
        cues: list[str] = []
        for number, rule in enumerate(ruler.patterns):
            (token, *more), *others = rule["patterns"]
            allowed = {name: _listed(it, labels.get(name, ())) for name, it in token.items()}
            if more or others or not all(allowed.values()) or allowed.keys() - set(_ATTRIBUTES):
                cues += map(_cue, rule["patterns"])
                continue
            self.matcher.remove(str(number))
            table = self.tables[tuple(map(_ATTRIBUTES.index, allowed))]
            for values in product(*allowed.values()):
                key = tuple(map(strings.add, values))
                table.setdefault(key, []).append(strings.add(str(number)))
        # With a line for each token, a text without a cue can match none of the other patterns.
        self.cues, self.strings = re.compile("|".join(cues), re.MULTILINE), strings

    def __call__(self, document: Any, **options: Any) -> list[tuple[int, int, int]]:
        columns = document.to_array(list(_ATTRIBUTES)).T.tolist()
        lines = "\n".join(self.strings[word] for word in columns[0])
        matches = self.matcher(document, **options) if self.cues.search(lines) else []
        for chosen, table in self.tables.items():
            for token, key in enumerate(zip(*(columns[each] for each in chosen), strict=True)):
                if key in table:
                    matches += [(rule, token, token + 1) for rule in table[key]]
        return matches


def _listed(wanted: Any, labels: Sequence[str] = ()) -> list[str]:
    """The values that a pattern allows, if they can be listed."""
    if not isinstance(wanted, dict):
        return [wanted] if isinstance(wanted, str) else []
    if wanted.keys() == {"NOT_IN"}:
        return [each for each in labels if each not in wanted["NOT_IN"]]
    return wanted["IN"] if wanted.keys() == {"IN"} else []


def _cue(pattern: Sequence[Mapping[str, Any]]) -> str:
    """An expression that some token must match if the pattern is to. Any token matches ""."""
    for token in (each for each in pattern if "OP" not in each):
        if words := _listed(wanted := token.get("LOWER")):
            return f"^(?:{'|'.join(map(re.escape, words))})$"
        if isinstance(wanted, dict) and "REGEX" in wanted:
            return f"(?:{wanted['REGEX']})"
        if token.get("IS_SPACE"):
            return r"^\s"
    return ""
