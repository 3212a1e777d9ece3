from pathlib import Path

import pandas as pd
import pytest

HEADER = "student,question,answer,reference"
ROWS = ["Ada,Capital of France?,Lyon,Paris", "Ben,Capital of France?,Lyon,Paris"]
ROWS += ["Ben,Capital of Spain?,Madrid,Madrid"]
EARLIER = "--reviewed efb6644-reviewed.csv"  # in which Ben's Lyon is correct
OWN = f"{HEADER},verdict,reviewed,checker_verdict,mark,points,checker_mark"


def table(*rows):
    return "|".join([HEADER, *rows])


def test_a_download_of_the_last_release_counts_in_the_output_totals_and_gate(run, capsys):
    with pytest.raises(SystemExit, match="3"):
        run("in.csv --fail-under 0.6", **{"in": table(*ROWS[::-1])})
    out = run(f"in.csv --fail-under 0.6 --totals totals.csv {EARLIER}")
    assert list(out.verdict) == ["correct", "correct", "contradictory"]
    assert list(out.reviewed) == ["no", "yes", "no"]
    assert (out.mark[1], out.points[1]) == ("1.0", "stated: Paris")
    assert dict(pd.read_csv("totals.csv")[["student", "total"]].values) == {"Ben": 2, "Ada": 0}
    assert "Reviewed by a person: 1, of which 1 changed." in capsys.readouterr().err
    Path("out.csv").rename("first.csv")
    assert run("in.csv --reviewed first.csv").equals(out)


@pytest.mark.parametrize(
    ("row", "told"),
    [("Lyon,Paris city", "reference has changed: 1"), ("Nice,Paris", "lacks their rows: 1")],
)
def test_a_decision_on_another_answer_or_reference_is_not_applied(run, capsys, row, told):
    out = run(f"new.csv {EARLIER}", new=table(f"Ben,Capital of France?,{row}", ROWS[2]))
    assert list(out.reviewed) == ["no", "no"]
    assert ("marked it correct" in out["flags"][0]) == ("changed" in told)
    assert told in capsys.readouterr().err


def test_cells_edited_in_a_spreadsheet_count_and_the_later_file_wins(run):
    first = f"{OWN}|{ROWS[0]},correct,no,contradictory,0,,0|{ROWS[1]},incorrect,yes,incorrect,0,,0"
    second = f'{OWN}|{ROWS[1]},incorrect,no,incorrect,"0,5",,0'
    out = run("new.csv --reviewed a.csv --reviewed b.csv", new=table(*ROWS), a=first, b=second)
    assert list(out.mark) == ["1.0", "0.5", "1.0"]


def test_a_mark_counts_wherever_its_column_was_moved(run):
    old = f"mark,{HEADER},verdict,reviewed,checker_mark|0.5,{ROWS[0]},incorrect,no,0"
    assert run("new.csv --reviewed old.csv", new=table(*ROWS), old=old).mark[0] == "0.5"


def test_a_confirmed_answer_that_is_then_made_correct_gets_full_marks(run):
    row = 'Ada,Which colours?,red and blue,"red, green, blue"'
    old = f"{OWN}|{row},correct,yes,incorrect,0.667,,0.7"
    assert run("new.csv --reviewed old.csv", new=table(row), old=old).mark[0] == "1.0"


def test_a_decision_that_may_be_either_namesakes_goes_to_neither(run):
    new = f"time,{HEADER}|10:00,{ROWS[0]}|10:05,{ROWS[0]}"
    for time, wanted in ("10:05", ["no", "yes"]), ("10:05:00", ["no", "no"]):
        old = f"time,{OWN}|{time},{ROWS[0]},correct,yes,incorrect,1,,0"
        assert list(run("new.csv --reviewed old.csv", new=new, old=old).reviewed) == wanted


def test_id_names_the_column_that_lasts_from_run_to_run(run):
    new = "nr,seconds,answer,reference|a,2.5,Lyon,Paris"
    old = "nr,seconds,answer,reference,verdict,reviewed|a,1.5,Lyon,Paris,correct,yes"
    with pytest.raises(SystemExit, match="--id"):
        run("new.csv --reviewed old.csv", new=new, old=old)
    assert list(run("new.csv --reviewed old.csv --id nr").verdict) == ["correct"]


@pytest.mark.parametrize(
    ("old", "message"),
    [
        (f"{HEADER},verdict|{ROWS[0]},correct", "no column 'reviewed'"),
        (f"{OWN}|{ROWS[0]},fine,yes,incorrect,1,,0", "the verdict is 'fine'"),
        (f"{OWN}|{ROWS[0]},correct,yes,incorrect,2,,0", "the mark is '2'"),
        (f"{OWN}|Zed{ROWS[0]},correct,yes,incorrect,1,,0", "another job's review"),
        ("answer,reference,verdict,reviewed|Lyon,Paris,correct,yes", "no column 'student'"),
    ],
)
def test_a_file_that_is_no_review_of_this_job_is_refused(run, old, message):
    with pytest.raises(SystemExit, match=message):
        run("new.csv --reviewed old.csv", new=table(*ROWS), old=old)


def test_no_output_replaces_the_review(run):
    run(f"new.csv {EARLIER}", new=table(*ROWS))
    for option in "-o", "--totals":
        with pytest.raises(SystemExit, match="also an input"):
            run(f"new.csv {EARLIER} {option} efb6644-reviewed.csv")
