"""The attribute ruler's one-token patterns as lookups. spaCy would try each on every token."""

from collections import defaultdict
from itertools import product
from typing import Any

_ATTRIBUTES = ("LOWER", "TAG", "DEP")


class TokenRules:
    """Stands in for the ruler's matcher, which keeps the patterns that are no plain lookup."""

    def __init__(self, ruler: Any) -> None:
        self.matcher, strings = ruler.matcher, ruler.vocab.strings
        # For each choice of attributes, the rules for each of their values.
        self.tables: dict[tuple[int, ...], dict[tuple, list[int]]] = defaultdict(dict)
        for number, rule in enumerate(ruler.patterns):
            (token, *more), *others = rule["patterns"]
            allowed = {name: _listed(wanted) for name, wanted in token.items()}
            if more or others or not all(allowed.values()) or allowed.keys() - set(_ATTRIBUTES):
                continue
            self.matcher.remove(str(number))
            table = self.tables[tuple(map(_ATTRIBUTES.index, allowed))]
            for values in product(*allowed.values()):
                key = tuple(map(strings.add, values))
                table.setdefault(key, []).append(strings.add(str(number)))

    def __call__(self, document: Any, **options: Any) -> list[tuple[int, int, int]]:
        matches = self.matcher(document, **options)
        columns = document.to_array(list(_ATTRIBUTES)).T.tolist()
        for chosen, table in self.tables.items():
            for token, key in enumerate(zip(*(columns[each] for each in chosen), strict=True)):
                if key in table:
                    matches += [(rule, token, token + 1) for rule in table[key]]
        return matches


def _listed(wanted: Any) -> list[str]:
    """The values that a pattern allows, if it just lists them."""
    if isinstance(wanted, dict):
        return wanted["IN"] if wanted.keys() == {"IN"} else []
    return [wanted] if isinstance(wanted, str) else []
