"""Tokens for the RTM features, which use no parser."""

import re

NUMBER = "<num>"
_TOKEN = re.compile(r"(?P<number>\d+(?:[.,]\d+)*%?)(?!\w)|\w+|[^\w\s]")


def tokenise(text: str) -> list[str]:
    """Lower-case words and marks, with one label for every numeric expression."""
    return [NUMBER if match["number"] else match[0] for match in _TOKEN.finditer(text.lower())]
