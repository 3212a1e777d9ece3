"""Matching a translation memory."""

import csv
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from treesim.tasks.search.fuzzy import percentage, warnings, word_diff

CASES = Path(__file__).with_name("files")
LONG = (
    "Before you open the rear cover of the unit, {} the pump for {} minutes and keep all "
    "children away from it."
)
WORDS = st.lists(st.sampled_from(["a", "bb", "c", "12"]), min_size=1, max_size=9)


def rank(command, folder, *arguments):
    command("rank", *arguments, "--model", "fast", "-o", folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def memory(folder, *units):
    def unit(segments):
        return "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in segments.items())

    body = "".join(f"<tu>{unit(each)}</tu>" for each in units)
    text = f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'
    (folder / "memory.tmx").write_text(text, encoding="utf-8")
    return folder / "memory.tmx"


def queries(folder, *lines):
    (folder / "new.txt").write_text("\n".join(lines), encoding="utf-8")
    return folder / "new.txt"


@pytest.mark.parametrize(
    ("old", "new", "percent", "diff"),
    [
        (
            "Press the red button.",
            "Press the green button.",
            75,
            "Press the [-red-]{+green+} button.",
        ),
        ("Do not open it.", "Do open it.", 75, "Do [-not-] open it."),
        ("Then wait 5 s", "wait 5.5 s more", 25, "[-Then-] wait [-5-]{+5.5+} s {+more+}"),
        ("Save it", "save it!", 99, "[-Save-]{+save+} it{+!+}"),
        ("请按绿色按钮。", "请按红色按钮。", 83, "请按[-绿-]{+红+}色按钮。"),
        ("यह किताब है।", "यह कलम है।", 66, "यह [-किताब-]{+कलम+} है।"),
    ],
)
def test_worked_examples(old, new, percent, diff):
    assert (percentage(new, old), word_diff(old, new)) == (percent, diff)


@given(WORDS, WORDS)
def test_the_diff_holds_both_texts_and_the_percentage_is_the_textbooks(old, new):
    diff = word_diff(" ".join(old), " ".join(new))
    assert re.findall(r"\w+", re.sub(r"\[-.*?-\]", " ", diff)) == new
    assert re.findall(r"\w+", re.sub(r"\{\+.*?\+\}", " ", diff)) == old
    row = range(len(new) + 1)
    for done, word in enumerate(old, start=1):
        above, row = row, [done]
        for at, other in enumerate(new):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[-1] + 1))
    longer = max(len(old), len(new))
    assert percentage(" ".join(old), " ".join(new)) == 100 * (longer - row[-1]) // longer


def test_digits_and_negations_are_flagged_without_a_models_help():
    text = "Den Deckel bitte {}öffnen, wenn die Pumpe {} Minuten steht."
    assert warnings(text.format("", 5), text.format("", -5), ()) == ["A number differs."]
    assert warnings(text.format("", 5), text.format("nicht ", 5), ()) == ["A negation differs."]
    assert warnings("Do not wait 5 s.", "Don’t wait 5 s!", ()) == []
    assert warnings("Copy %s now.", "Copy %1$s now.", ()) == []
    assert warnings("It lasts 25 years.", "It lasts twenty-five years.", ()) == []
    assert warnings("It lasts 25 years.", "It lasts twenty years.", ()) == ["A number differs."]


@pytest.mark.parametrize("name", ["mixed-codes", "mixed-regions", "xliff-tags"])
@pytest.mark.parametrize("indexed", [False, True])
def test_every_query_finds_its_exact_match(command, tmp_path, name, indexed):
    collection = CASES / f"{name}.tmx"
    if indexed:
        command("index", collection, "-o", collection := tmp_path / "index", "--model", "fast")
    rows = rank(command, tmp_path, CASES / "tmx-queries.txt", collection, "--top", 1, "--fuzzy")
    found = [(row["match_line"], row["similarity"], row["match_percent"]) for row in rows]
    assert found == [(line, "5.0", "100") for line in "123"]
    assert {row["flags"] for row in rows} == {"The tags differ." * (name == "xliff-tags")}


def test_a_changed_number_or_negation_is_kept_and_flagged_at_95_percent(command, tmp_path):
    loose = "Let the pump run for a while before you open the rear cover, and keep children away."
    units = {"en": loose, "de": "Lose."}, {"en": LONG.format("run", "ten"), "de": "Genau."}
    asked = queries(tmp_path, LONG.format("run", "two"), LONG.format("never run", "ten"))
    rows = rank(command, tmp_path, asked, memory(tmp_path, *units), "--top", 1, "--fuzzy")
    assert [(row["match_de"], row["match_percent"], row["flags"]) for row in rows] == [
        ("Genau.", "95", "A number differs."),
        ("Genau.", "95", "A negation differs."),
    ]
    assert all(row["reasons"] and float(row["similarity"]) < 4 for row in rows)


def test_regions_tags_and_untranslated_units(command, tmp_path, capsys):
    target = "Die <ph>{0}</ph> Farbe"
    units = (
        {"en-US": "Pick a color"},
        {"en-US": "Pick a color", "en-GB": "Choose your colour", "de": target},
    )
    files = queries(tmp_path, "Choose your colour"), memory(tmp_path, *units)
    (row,) = rank(command, tmp_path, *files)
    assert (row["similarity"], row["match_de"]) == ("5.0", "Die {0} Farbe")
    assert "without a translation, which match nothing: 1" in capsys.readouterr().err
    (row,) = rank(command, tmp_path, *files, "--collection-column", "en-US")
    assert float(row["similarity"]) < 5


def test_po_queries_meet_an_xliff_memory(command, tmp_path):
    (tmp_path / "app.po").write_text(
        'msgctxt "cart"\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )
    units = "".join(
        f'<unit id="{a}"><segment><source>%d {a}</source><target>%d {b}</target></segment></unit>'
        for a, b in [("files", "Dateien"), ("file", "Datei")]
    )
    (tmp_path / "old.xlf").write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" '
        f'srcLang="en" trgLang="de"><file id="f">{units}</file></xliff>'
    )
    rows = rank(command, tmp_path, tmp_path / "app.po", tmp_path / "old.xlf", "--top", 1)
    assert [(it["context"], it["match_de"]) for it in rows] == [
        ("cart", "%d Datei"),
        ("cart", "%d Dateien"),
    ]


def catalogue(path, *entries):
    path.write_text("\n\n".join(['msgid ""\nmsgstr "Language: pl\\n"', *entries]), encoding="utf-8")
    return path


@pytest.mark.parametrize("indexed", [False, True])
def test_of_equal_sources_the_context_plural_form_and_state_choose(command, tmp_path, indexed):
    files = (
        'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\nmsgstr[2] "{}"'
    )
    old = catalogue(
        tmp_path / "old.po",
        '#~ msgid "Save"\n#~ msgstr "Stary"',
        'msgid "Save"\nmsgstr "Zapisz"',
        'msgctxt "status"\nmsgid "Open"\nmsgstr "Otwarte"',
        'msgctxt "menu"\nmsgid "Open"\nmsgstr "Otwórz"',
        files.format("plik", "pliki", "plików"),
    )
    new = catalogue(
        tmp_path / "new.po",
        'msgid "Save"\nmsgstr ""',
        *(f'msgctxt "{it}"\nmsgid "Open"\nmsgstr ""' for it in ("menu", "door")),
        files.format("", "", ""),
    )
    if indexed:
        command("index", old, "-o", old := tmp_path / "index", "--model", "fast")
    rows = rank(command, tmp_path, new, old, "--top", 1, "--fuzzy")
    assert [it["match_pl"] for it in rows] == [
        "Zapisz",
        "Otwórz",
        "Otwarte",
        "plik",
        "pliki",
        "plików",
    ]
    assert [it["flags"] for it in rows[:3]] == [
        "",
        "",
        'The context differs. The memory also translates this source as "Otwórz".',
    ]


def test_placeholders_that_a_query_types_find_their_unit(command, tmp_path):
    units = [
        {"en": "Hello, <ph>{name}</ph>!", "de": "A"},
        {"en": "Hello!", "de": "B"},
        {"en": "Delete <ph>%1</ph> files?", "de": "C"},
        {"en": "Click <bpt>&lt;b></bpt>Save<ept>&lt;/b></ept>.", "de": "D"},
        {"en": "Click Save.", "de": "E"},
    ]
    asked = ["Hello, {name}!", "Hello!", "Delete %1 files?", "Delete files?", "Click Save."]
    files = queries(tmp_path, *asked), memory(tmp_path, *units)
    rows = rank(command, tmp_path, *files, "--top", 1, "--fuzzy", "--html", tmp_path / "page.html")
    assert [(it["match_de"], it["match_percent"]) for it in rows] == [(it, "100") for it in "ABCCE"]
    lacking = "The tags differ. The placeholders differ: the memory has %1, and this segment none."
    assert [it["flags"] for it in rows] == ["", "", "", lacking, ""]
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("The tags differ.") == 1


def test_the_languages_of_the_queries_choose_the_column_and_the_unit(command, tmp_path, capsys):
    (job := tmp_path / "job.xlf").write_text(
        '<xliff version="2.0" srcLang="de-DE" trgLang="fr"><file id="f">'
        '<unit id="1"><segment><source>Gift</source></segment></unit>'
        '<unit id="2"><segment><source>Tor</source></segment></unit></file></xliff>'
    )
    units = (
        {"en": "Poison", "de": "Gift"},
        {"de": "Gift", "fr": "Venin"},
        {"en": "Gate", "de": "Tor"},
    )
    rows = rank(command, tmp_path, job, memory(tmp_path, *units), "--top", 1, "--fuzzy")
    assert [(it["match_line"], it["flags"]) for it in rows] == [
        ("2", ""),
        ("3", "It has no translation into fr."),
    ]
    rank(command, tmp_path, job, memory(tmp_path, {"en": "Gate", "fr": "Porte"}))
    assert "language de, and fast compares them with texts in en" in capsys.readouterr().err
    rank(command, tmp_path, job, job)
    assert "has no translations" in capsys.readouterr().err


def test_an_added_memory_is_searched_in_the_language_of_the_index(command, tmp_path):
    folder, add = tmp_path / "index", ("-o", tmp_path / "index", "--add")
    command(
        "index", memory(tmp_path, {"en-GB": "Gate", "de-DE": "Tor"}), *add[:2], "--model", "fast"
    )
    reverse = memory(tmp_path, {"de": "Tür", "en": "Door"})
    reverse.write_text(reverse.read_text("utf-8").replace('srclang="en"', 'srclang="de"'), "utf-8")
    command("index", reverse, *add)
    rows = rank(command, tmp_path, queries(tmp_path, "Door", "Gate"), folder, "--top", 1)
    assert [(it["match_en-GB"], it["match_de-DE"]) for it in rows] == [
        ("Door", "Tür"),
        ("Gate", "Tor"),
    ]
    with pytest.raises(SystemExit, match=r"language en, and the texts of .* are in fr"):
        command("index", memory(tmp_path, {"fr": "Porte", "de": "Tor"}), *add)


def test_added_rows_are_searched_in_the_column_of_the_index(command, tmp_path):
    (table := tmp_path / "old.csv").write_text("topic,text\nLate parcel,It has not come yet.\n")
    command("index", table, "-o", tmp_path / "index", "--column", "topic", "--model", "fast")
    table.write_text("topic,text\nWrong size,The shoes are too small.\n")
    command("index", table, "-o", tmp_path / "index", "--add")
    assert treesim.Index.load(tmp_path / "index").texts == ["Late parcel", "Wrong size"]
