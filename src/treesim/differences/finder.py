"""The named differences between two aligned sentences."""

from treesim.alignment.aligner import Alignment
from treesim.differences import (
    antonyms,
    closed_classes,
    lists,
    names,
    negation,
    numbers,
    operators,
    roles,
    sequence,
    slots,
    symbols,
    terms,
)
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
# These need no parse. They run after the leftovers are counted, which saved models rely on.
SURFACE_RULES = (
    symbols.find_literals,
    terms.find_terms,
    terms.find_labels,
    symbols.find_emoji_clashes,
    sequence.find_reversal,
    sequence.find_reordering,
    closed_classes.find_questions,
    closed_classes.find_answers,
    closed_classes.find_pronouns,
)


def find_differences(alignment: Alignment, word_leftovers: bool = True) -> list[Difference]:
    """The differences in the order of `KINDS`, then of position.

    A model only counts the leftovers, and wording them takes a tenth of the time.
    """
    if alignment.first.words == alignment.second.words:
        return []
    aligned = AlignedPair(alignment)
    for rule in _RULES:
        rule(aligned)
    spare = {side: spare_phrases(side) for side, _ in aligned.directions}
    for side, phrases in spare.items():
        for phrase in phrases:
            aligned.extra(side, phrase, word_leftovers)
    for rule in SURFACE_RULES:
        rule(aligned)
    lists.find_list_items(aligned, spare)
    return in_order(aligned.found)


def spare_phrases(side: Side) -> list[range]:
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
