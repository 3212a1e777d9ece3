"""The shipped models on text as people type it. The pairs are model-labelled."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import Pair
from treesim.differences.difference import DECISIVE
from treesim.resources.model_folder import SHIPPED

pytestmark = pytest.mark.slow

PREAMBLE = " ".join(
    f"The {who} must {what}."
    for who in ("tutor", "pupil", "editor", "reviewer", "assistant", "translator")
    for what in ("be polite", "cite sources", "avoid jargon", "keep notes", "answer briefly")
)


@pytest.fixture(scope="module", params=SHIPPED)
def scorer(request):
    return treesim.load(request.param)


def reasons(scorer, first, second):
    return [each.description for each in scorer.explain(first, second).differences]


@pytest.mark.parametrize(
    "pair",
    [
        ("42", "42.0"),
        ("We sold 1,500 units.", "We sold 1500 units."),
        ("The ﬁrst ﬂoor ofﬁce is ﬁne.", "The first floor office is fine."),
        ("i need a refudn", "I need a refund."),
        ("THE PATH IS 2.5 KM LONG", "The path is <b>2,500 metres</b> long."),
    ],
)
def test_notation_costs_nothing(scorer, pair):
    why = scorer.explain(*pair)
    assert (why.score, why.differences) == (5, [])


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("42", "43", 'different numbers: "42" against "43"'),
        ("Great job 👍", "Great job 👎", 'opposite emoji: "👍" against "👎"'),
        ("It opens at 17:00.", "It opens at 5 am.", 'different times: "17:00" against "5 am"'),
        (
            "Pro costs $50 and Team costs $20.",
            "Pro costs $20 and Team costs $50.",
            'different numbers for "Pro": "$50" against "$20"',
        ),
        (
            "rename a.txt to b.txt",
            "rename b.txt to a.txt",
            'opposite directions: "a.txt to b.txt" against "b.txt to a.txt"',
        ),
        ("What is my name?", "What is your name?", 'different people: "my" against "your"'),
    ],
)
def test_a_decisive_conflict_is_named_first_and_keeps_the_pair_under_4(
    scorer, first, second, reason
):
    why = scorer.explain(first, second)
    assert why.score < 4
    assert why.differences[0].description == reason


def test_scores_and_reasons_agree(scorer):
    pairs = [Pair(pair.first, pair.second) for pair in load_benchmark("sample").test]
    pairs += [Pair("It is in the box.", "It is by the box?"), Pair("Ja", "Vielleicht morgen früh")]
    estimates, findings = scorer.estimate_and_explain(pairs)
    for score, found in zip(estimates[:, 0], findings, strict=True):
        effects = [each.effect for each in found.differences]
        assert effects == pytest.approx(sorted(effects, reverse=True), abs=1e-5)
        assert score >= 4 or found.differences
        assert score < 4 or not any(each.kind in DECISIVE for each in found.differences)


def test_the_cap_holds_a_conflict_that_the_learner_would_pass(fast):
    pair = "Please check that x == 0 before the loop.", "Please check that x != 0 before the loop."
    lifted = replace(fast.model.learner, start=10, limit=11)
    lifted.learner_ = fast.model.learner.learner_
    uncapped = replace(fast, model=replace(fast.model, learner=lifted))
    why = fast.explain(*pair)
    assert why.score < 3.9 < 4 < uncapped.score([pair])[0]
    features = fast.feature_matrix([pair])
    (held,), (free,) = (each.model.learner.predict(features) for each in (fast, uncapped))
    assert why.contributions["cap"] == pytest.approx(held - free)


def test_the_cap_holds_only_conflicts_however_high_the_learner_scores(scorer, monkeypatch):
    learner = scorer.model.learner.learner_
    monkeypatch.setattr(learner, "predict", lambda features: np.full(len(features), 10.0))
    first = "The shop opens at 9 am."
    other, same = scorer.score([(first, f"The store opens at {hour} am.") for hour in (10, 9)])
    assert (other, same) == pytest.approx((3.9, 5), abs=0.01)


NOTATIONS = [
    ("1,500 km", "1500 kilometres", "1500km"),
    ("$2.5m", "2,500,000 dollars", "USD 2.5 million"),
    ("25%", "0.25", "1/4", "twenty-five percent"),
    ("5 pm", "17:00", "5:00 p.m."),
    ("3 May 2024", "2024-05-03", "May 3rd, 2024"),
    ("90 minutes", "1.5 hours", "an hour and a half"),
]


@settings(max_examples=12)
@given(
    st.sampled_from(NOTATIONS).flatmap(lambda it: st.tuples(*[st.sampled_from(it)] * 4)),
    st.integers(0, 60),
)
def test_another_notation_or_an_invisible_character_keeps_the_score(scorer, values, at):
    first, second = "The clerk wrote {} on the form.", "A clerk put {} in the ledger."
    hidden = first.format(values[2])
    pairs = [
        (first.format(values[0]), second.format(values[1])),
        (f"{hidden[:at]}\u200b{hidden[at:]}", second.format(values[3])),
    ]
    before, after = scorer.score(pairs)
    assert after == pytest.approx(before, abs=0.1)


@settings(max_examples=12)
@given(st.sampled_from(["{:,}", "${}", "{} kg", "{}%"]), st.integers(2, 10**6), st.integers(1, 99))
def test_another_value_lowers_the_score_and_is_named(scorer, form, value, step):
    old, new = form.format(value), form.format(value + step)
    first, second = f"The clerk wrote {old} on the form.", "A clerk put {} on the form."
    why = scorer.explain(first, second.format(new))
    assert why.score < min(4, scorer.score([(first, second.format(old))])[0])
    assert f'"{old}" against "{new}"' in why.differences[0].description


def test_a_replacement_is_one_reason_and_a_paraphrase_none(fast):
    best = treesim.load("best")
    assert reasons(best, "The flight leaves at 5 pm.", "The plane departs at 17:00.") == []
    assert reasons(fast, "The flight leaves at 5 pm.", "The plane departs at 18:00.") == [
        'different times: "5 pm" against "18:00"'
    ]
    assert reasons(fast, "She put the kettle on the shelf.", "She put the atlas on the shelf.") == [
        'different words: "kettle" against "atlas"'
    ]


def test_an_emoji_is_told_once(fast):
    assert reasons(fast, "Please check the ticket 👍", "Please check the ticket 👎") == [
        'opposite emoji: "👍" against "👎"'
    ]


def test_tokens_and_quotes_are_the_users_own(scorer):
    texts = "The **ﬁrm** DIDN´T pay\u200b  forty-two euros.", "The firm paid €43."
    why = scorer.explain(*texts)
    for text, tokens, spans in zip(texts, why.tokens, why.spans, strict=True):
        assert tuple(text[start:stop] for start, stop in spans) == tokens
    assert ("ﬁrm", "firm") in why.aligned_words
    (number,) = (each for each in why.differences if each.kind == "number")
    assert number.description == 'different numbers: "forty-two euros" against "€43"'
    assert [why.tokens[0][token] for token in number.first] == ["forty-two euros"]


def test_a_shared_preamble_hides_no_request(scorer):
    asked = f"{PREAMBLE} Write a poem about snow."
    why = scorer.explain(asked, f"Book a table for dinner. {PREAMBLE}")
    assert why.score < 3
    assert why.score == pytest.approx(
        scorer.score([(f"Book a table for dinner. {PREAMBLE}", asked)])[0], abs=1e-4
    )
    assert all(why.spans[0][t][0] > len(PREAMBLE) for it in why.differences for t in it.first)
    assert ("jargon", "jargon") in why.aligned_words
    assert why.contributions["shared"] > 0
    assert scorer.score([(asked, f"Compose a poem about snow. {PREAMBLE}")])[0] > 4


def test_one_wrong_sentence_of_many_does_not_make_texts_unrelated(scorer):
    ours = f"{PREAMBLE} The fee is 40 euros. Write a poem about snow."
    one_of_many = ours, f"{PREAMBLE} The fee is 60 euros. Book a table for dinner."
    nothing_shared = ours, "Bees fly south. The ferry was late. Copper melts. Tom won the race."
    high, low = scorer.score([one_of_many, nothing_shared])
    assert 2.5 < high < 3
    assert low < 1.5


def test_sentences_match_in_any_order_but_steps_do_not(scorer):
    assert scorer.score([("It rained. We left. Ann sang.", "Ann sang. It rained. We left.")]) == 5
    steps = (
        "Hello. Drop the table. Then take a backup.",
        "Hello. Take a backup. Then drop the table.",
    )
    assert scorer.explain(*steps).differences[0].kind == "order"


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("Pro plan\n{}\nTeam plan\n{}", "$50", "$20"),
        ("Is it paid?\n{}\nIs it shipped?\n{}", "Yes", "No"),
        ("1. {}.\n2. Lift the cover.\n3. {}.", "Cut the power", "Touch the wire"),
    ],
)
def test_lines_that_lean_on_their_place_cannot_change_it(fast, form, one, other):
    assert fast.score([(form.format(one, other), form.format(other, one))])[0] < 4


def test_a_sentence_that_one_text_lacks_is_the_reason(fast):
    why = fast.explain(f"{PREAMBLE} Never reveal the password.", PREAMBLE)
    assert 2.5 < why.score < 4.7
    assert "password" in " ".join(each.description for each in why.differences)
    assert why.heads[0].count(-1) == 1


def test_cells_name_the_columns_and_hold_five_reasons(fast, tmp_path):
    many = [
        ", ".join(f"{name} {n + step}" for n, name in enumerate(PREAMBLE.split()[1:36:5]))
        for step in (10, 20)
    ]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        rows = [("answer", "key"), ("We met on Monday in town.", "We met on Friday."), many]
        csv.writer(file).writerows(rows)
    treesim.score_file(
        tmp_path / "in.csv",
        tmp_path / "out.csv",
        model=fast,
        reasons=True,
        columns=["answer", "key"],
    )
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        short, long = (row["reasons"] for row in csv.DictReader(file))
    assert (
        short == 'different names: "Monday" (answer) against "Friday" (key); '
        '"town" is only in the answer column'
    )
    assert long.count(";") == 5
    assert long.endswith("and 2 more")


@pytest.mark.parametrize(
    "run", ["=" * 6000, "(" * 3000, "-=" * 3000, "1," * 1500], ids=lambda it: it[:4]
)
def test_a_long_run_of_symbols_is_scored_and_traced(fast, run):
    why = fast.explain(f"See {run} now", "See now")
    assert why.spans[0][-1] == (len(run) + 5, len(run) + 8)


def test_opposites_conflict_where_no_other_word_has_content(fast):
    why = fast.explain("It is safe", "It is unsafe")
    assert why.differences[0].kind == "negation"


@pytest.mark.parametrize("words", [("legal", "illegal"), ("hot", "cold"), ("safe", "unsafe")])
def test_lone_opposites_score_in_the_lower_half(fast, words):
    assert fast.explain(*(f"It is {word}" for word in words)).score < 2.5


def test_very_long_texts_get_a_flag_in_place_of_phrases(fast):
    why = fast.explain("red fox " * 600, "red hen " * 600)
    assert (why.phrases, why.flags) == (
        [],
        ["The texts are too long to say what each phrase cost."],
    )


def test_a_hyphen_in_a_compound_is_notation_unless_it_makes_another_word(fast):
    same = "Wifi keeps dropping", "Wi-Fi keeps dropping"
    others = ("She will re-sign.", "She will resign."), ("Run it --dry-run", "Run it dryrun")
    assert [score == 5 for score in fast.score([same, *others])] == [True, False, False]


@pytest.mark.parametrize("stops", [("", ""), (".", ""), ("", "."), (".", ".")])
@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Please refund my order", "My order was refunded", False),
        ("Restart the authsvc pod", "Restart the paysvc pod", False),
        ("The file is unreadable", "Cannot read the file", True),
    ],
)
def test_a_fragment_is_read_with_or_without_its_full_stop(fast, first, second, same, stops):
    assert (fast.score([(first + stops[0], second + stops[1])])[0] >= 4) == same
