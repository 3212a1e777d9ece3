import pytest

from treesim.grading.logic import rule_on_logic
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
]
FACTS = "the pipe bursts", "the cellar floods"


@pytest.mark.parametrize("reference", CAUSES)
@pytest.mark.parametrize("answer", CAUSES)
def test_only_the_direction_of_a_cause_matters(answer, reference):
    reference = reference.format(*FACTS)
    assert rule_on_logic(answer.format(*FACTS), reference, "") is None
    assert rule_on_logic(answer.format(*FACTS[::-1]), reference, "").rule is Rule.cause_turned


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
    assert rule_on_logic(answer, "Returns are free if you ask.", question) is None
