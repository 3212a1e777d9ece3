from pathlib import Path

import pandas as pd
import pytest

QUESTIONS = "Capital of France?,Capital of Spain?"
KEY = "question,answer,marks|Capital of France?,Paris,|Capital of Spain?,Madrid,2.5"
PUPILS = "Sam,7A,Paris,Madrid|Sam,7B,Paris,|Ada,7A,,Madrid"


@pytest.fixture
def totals(run):
    def rows(arguments, *columns, **files):
        run(f"{arguments} --totals totals.csv", **files)
        return pd.read_csv("totals.csv", keep_default_na=False)[list(columns)].values.tolist()

    return rows


@pytest.mark.parametrize("name", ["Name", "Nom"])
@pytest.mark.parametrize("by", ["", "--by 1", "--by 1 Class"])
def test_two_rows_of_a_form_are_two_people(totals, name, by):
    form = f"{name},Class,{QUESTIONS}|{PUPILS}"
    wanted = name, "Capital of Spain? (2.5 marks)", "total", "out_of"
    assert totals(f"in.csv --key key.csv {by}", *wanted, key=KEY, **{"in": form}) == [
        ["Sam", 2.5, 3.5, 3.5],
        ["Sam", 0, 1, 3.5],
        ["Ada", 2.5, 2.5, 3.5],
    ]


def test_a_category_adds_up_its_rows_and_gets_a_pass_rate(totals, capsys):
    form = f"Name,Class,{QUESTIONS}|{PUPILS}"
    found = totals("f.csv --key key.csv --by class", "Class", "total", "percent", f=form, key=KEY)
    assert found == [["7A", 6, 85.7], ["7B", 1, 28.6]]
    assert "7A: 75.0%, 3 of 4\n  7B: 50.0%, 1 of 2" in capsys.readouterr().err


def test_totals_count_whole_points_and_not_the_checkers_doubts(totals):
    points = "- The sun heats the water|- The water evaporates (2 marks)"
    answers = (
        "it soaks away",
        "the sun heats it",
        "The sun heats the water and it evaporates",
    )
    rows = "|".join(f'{n},{it},"{points}"' for n, it in enumerate(answers))
    found = totals("f.csv --by n", "total", f=f"n,answer,reference|{rows}|3,helium,carbon dioxide")
    assert found == [[0], [1], [3], [0]]


def test_a_baseline_knows_a_pupil_by_both_names(run, capsys):
    header = f"First name,Last name,{QUESTIONS}"
    run("a.csv --key key.csv", key=KEY, a=f"{header}|Sam,Lee,Paris,Madrid|Sam,Day,Lyon,Madrid")
    Path("out.csv").rename("before.csv")
    run(
        "b.csv --key key.csv --baseline before.csv",
        b=f"{header}|Sam,Day,Paris,Madrid|Sam,Lee,Lyon,Madrid",
    )
    assert "1 worse, 1 better, 2 unchanged" in capsys.readouterr().err


def test_moodle_has_a_total_for_each_attempt(totals):
    found = totals("moodle.csv", "Last name", "Question 2", "correct", "out_of")
    assert found == [["One", 1, 2, 2], ["Two", 0, 0, 2]]


def test_a_question_is_worth_what_its_reference_says(totals):
    references = [
        "red and blue",
        "red and blue (3 marks)",
        "- red|- blue",
        "- red (2 marks)|- blue",
    ]
    references += ["Any two of:|- red|- blue|- green"]
    rows = "|".join(f'{n},red and blue,"{it}"' for n, it in enumerate(references))
    found = totals("f.csv --by n", "total", "out_of", f=f"n,answer,reference|{rows}")
    assert found == [[1, 1], [3, 3], [2, 2], [3, 3], [2, 2]]


def test_a_total_that_may_mislead_has_a_note(totals, capsys):
    rows = "Sam,Q1,4,4|Sam,Q1,4,4|Sam,Q2,5,5|Ada,Q1,4,4|Ben,Q1,4,4|Ben,Q2,5,"
    found = totals("f.csv", "Q2", "to_read", "note", f=f"student,question,answer,reference|{rows}")
    assert "several people" in found[0][2]
    assert found[1:] == [["", 0, "Has no row for 1 of the questions."], ["", 1, ""]]
    assert "Totals with a note: 2." in capsys.readouterr().err


def test_a_workbook_with_totals_is_still_a_baseline(command, run, capsys):
    run("form.csv --key key.csv", key=KEY)
    command("check", "form.csv", "--key", "key.csv", "--model", "fast", "-o", "out.xlsx")
    assert list(pd.read_excel("out.xlsx", 1, engine="openpyxl").Name) == ["Ada", "Ben"]
    run("form.csv --key key.csv --baseline out.xlsx")
    assert "4 unchanged" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--totals t.csv", "with --by"),
        ("--by pupil", "no column named 'pupil'"),
        ("--by 1 --totals t.pdf", "which format"),
        ("--by 1 --totals out.csv", "also an input or an output"),
        ("--by 1 2 --reference 2", "repeat the option"),
        ("--junit report.csv", r"ends in \.xml"),
    ],
)
def test_bad_options_are_refused(run, options, message):
    with pytest.raises(SystemExit, match=message):
        run(f"f.csv {options}", f="answer,reference|4,4")
