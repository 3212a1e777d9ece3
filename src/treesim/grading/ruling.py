"""The rules by name, and what each says of an answer. That bounds a learner's probability."""

from dataclasses import dataclass
from enum import Enum

CONTRADICTS = True


class Outlook(Enum):
    RIGHT = "right"
    LIKELY = "likely"  # correct, and the learner says how surely
    GUARDED = "guarded"  # the learner decides, and a person should read it if it passes
    UNSURE = "unsure"  # not correct, and a person should read it
    UNLIKELY = "unlikely"  # not correct, and the learner says how surely
    WRONG = "wrong"


class Rule(Enum):
    """RIGHT and WRONG settle a row. A rule earns them in `benchmarks/rules.py`."""

    outlook: Outlook
    contradicts: bool

    def __new__(cls, outlook: Outlook, contradicts: bool = False) -> "Rule":
        rule = object.__new__(cls)
        rule._value_ = len(cls.__members__)  # or rules with one outlook would be one member
        rule.outlook, rule.contradicts = outlook, contradicts
        return rule

    def __call__(self, reason: str = "") -> "Ruling":
        """With no reason, the learner's verdict is explained as if no rule had spoken."""
        return Ruling(self, reason)

    # Any reference
    empty = Outlook.WRONG
    equal = Outlook.RIGHT
    denied = Outlook.UNLIKELY, CONTRADICTS
    declines = Outlook.LIKELY
    answers_anyway = Outlook.UNLIKELY
    refusal = Outlook.WRONG
    refusal_in_part = Outlook.GUARDED
    echo = Outlook.UNLIKELY
    hedge = Outlook.UNSURE
    alternative = Outlook.UNSURE
    guesses = Outlook.UNSURE
    two_references = Outlook.LIKELY
    # What is typed, where cleaning would hide it
    case_differs = Outlook.UNSURE, CONTRADICTS
    case_lost = Outlook.GUARDED
    attached = Outlook.UNSURE, CONTRADICTS
    copied = Outlook.UNSURE
    other_form = Outlook.UNSURE
    # Values
    value_stated = Outlook.RIGHT
    value_differs = Outlook.WRONG, CONTRADICTS
    value_missing = Outlook.UNLIKELY
    value_in_prose = Outlook.LIKELY
    value_reworded = Outlook.LIKELY
    value_qualified = Outlook.GUARDED
    value_rough = Outlook.GUARDED
    value_among_others = Outlook.GUARDED
    value_other = Outlook.UNSURE, CONTRADICTS
    value_not_final = Outlook.UNSURE, CONTRADICTS
    # Formulas
    formula_stated = Outlook.RIGHT
    formula_reordered = Outlook.LIKELY
    formula_differs = Outlook.UNSURE, CONTRADICTS
    # Options, and yes or no
    option_picked = Outlook.RIGHT
    option_other = Outlook.WRONG, CONTRADICTS
    option_lacking = Outlook.UNLIKELY
    option_unclear = Outlook.UNSURE
    polarity_agrees = Outlook.RIGHT
    polarity_opposed = Outlook.WRONG, CONTRADICTS
    polarity_grounds = Outlook.LIKELY
    polarity_implied = Outlook.LIKELY
    polarity_implied_opposed = Outlook.UNSURE, CONTRADICTS
    polarity_absent = Outlook.GUARDED
    # Lists
    list_stated = Outlook.RIGHT
    item_missing = Outlook.WRONG
    order_differs = Outlook.WRONG, CONTRADICTS
    item_unfound = Outlook.UNSURE
    item_added = Outlook.UNSURE
    order_unasked = Outlook.UNSURE
    order_free = Outlook.GUARDED
    # Names and short phrases
    phrase_stated = Outlook.RIGHT
    phrase_reworded = Outlook.LIKELY
    phrase_scattered = Outlook.GUARDED
    term_extended = Outlook.GUARDED
    part_missing = Outlook.GUARDED
    rival_mentioned = Outlook.GUARDED
    name_differs = Outlook.UNLIKELY, CONTRADICTS
    longer_term = Outlook.UNSURE
    related_term = Outlook.UNSURE
    shorter_term = Outlook.UNSURE
    near_term = Outlook.UNSURE, CONTRADICTS
    part_replaced = Outlook.UNSURE, CONTRADICTS
    # A choice that the question offers
    choice_picked = Outlook.RIGHT
    choice_other = Outlook.UNLIKELY, CONTRADICTS
    choice_first = Outlook.LIKELY
    choice_unclear = Outlook.GUARDED
    choice_second = Outlook.UNSURE
    # JSON objects, labelled pairs and blanks
    fields_agree = Outlook.LIKELY
    field_differs = Outlook.WRONG, CONTRADICTS
    field_missing = Outlook.UNLIKELY
    field_unclear = Outlook.UNSURE
    blanks_turned = Outlook.UNSURE, CONTRADICTS
    object_lacking = Outlook.UNSURE
    # What a key says not to accept
    rejected = Outlook.UNLIKELY
    rejected_too = Outlook.UNSURE
    # Sentences
    denial_differs = Outlook.UNLIKELY, CONTRADICTS
    word_turned = Outlook.UNSURE, CONTRADICTS
    words_swapped = Outlook.UNSURE, CONTRADICTS
    cause_stated = Outlook.LIKELY
    cause_turned = Outlook.UNSURE, CONTRADICTS
    condition_differs = Outlook.GUARDED
    heap = Outlook.UNSURE


@dataclass(frozen=True)
class Ruling:
    rule: Rule
    reason: str

    @property
    def outlook(self) -> Outlook:
        return self.rule.outlook

    @property
    def fails(self) -> bool:
        return self.outlook in (Outlook.UNSURE, Outlook.UNLIKELY, Outlook.WRONG)

    @property
    def firm(self) -> bool:
        """Whether no learner could change the verdict."""
        return self.outlook in (Outlook.RIGHT, Outlook.WRONG)


def is_undecided(ruling: Ruling | None) -> bool:
    """Whether the verdict is the learner's."""
    return ruling is None or ruling.outlook is Outlook.GUARDED
