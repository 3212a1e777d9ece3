"""Cleaning two texts that are to be compared."""

from treesim.text.cleaning.capitals import calm_capitals, calm_negations
from treesim.text.cleaning.characters import clean_characters
from treesim.text.cleaning.markup import MARKED, link_targets, strip_markup
from treesim.text.cleaning.placeholders import unify_placeholders
from treesim.text.edited import EditedText
from treesim.text.plain import is_plain

Texts = tuple[EditedText, EditedText]


def clean_pair(first: str, second: str) -> Texts:
    a, b = clean_characters(EditedText(first)), clean_characters(EditedText(second))
    if "%" in (both := a.text + b.text) or "{" in both:
        a, b = unify_placeholders(a, b)
    if MARKED.search(a.text) or MARKED.search(b.text):
        targets = link_targets(a.text), link_targets(b.text)
        differ = all(targets) and targets[0] != targets[1]
        a, b = _stripped(a, b.text, differ), _stripped(b, a.text, differ)
    return _calmed(a, b.text), _calmed(b, a.text)


def clean(text: str) -> str:
    """One text, with no other to go by."""
    return text if is_plain(text) else clean_pair(text, "")[0].text


def _stripped(text: EditedText, other: str, keep_targets: bool) -> EditedText:
    stripped = strip_markup(text, other, keep_targets)
    # An entity may stand for a character that needs cleaning. Markup alone is all there is to read.
    return clean_characters(stripped) if stripped.text.strip() else text


def _calmed(text: EditedText, other: str) -> EditedText:
    return calm_capitals(text, other) if text.text.isupper() else calm_negations(text)
