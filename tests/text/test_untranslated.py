import csv
import io
import json

import pytest

from treesim.text.untranslated import column_languages, untranslated_flag

ROWS = [
    ("Close the lid before you start the machine.", "Schließen Sie den Deckel vor dem Start."),
    ("The warranty lasts for two years.", "Die Garantie gilt für zwei Jahre."),
    ("Keep these instructions in a safe place.", "Keep these instructions in a safe place."),
    ("Children must not play with the device.", "Kinder dürfen nicht mit dem Gerät spielen."),
]


@pytest.mark.parametrize(
    ("first", "second", "flagged"),
    [
        (*ROWS[0], None),
        (*ROWS[2], "copies the other"),
        ("Save changes", "save changes.", "copies the other"),
        (
            "Please close the lid before you switch it on.",
            "Shut the cover first, and then start the machine.",
            "seem to be in en",
        ),
        (
            "Angela Merkel met Barack Obama in Berlin.",
            "Angela Merkel traf Barack Obama in Berlin.",
            None,
        ),
        ("12.5", "12.5", None),
        ("", "", None),
    ],
)
def test_only_an_untranslated_text_is_flagged(first, second, flagged):
    flag = untranslated_flag(first, second, ("en-gb", "de"))
    assert flagged in flag if flagged else flag is None
    assert untranslated_flag(first, second, ("en-gb", "en_us")) is None


def test_a_copy_is_flagged_in_a_language_that_the_identifier_lacks():
    assert "copies" in untranslated_flag(*ROWS[2], ("en", "tlh"))
    assert untranslated_flag(*ROWS[0], ("en", "tlh")) is None


def test_a_table_shows_its_languages_only_if_they_plainly_differ():
    assert column_languages(ROWS) == ("en", "de")
    assert column_languages([(row[1], ROWS[0][1]) for row in ROWS]) is None
    assert column_languages(ROWS[:1]) is None
    assert column_languages([]) is None


@pytest.mark.parametrize("options", [["--reasons"], ["--languages", "en", "de"]])
def test_score_flags_the_row_that_was_left_in_english(command, tmp_path, capsys, options):
    path = tmp_path / "rows.tsv"
    path.write_text("\n".join(map("\t".join, [("source", "target"), *ROWS])), encoding="utf-8")
    command("score", path, "--model", "multilingual", *options)
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out), delimiter="\t")
    assert ["untranslated" in row["flags"] for row in rows] == [False, False, True, False]


def test_compare_flags_a_copy_once_it_knows_the_languages(command, capsys):
    for options, count in ([], 0), (["--languages", "en", "de"], 1):
        command("compare", *ROWS[2], "--model", "multilingual", "--json", *options)
        assert len(json.loads(capsys.readouterr().out)["flags"]) == count
