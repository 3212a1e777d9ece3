import pytest

from treesim.grading.logic import rule_on_logic, rule_on_same_cause
from treesim.grading.ruling import Rule

# Each says that the first brings about the second.
CAUSES = [
    "{1} because {0}.",
    "Because {0}, {1}.",
    "{0}, so {1}.",
    "{0}, and therefore {1}.",
    "{0}, which is why {1}.",
    "{1} due to {0}.",
    "{0} leads to {1}.",
    "{1} is caused by {0}.",
    "{1} results from {0}.",
    "{0} results in {1}.",
    "{0} is the reason for {1}.",
    "{1} is a result of {0}.",
]
FACTS = "the pipe bursts", "the cellar floods"


@pytest.mark.parametrize("reference", CAUSES)
@pytest.mark.parametrize("answer", CAUSES)
def test_only_the_direction_of_a_cause_matters(answer, reference):
    reference = reference.format(*FACTS)
    assert rule_on_logic(answer.format(*FACTS), reference, "") is None
    assert rule_on_logic(answer.format(*FACTS[::-1]), reference, "").rule is Rule.cause_turned
    assert rule_on_same_cause(answer.format(*FACTS), reference).rule is Rule.cause_stated
    assert rule_on_same_cause(answer.format(*FACTS[::-1]), reference) is None


def test_a_cause_may_be_the_sentence_before():
    reference, answer = CAUSES[0].format(*FACTS), "{0}. As a result, {1}."
    facts = [it.capitalize() for it in FACTS]
    assert rule_on_logic(answer.format(*facts), reference, "") is None
    assert rule_on_logic(answer.format(*facts[::-1]), reference, "").rule is Rule.cause_turned


@pytest.mark.parametrize(
    "answer",
    [
        "Damp never leads to rust.",
        "Damp rarely leads to rust.",
        "Damp leads to rust?",
        "Damp leads to rust. Or it may be salt.",
        "Damp leads to rot.",
    ],
)
def test_only_the_link_may_be_reworded(answer):
    assert rule_on_same_cause(answer, "Damp causes rust.") is None


def test_a_condition_that_is_left_out_is_named():
    reference = "The deposit is refunded if the flat is clean."
    found = rule_on_logic("The deposit is refunded.", reference, "")
    assert found.reason == 'The answer lacks a condition: "if the flat is clean".'
    assert rule_on_logic("The deposit is refunded for a clean flat.", reference, "") is None
    assert rule_on_logic("Yes", "Yes, if both parents carry the gene.", "") is None


@pytest.mark.parametrize(
    "answer",
    [
        "The pipe bursts and the cellar floods.",
        "The cellar floods, so the carpet rots.",
        "The pipe bursts because it freezes, so the cellar floods.",
        "The cellar floods because the pipe bursts. The pipe bursts because the cellar floods.",
    ],
)
def test_another_cause_or_none_or_both_is_left_to_the_judge(answer):
    assert rule_on_logic(answer, CAUSES[0].format(*FACTS), "") is None


@pytest.mark.parametrize(
    ("answer", "question", "condition"),
    [
        ("Returns are free only if you kept the box.", "", "only if you kept the box"),
        ("Unless it was on sale, returns are free.", "", "Unless it was on sale"),
        ("Returns are free for Gold members only.", "", "for Gold members only"),
        ("Returns are free for Gold members only.", "Can Gold members return goods?", None),
        ("Returns are free, if I recall.", "", None),
        ("Returns are free, but let me know if that changes.", "", None),
        ("Returns are free, and take only a minute.", "", None),
        ("Returns are free, and not only for members.", "", None),
        ("Returns are free. We open daily except Sunday.", "", None),
    ],
)
def test_a_condition_counts_if_it_is_new_and_limits_the_reference(answer, question, condition):
    ruling = rule_on_logic(answer, "Returns are free.", question)
    assert (ruling and ruling.reason) == (
        condition and f'The answer adds a condition: "{condition}".'
    )
    assert rule_on_logic(answer, "Returns are free once you ask.", question) is None
