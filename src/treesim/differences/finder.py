"""The named differences between two aligned sentences."""

from treesim.alignment.aligner import Alignment
from treesim.differences import antonyms, names, negation, numbers, operators, roles, slots
from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.difference import Difference, in_order
from treesim.text.lexicons.words import is_punctuation

# The order matters: a rule passes over the words that an earlier one has accounted for.
_RULES = (
    numbers.find_numbers,
    operators.find_quantifiers,
    antonyms.pair_opposites,
    slots.pair_slots,
    negation.find_negations,
    roles.find_swaps,
    antonyms.report_opposites,
    operators.find_modals,
    names.find_names,
)


def find_differences(alignment: Alignment) -> list[Difference]:
    """The differences in the order of `KINDS`, then of position."""
    if alignment.first.words == alignment.second.words:
        return []
    aligned = AlignedPair(alignment)
    for rule in _RULES:
        rule(aligned)
    for side, _ in aligned.directions:
        for phrase in _spare_phrases(side):
            aligned.only_in(f"only_{side.name}", f"{side.quote(phrase)} is", side, phrase, ())
    return in_order(aligned.found)


def _spare_phrases(side: Side) -> list[range]:
    """Runs of unlinked words that start and end with content, within one clause or list item."""
    phrases: list[range] = []
    running = False
    for token, word in enumerate(side.words):
        if token in side.links or token in side.explained:
            running = False
        elif side.content[token]:
            phrases.append(range(phrases.pop().start if running else token, token + 1))
            running = True
        elif word != "-" and is_punctuation(word):
            running = False
    return phrases
