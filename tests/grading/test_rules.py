"""Each rule is tested by name, without weights. Only what rules leave open needs a checker's."""

import csv
import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from treesim.checking.checker import Checker
from treesim.checking.inputs import Case
from treesim.checking.judge import Judge
from treesim.checking.verdict import Limits
from treesim.data.pairs import Answer, Scale
from treesim.features.family import build_family
from treesim.grading.options import options_of
from treesim.grading.reading import read_answer
from treesim.grading.ruling import Outlook, Rule
from treesim.learners.identity import Identity
from treesim.model.model import Model

# Model-labelled. "wrong" allows either verdict that is not "correct". The rule may be "none".
with Path(__file__).with_name("answers.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


class Biased(Model):
    """It has learned nothing, and gives every answer the same probability."""

    def __init__(self, probability):
        conflicts = {"kind": "conflicts", "similarity": "vectors", "entities": False}
        families = {"conflicts": build_family(conflicts, "small")}
        columns = {"conflicts.decisive_scaled": 0}
        super().__init__(
            "biased", Scale(0, 1), ("en", "en"), families, columns, Identity(), None, None
        )
        self.probability = probability

    def scores(self, features):
        return np.full(len(features), self.probability)


@pytest.fixture(scope="module", params=[0.01, 0.99], ids=["strict", "lenient"])
def biased(request):
    return Checker(Judge(Biased(request.param), Limits(0.35, 0.5, 0.65, 0.3), [0, -1]))


@pytest.fixture(scope="module", params=["fast", "best"])
def checker(request):
    return treesim.load(f"{request.param}-checker")


def one(checker, answer, reference, question=""):
    return checker.check([answer], [reference], [question])[0]


def marking(answer, reference, question=""):
    return read_answer(Answer(answer, reference, question=question), "small").marking


def verdicts(checker, cases):
    columns = ([case[name] for case in cases] for name in ("answer", "reference", "question"))
    return zip(cases, checker.check(*columns), strict=True)


def is_open(case):
    return case["rule"] == "none" or Rule[case["rule"]].outlook is Outlook.GUARDED


def withheld(checker, found):
    """`fast` leaves to a person an answer whose words it cannot match."""
    return checker.model.name == "fast-checker" and found.doubtful and not found.correct


def agrees(case, found):
    return found.verdict == case["verdict"] or (case["verdict"] == "wrong" and not found.correct)


@pytest.mark.parametrize("rule", sorted({case["rule"] for case in CASES if not is_open(case)}))
def test_a_rule_decides_whatever_the_learner_says(biased, rule):
    for case, found in verdicts(biased, [case for case in CASES if case["rule"] == rule]):
        assert found.rule == rule, case
        assert agrees(case, found), case
        assert found.reasons


def test_an_open_answer_is_the_learners_and_a_guard_doubts_its_pass(biased):
    guarded = [
        dict(zip(("question", "reference", "answer", "rule"), case, strict=True))
        for case in [
            ("What is pi to two places?", "3.14", "3.1", "value_rough"),
            ("Is a whale a mammal?", "Yes", "It lives in the sea.", "polarity_absent"),
            ("", "Shipping is free.", "Shipping is free for members only.", "condition_differs"),
            ("What do bees make?", "honey", "wild honey", "term_extended"),
            ("Which is larger, Mars or Venus?", "Venus", "Mars is smaller.", "choice_unclear"),
        ]
    ]
    for case, found in verdicts(biased, [*filter(is_open, CASES), *guarded]):
        assert (found.rule or "none") == case["rule"], case
        assert found.correct == (biased.model.probability > 0.5), case
        assert found.doubtful or not (found.correct and found.rule), case


def test_the_shipped_checkers_get_the_open_answers_right(checker):
    # This rule reads a column, which a checker might lack.
    cases = [case for case in CASES if is_open(case) or case["rule"] == "words_swapped"]
    found = verdicts(checker, cases)
    wrong = [(case, each) for case, each in found if not (agrees(case, each) and each.reasons)]
    assert [it for it in wrong if not withheld(checker, it[1])] == []


def test_it_is_directional_and_score_is_not(checker, fast):
    long, short = (
        "Copper conducts heat and resists corrosion in sea water.",
        "Copper conducts heat.",
    )
    assert one(checker, long, short).correct
    half = one(checker, short, long)
    assert half.probability < one(checker, long, short).probability - 0.2
    assert half.doubtful or not half.correct
    assert fast.score([(long, short)]) == fast.score([(short, long)])


def test_detail_costs_little_and_the_question_earns_little(checker):
    question = "Why does a metal spoon get hot in soup?"
    reference = "Metal conducts heat from the soup along the spoon."
    good, bad = "The metal is a good conductor of heat.", "It is shiny."
    detail = " Cooks have known this for centuries. A wooden handle is more comfortable."
    answers = good, good + detail, bad, f"A metal spoon gets hot in soup. {bad}"
    cases = [Case(answer, (reference,), question) for answer in answers]
    plain, detailed, poor, padded = (each.probability for each in checker.judge.examine(cases))
    assert detailed >= plain - 0.02
    assert max(poor, padded) < checker.limits.threshold <= min(plain, detailed)
    found = checker.verdicts(cases)
    assert all(each.correct or withheld(checker, each) for each in found[:2])
    assert not any(each.correct for each in found[2:])


def test_a_long_answer_is_read_to_its_end(checker):
    filler = "Rivers have shaped trade and farming in many lands over the centuries. " * 60
    reference = "Moving water wears away the rock of the river bed."
    assert one(checker, filler + "Flowing water erodes the rock in the bed.", reference).correct
    assert not one(checker, filler, reference).correct


@pytest.mark.parametrize(
    ("answer", "other", "rule", "correct"),
    [
        ("It is Bombay.", "Bombay", "phrase_stated", True),
        ("Mumbai or Bombay", "Bombay", "two_references", True),
        ("Mumbai or Delhi", "Bombay", "hedge", False),
        ("It is not Mumbai.", "Mumbai in India", "denied", False),
    ],
)
def test_several_references(biased, answer, other, rule, correct):
    found = one(biased, answer, ["Mumbai", other])
    assert (found.rule, found.correct) == (rule, correct)
    assert found.reference == (other if rule == "phrase_stated" else "Mumbai")


def test_reasons_and_marks_quote_what_was_typed(checker):
    reference = "Leaves take in **carbon dioxide** and give off oxygen."
    found = one(checker, "🙂 Leaves give off oxygen.", reference, "What do leaves do?")
    assert 'issing: "Leaves take in carbon dioxide"' in " ".join(found.reasons)
    marked = [(reference[it.start : it.stop], it.kind) for it in found.marks[1]]
    assert ("Leaves take in **carbon dioxide", "missing") in marked
    assert ("give off oxygen", "stated") in marked
    assert one(checker, "Nine.", "Twenty-seven").reasons == [
        'The answer has "Nine" for "Twenty-seven".'
    ]


def test_empty_texts_and_other_languages(checker):
    empty, unkeyed, blank, german = checker.check(
        [" ", "Paris", None, "Die Hauptstadt ist sehr groß und liegt an einem breiten Fluss."],
        ["Paris", [], "", "The capital lies on a river."],
    )
    assert (empty.verdict, empty.doubtful) == ("incorrect", False)
    assert (unkeyed.verdict, unkeyed.probability, blank.verdict) == (None, None, None)
    assert "no reference" in unkeyed.flags[0]
    assert german.doubtful
    assert german.flags


def test_a_list_is_right_in_every_order_and_wrong_with_any_item_gone():
    items = ["iron", "nickel", "cobalt", "chrome steel"]
    for order in itertools.permutations(items):
        whole = Rule.equal if list(order) == items else Rule.list_stated
        for count, rule in (4, whole), (3, Rule.item_missing):
            ruling = marking(", ".join(order[:count]), ", ".join(items)).ruling
            assert ruling.rule is rule
        assert ruling.reason == f'Missing: "{order[3]}".'


@given(st.integers(-(10**6), 10**6), st.integers(-(10**6), 10**6))
def test_a_number_is_right_only_as_itself(wanted, given_number):
    for number in wanted, given_number:
        ruling = marking(f"The result is {number:,}.", str(wanted)).ruling
        assert ruling.rule is (Rule.value_stated if number == wanted else Rule.value_differs)


PIECES = ["not", "or", "and", "A", "B)", "yes", "no", "7", "=", ",", ".", "?", "\n", "is", "Rome"]
PIECES += ["the", "answer is", "I don't know", "red", "(", "'s", "İ", "😀", "up", "5 km", "**", ":"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join)


@pytest.mark.parametrize("seed", range(6))
@given(answer=TEXTS, reference=TEXTS, question=TEXTS, data=st.data())
def test_any_text_is_marked_within_its_bounds(answer, reference, question, data, seed):
    answer = data.draw(st.sampled_from([answer, f"{answer} {reference}", f"{reference} {answer}"]))
    found = marking(f"{PIECES[seed]} {answer}", reference, question)
    for marks, text in zip(
        found.conflict_marks, (f"{PIECES[seed]} {answer}", reference), strict=True
    ):
        assert all(0 <= each.start < each.stop <= len(text) for each in marks)


def test_options_are_found_only_in_sequence():
    assert options_of("Pick one:\n(a) salt\n(b) sugar, or (c) sand?") == {
        "A": "salt",
        "B": "sugar",
        "C": "sand",
    }
    assert options_of("Was it plan A. Or was it plan D. Say why.") == {}
