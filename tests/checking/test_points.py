"""Verdicts and marks for references with several facts, through the shipped checkers."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest
from scipy.special import expit

import treesim
from treesim.checking.findings import MOST_POINTS
from treesim.checking.inputs import Case
from treesim.checking.leniency import Credit, Leniency
from treesim.checking.verdict import Point
from treesim.tasks.check.decision import in_whole_points

FACTS = [
    "The Basic plan costs $10 a month.",
    "The Team plan costs $25 a month.",
    "Invoices are sent by email.",
    "Support is closed on Sundays.",
]
REFERENCE = " ".join(FACTS)
STORED = Path(__file__).parents[1] / "model/format1/efb6644-checker-adapted/model"


@pytest.fixture(scope="module", params=["best", "fast", STORED], ids=["best", "fast", "stored"])
def model(request):
    return treesim.load(request.param if request.param is STORED else f"{request.param}-checker")


def check(model, answer, reference=REFERENCE, question=None):
    (verdict,) = treesim.check([answer], [reference], questions=[question], model=model)
    return verdict


def states(verdict):
    return "".join(point.state[0] for point in verdict.points)


def test_every_fact_in_any_order_is_correct_and_an_addition_is_only_shown(model):
    extra = "Every new customer also receives a free wireless keyboard."
    found = check(model, " ".join([*reversed(FACTS), extra]))
    assert (found.correct, found.mark, found.additions) == (True, 1, [extra])
    assert [(it.text, it.evidence) for it in found.points] == [(it, it) for it in FACTS]


def test_a_missing_fact_fails_and_is_named(model):
    found = check(model, " ".join(FACTS[:3]))
    assert (found.verdict, states(found)) == ("incorrect", "sssm")
    assert found.mark == pytest.approx(0.75, abs=0.05)
    assert found.reasons == ['Missing: "Support is closed on Sundays".']
    assert found.points[3].evidence == ""


def test_swapped_prices_are_contradicted_and_quoted(model):
    swapped = "The Basic plan costs $25 a month, and the Team plan costs $10 a month."
    found = check(model, " ".join([swapped, *FACTS[2:]]))
    assert (found.verdict, states(found), found.mark) == ("contradictory", "ccss", 0.5)
    assert found.points[0].evidence == "The Basic plan costs $25 a month"
    assert "states" not in " ".join(found.reasons)


def test_thinking_is_no_evidence(model):
    found = check(model, f"<think>{FACTS[3]}</think>" + " ".join(FACTS[:3]))
    assert states(found) == "sssm"
    assert "thinking" in found.flags[0]


def test_an_authors_marks_weigh_the_points(model):
    scheme = "- Plants take in carbon dioxide (3 marks)\n- Roots hold the soil together (1 mark)"
    found = check(model, "Plants take in carbon dioxide.", scheme)
    assert ([it.weight for it in found.points], states(found)) == ([3, 1], "sm")
    assert 0.75 <= found.mark < 0.875  # a doubtful point may earn up to half


def test_any_two_of_a_list_earn_full_marks(model):
    scheme = "Any two of:\n- Wind turbines are noisy\n- Birds can be killed\n- Output varies by day"
    found = check(model, "Birds can be killed. Wind turbines are noisy.", scheme)
    assert (found.correct, found.mark, states(found)) == (True, 1, "ssm")
    assert not check(model, "Birds can be killed.", scheme).correct


@pytest.mark.parametrize(
    ("key", "one", "two"),
    [
        ("Any two of: red, green and blue (2 marks)", "red and pink", "blue, red"),
        ("Any two from coal / oil / natural gas", "Coal", "oil and natural gas"),
        (
            "Any two of: they are noisy; birds can be killed; the output varies, day by day",
            "They are noisy.",
            "They are noisy, and birds can be killed.",
        ),
    ],
)
def test_each_of_any_two_in_one_line_earns_a_mark(model, key, one, two):
    half, full = check(model, one, key), check(model, two, key)
    assert (half.verdict, states(half), half.worth) == ("incorrect", "smm", 2)
    assert (in_whole_points(half), full.correct, full.mark) == (0.5, True, 1)


def test_items_of_a_list_earn_their_share(model):
    found = check(model, "solid and liquid", "solid, liquid and gas")
    assert (states(found), found.reasons) == ("ssm", ['Missing: "gas".'])
    assert found.mark == pytest.approx(2 / 3, abs=0.1)


@pytest.mark.parametrize("name", ["best", "fast"])
@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("Muscles need more oxygen.", "oxygen", "carbon dioxide"),
        ("Plants take in carbon dioxide for photosynthesis.", "carbon dioxide", "oxygen"),
        ("The heart pumps blood around the body.", "heart", "liver"),  # it parses as a name
    ],
)
def test_one_wrong_word_in_the_references_own_sentence_does_not_pass(name, reference, right, wrong):
    assert not check(name, reference.replace(right, wrong), reference).correct


def test_fast_names_the_phrase_to_blame():
    reference = "Plants take in carbon dioxide and use it to make glucose."
    found = check("fast", "Plants absorb oxygen from the air to make glucose.", reference)
    assert (found.correct, found.points[0].phrase) == (False, "in carbon dioxide")
    assert found.reasons[0].endswith('above all "in carbon dioxide".')


def test_an_item_under_the_opposite_heading_is_contradicted():
    reference = "Fire damage is covered. Theft is covered. Flood damage is not covered."
    answer = "## Covered\n- Fire damage\n- {}\n\n## Not covered\n- {}"
    assert check("best", answer.format("Theft", "Flood damage"), reference).correct
    assert states(check("best", answer.format("Flood damage", "Theft"), reference)) == "scc"


def test_several_references_are_alternatives():
    found = check("fast", " ".join(FACTS), ["Nothing is for sale. We moved. Try later.", REFERENCE])
    assert (found.correct, found.reference) == (True, REFERENCE)


def test_too_many_points_are_refused():
    with pytest.raises(treesim.TreesimError, match=f"limit is {MOST_POINTS}"):
        check("fast", "Yes.", "\n".join(f"- Rule {n} applies" for n in range(MOST_POINTS + 1)))


def test_the_mark_is_the_weighted_share_of_credit():
    points = [Point("", "stated", "", 0.99, 2), Point("", "stated", "", 0.5, 1)]
    points.append(Point("", "contradicted", "", 0.4, 1))
    assert Credit(-1, 1).mark(points) == (2 * 1 + 1 * 0.5 + 0) / 4


@pytest.mark.parametrize(
    ("points", "whole", "expected"),
    [
        ((6, -1), 0.5, 0.5),  # the first point counts for 2 at most
        ((3, 5), 1, 2),  # but that limit never makes an answer less likely than its weakest point
        ((-1, -3), 1, -0.5),
    ],
)
def test_a_brief_references_points_are_averaged_with_the_whole(points, whole, expected):
    found = Leniency(spare=2).joined(expit(points), expit(whole))
    assert found == pytest.approx(expit(expected), abs=0.001)


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def test_a_workbook_has_the_mark_the_points_and_coloured_evidence(command, tmp_path):
    answer = "Hello there! " + " ".join(FACTS[:3])
    source = write(tmp_path / "a.csv", ["answer", "reference"], [[answer, REFERENCE]])
    command("check", source, "--model", "fast", "-o", tmp_path / "a.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx", rich_text=True).active.values
    cells = dict(zip(header, row, strict=True))
    assert cells["mark"] == pytest.approx(0.75, abs=0.05)
    assert str(cells["points"]).split("\n")[2:] == [f"stated: {FACTS[2]}", f"missing: {FACTS[3]}"]
    assert str(cells["evidence"]) == answer
    assert [
        it.text for it in cells["evidence"] if getattr(it, "font", None) and it.font.b
    ] == FACTS[:3]
    # What we wrote serves as a baseline.
    command("check", source, "--model", "fast", "--baseline", tmp_path / "a.xlsx")


def test_fit_adapts_the_mark_to_a_teacher_who_wants_the_very_words(command, tmp_path, capsys):
    rows = []
    for thing in "copper timber granite rubber cotton silver leather marble".split():  # noqa: SIM905
        facts = [f"The {thing} bends easily.", "It resists damp.", "The price is low."]
        loose = [f"That {thing} stuff bends.", "It resists wet weather.", "The price is quite low."]
        for exact in range(4):
            rows += [
                [f"Why use {thing}?", " ".join(said) or "No.", " ".join(facts), f"{exact}/3"]
                for said in (facts[:exact], facts[:exact] + loose[exact:])
            ]
    source = write(tmp_path / "a.csv", ["question", "answer", "reference", "score"], rows)
    command("fit", source, "--checker", "--model", "fast", "-o", tmp_path / "mine", "--json")
    report = json.loads(capsys.readouterr().out)
    assert report["helped"]
    assert report["after"]["mark_error"] < report["before"]["mark_error"]
    before, after = (check(it, *rows[1][1:3]).mark for it in ("fast", tmp_path / "mine"))
    assert after < before


DOGS = "Yes, dogs may stay in the garden rooms. They are not allowed in the spa."
PLANS = "The Solo plan costs $4 and includes 100 GB. The Duo plan costs $15 and includes 2 TB."
TABLE = "| Plan | Price | Storage |\n|--|--|--|\n| Solo | {} | 100 GB |\n| Duo | {} | 2 TB |"
NESTED = "- Solo\n  - $4\n  - {}\n- Duo\n  - $15\n  - {}"


@pytest.mark.parametrize(
    ("answer", "reference", "question", "expected"),
    [
        ("Yes.", DOGS, "Can I bring a dog?", "mm"),
        (f"{DOGS}\n\nCorrection: they are allowed in the spa.", DOGS, None, "sc"),
        (f"~~{FACTS[3]}~~ " + " ".join(FACTS[:3]), REFERENCE, None, "sssm"),
        (TABLE.format("$4", "$15"), PLANS, None, "ssss"),
        (TABLE.format("$15", "$4"), PLANS, None, "cscs"),
        (NESTED.format("2 TB", "100 GB"), PLANS, None, "scsc"),
        ("erosion", "- Erosion (1 mark)\n- Ice (1 mark)", "Name it and give one cause.", "sm"),
        (
            "Ports brought trade.",
            "Ports brought trade. Walls kept raiders out. (2 marks)",
            None,
            "sm",
        ),
        (
            "Bees carry nectar. Seeds then form.",
            "- Bees carry pollen (1 mark) (do not accept nectar)\n- Seeds form (1 mark)",
            None,
            "cs",
        ),
    ],
)
def test_the_verdict_follows_the_points(answer, reference, question, expected):
    found = check("best", answer, reference, question)
    assert (states(found), found.correct) == (expected, set(expected) == {"s"})
    assert found.mark == pytest.approx(expected.count("s") / len(expected), abs=0.15)


def test_a_term_that_the_whole_scheme_rejects_is_named_for_a_person_to_judge():
    scheme = "- Bees carry pollen\n- Seeds form\nDo not accept: nectar"
    found = check("fast", "Bees carry pollen and nectar. Seeds form.", scheme)
    assert found.doubtful
    assert any("nectar" in flag for flag in found.flags)


@pytest.mark.parametrize(
    ("reference", "searched"),
    [
        ("Invoices are sent by email.", True),
        ("Invoices are sent by email", True),
        ("Love Is Blind", False),
    ],
)
def test_a_long_answer_is_searched_for_a_sentence_even_with_no_full_stop(reference, searched):
    case = Case(" ".join(FACTS * 5), (reference,), "")
    ((comparison,),) = treesim.load("fast-checker").compare([case])
    assert (comparison.whole is None) == searched


def test_a_right_answer_that_rambles_is_read_whole():
    answer = (
        "We did this last week when it snowed. The wipers were stuck to the glass on my dad's car. "
        "Anyway you put it on the roads because then it has to get a lot colder before the water "
        "turns solid. That means what is lying there goes runny again, and cars can get a grip."
    )
    reference = "Salt lowers the freezing point of water, so the ice melts."
    assert check("best", answer, reference, "Why is salt spread on icy roads?").correct


def test_a_name_after_another_is_left_to_a_person(model):
    answer = "Hedda Lindqvist won it, narrowly beating her old rival Ngozi Adeyemi."
    found = check(model, answer, "Ngozi Adeyemi", "Who won the marathon?")
    assert found.doubtful or not found.correct


def test_a_short_point_is_not_stated_by_words_of_two_clauses():
    reference = "1. Volume decreases\n2. Pressure increases"
    assert "s" not in states(check("best", "Volume increases and pressure decreases.", reference))
    assert states(check("best", "Pressure increases and volume decreases.", reference)) == "ss"


def test_values_in_brackets_belong_to_what_precedes_them():
    reference = "Starter includes 3 seats. Team includes 10 seats. Billing is monthly."
    answer = "We have 2 plans: Starter ($9, {} seats) and Team ($29, {} seats). Billing is monthly."
    assert check("best", answer.format(3, 10), reference).correct
    assert states(check("best", answer.format(10, 3), reference)) == "ccs"


def test_turned_causes_and_added_conditions_show_among_many_facts(model):
    reference = f"{REFERENCE} Prices rose because wages rose."
    turned = check(model, f"{REFERENCE} Wages rose because prices rose.", reference)
    assert (turned.verdict, states(turned)) == ("contradictory", "sssscc")
    assert "The answer turns cause and effect round." in turned.flags
    assert check(model, f"{REFERENCE} Wages rose, so prices rose.", reference).correct
    limited = check(model, REFERENCE.replace("by email", "by email only if you opt in"))
    assert limited.doubtful
    assert 'The answer adds a condition: "only if you opt in".' in limited.flags


def test_an_item_is_not_both_missing_and_contradicted(model):
    found = check(model, "Red, green and yellow.", "Red, green and blue.")
    assert (states(found), found.reasons) == ("ssm", ['Missing: "blue".'])


def test_another_address_contradicts_its_point(model):
    reference = f"{REFERENCE} Questions go to help@acme.example."
    assert check(model, reference.replace("Questions", "Any questions"), reference).correct
    assert states(check(model, reference.replace("help@", "support@"), reference)) == "ssssc"
