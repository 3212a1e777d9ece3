"""`rank -o OUT.xlf` and `.po`. The OASIS schemas and GNU msgfmt judge the results."""

import gettext
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from treesim.tables.read.reading import open_table
from treesim.tables.write.memories.formats import form_of
from treesim.tasks.search.fuzzy import may_be_opposite
from treesim.tasks.search.translation.carrying import carried
from treesim.tasks.search.translation.codes import Tagged, code_flags

FILES = Path(__file__).with_name("files")
# Debian's php-symfony-translation has them.
SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")
MEMORY = {
    "Close the <bpt i='1'>&lt;b></bpt>lid<ept i='1'>&lt;/b></ept>.": (
        "<bpt i='1'>&lt;b></bpt>Deckel<ept i='1'>&lt;/b></ept> schließen &amp; prüfen."
    ),
    "Clean the filter.": "Filter reinigen.",
    "Copy %(count)d files to %(place)s.": 'Nach "%(place)s" %(count)d Dateien kopieren.',
    "One file": "Eine Datei",
    "%d files": "%d Dateien",
}
XLIFF_1 = """<?xml version="1.0" encoding="{encoding}"?>
<!-- Für später -->
<x:xliff version='1.2' xmlns:x="urn:oasis:names:tc:xliff:document:1.2">
<x:file original="a" datatype="html" source-language="en" target-language="de"><x:body>
  <x:trans-unit id="1">
    <x:source xml:lang="en">Close the <x:g id="a">lid</x:g>.<x:x id="b"/></x:source>{0}
    <x:note>a > b</x:note>
  </x:trans-unit>
  <x:trans-unit id="2"><x:source>Clean the filter. </x:source>{1}</x:trans-unit>
  <x:trans-unit id="3"><x:source>Clean the filter.</x:source><x:target>Mein Text</x:target>
  </x:trans-unit>
  <x:trans-unit id="4" translate="no"><x:source>Clean the filter.</x:source></x:trans-unit>
  <x:trans-unit id="5"><x:source>Rain fell. Clean the filter.</x:source><x:seg-source><x:mrk
    mtype="seg" mid="1">Rain fell.</x:mrk> <x:mrk mtype="seg" mid="2">Clean the filter.</x:mrk
    ></x:seg-source>{2}</x:trans-unit>
  <x:trans-unit id="6"><x:source>One file</x:source><x:seg-source><x:mrk mtype="seg"
    mid="3">One file</x:mrk></x:seg-source>{3}</x:trans-unit>
  <x:trans-unit id="7"><x:source>Never clean the filter.</x:source><x:target/></x:trans-unit>
</x:body></x:file></x:xliff>"""
REVIEW = '<x:target state="needs-review-translation">'
BEFORE_1 = [
    "",
    "<x:target state='new'>Clean the filter. </x:target>",
    "",
    '<x:target><x:mrk mtype="seg" mid="3"/></x:target>',
]
AFTER_1 = [
    f'\n    {REVIEW}<x:g id="a">Deckel</x:g> schließen &amp; prüfen.<x:x id="b"/></x:target>',
    f"{REVIEW}Filter reinigen. </x:target>",
    f'{REVIEW}<x:mrk\n    mtype="seg" mid="1"></x:mrk> <x:mrk mtype="seg" mid="2">Filter reinigen.'
    "</x:mrk></x:target>",
    f'{REVIEW}<x:mrk mtype="seg" mid="3">Eine Datei</x:mrk></x:target>',
]
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{0}>
<file id="f"><unit id="1"><originalData><data id="s">&lt;i></data><data id="e">&lt;/i></data>
</originalData><segment{1}><source>Close the <pc id="1" dataRefStart="s" dataRefEnd="e">lid</pc
>.</source>{2}</segment><ignorable><source> </source></ignorable>
<segment state="final"><source>Clean the filter.</source><target>Fertig.</target></segment>
</unit></file></xliff>"""
PO = r"""# Für später
msgid ""
msgstr ""
"Project-Id-Version: a\nPO-Revision-Date: 2025-01-01 00:00+0000\nLast-Translator: A <a@b.c>\n"
"Language-Team: none\nLanguage: de\nMIME-Version: 1.0\nContent-Transfer-Encoding: 8bit\n"
"Content-Type: text/plain; charset={0}\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

#: copy.py:3
#,{1} python-format
{2}msgid "Copy %(n)d files "
"to %(place)s.\n"
msgstr {3}

{4}msgctxt "list" msgid "One file" msgid_plural "%d files" msgstr[0] {5} msgstr [1] {6}

msgid "Clean the filter."
msgstr "Mein Text"

msgid "The warranty lasts for two years."
msgstr ""

#~ msgid "One file"
#~ msgstr ""
"""
BEFORE_PO = ["", "", '""', "", '""', '""']
AFTER_PO = [
    " fuzzy,",
    '#| msgid "Copy %(count)d files to %(place)s."\n',
    r'"Nach \"%(place)s\" %(n)d Dateien kopieren.\n"',
    "#, fuzzy\n",
    '"Eine Datei"',
    '"%d Dateien"',
]


def tmx(pairs, language="de"):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = (f"<tu>{variant('en', a)}{variant(language, b)}</tu>" for a, b in pairs.items())
    return f'<tmx version="1.4"><header srclang="en"/><body>{"".join(units)}</body></tmx>'


@pytest.fixture
def fill(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("memory.tmx").write_text(tmx(MEMORY), "utf-8")

    def fill(data, suffix, memory="memory.tmx", *options):
        Path(f"new{suffix}").write_bytes(data)
        command("rank", f"new{suffix}", memory, "-o", f"out{suffix}", "--model", "fast", *options)
        return Path(f"out{suffix}").read_bytes()

    return fill


def validate(data, schema):
    if not SCHEMAS.is_dir():
        pytest.skip("the XLIFF schemas are not installed")
    text = re.sub(rb'(?<=schemaLocation=")[^"]*(?=xml\.xsd")', b"", (SCHEMAS / schema).read_bytes())
    etree.XMLSchema(etree.XML(text, base_url=f"{SCHEMAS}/")).assertValid(etree.XML(data))


@pytest.mark.parametrize(
    ("declared", "encoding", "mark", "newline"),
    [
        ("UTF-8", "utf-8", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-be", "\ufeff", "\n"),
        ("ISO-8859-1", "latin-1", "", "\n"),
    ],
)
def test_xliff_1_changes_only_in_its_open_targets(fill, declared, encoding, mark, newline):
    before, after = (
        (mark + XLIFF_1.format(*it, encoding=declared)).replace("\n", newline).encode(encoding)
        for it in (BEFORE_1, AFTER_1)
    )
    assert fill(before, ".xlf") == after
    assert fill(after, ".xlf") == after
    validate(after, "xliff-core-1.2-strict.xsd")


def test_xliff_2_gets_a_state_and_a_language_from_an_index(fill, command):
    command("index", "memory.tmx", "-o", "memory", "--model", "fast")
    after = XLIFF_2.format(
        ' trgLang="de"',
        ' state="initial" subState="treesim:needs-review"',
        '<target><pc id="1" dataRefStart="s" dataRefEnd="e">Deckel</pc> schließen &amp; prüfen.'
        "</target>",
    ).encode()
    before = XLIFF_2.format("", "", "").replace("<target>Fertig.</target>", "").encode()
    assert fill(before, ".xlf", "memory") == after.replace(b"<target>Fertig.</target>", b"")
    validate(after, "xliff-core-2.0.xsd")


def test_tags_are_mapped_and_an_opposite_is_left_out(fill, capsys):
    data = fill((FILES / "tagged-new.xlf").read_bytes(), ".xlf", FILES / "tagged-memory.tmx")
    units = dict(re.findall(r'id="(u\d)">.*<target[^>]*>(.*?)(?:</target>)?</trans', data.decode()))
    assert units["u1"] == 'اضغط على الزر <g id="1">الأخضر</g> لتشغيل الجهاز.'
    assert units["u4"] == 'مرحبًا <x id="1"/>، لديك <x id="2"/> رسائل جديدة.'
    assert re.findall("<ph.*?/ph>", units["u9"]) == [
        '<ph id="1">{user}</ph>',
        '<ph id="2">{total}</ph>',
    ]
    assert [name for name, target in units.items() if not target] == ["u3", "u7"]
    said = capsys.readouterr().err
    assert "segment 3: Its match was not filled in. It may mean the opposite." in said
    assert "segment 9: The placeholders differ: the memory has {name} {count}" in said
    validate(data, "xliff-core-1.2-strict.xsd")


@pytest.mark.parametrize(
    ("new", "opposite"),
    [("Move {b} to {a}.", True), ("Please move {b} to {a}.", True), ("To {b}, move {a}.", False)],
)
def test_exchanged_placeholders_may_mean_the_opposite(new, opposite):
    assert may_be_opposite("Move {a} to {b}.", new, ()) == opposite


def test_another_variety_of_the_language_is_not_filled_in(fill, capsys):
    before = (FILES / "new-zh-cn.xlf").read_bytes()
    assert fill(before, ".xlf", FILES / "zh-tw.tmx") == before
    assert "another variety" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("declared", "written", "newline"),
    [("UTF-8", "UTF-8", "\r\n"), ("CHARSET", "UTF-8", "\n"), ("ISO-8859-1", "ISO-8859-1", "\n")],
)
def test_po_changes_only_in_its_empty_messages(fill, declared, written, newline):
    before, after = (
        PO.format(charset, *it).replace("\n", newline).encode(written)
        for charset, it in ((declared, BEFORE_PO), (written, AFTER_PO))
    )
    assert fill(before, ".po") == after
    if not shutil.which("msgfmt"):
        pytest.skip("msgfmt is not on PATH")
    for options, expected in ([], "One file"), (["--use-fuzzy"], "Eine Datei"):
        subprocess.run(["msgfmt", "--check", *options, "out.po", "-o", "out.mo"], check=True)
        with Path("out.mo").open("rb") as file:
            assert gettext.GNUTranslations(file).npgettext("list", "One file", "", 1) == expected


def test_a_second_run_keeps_what_the_translator_has_finished(fill):
    before = PO.format("UTF-8", *BEFORE_PO).encode()
    filled = fill(before, ".po")
    assert fill(before, ".po") == filled
    Path("out.po").write_bytes(filled.replace(b"#, fuzzy\n", b""))
    with pytest.raises(SystemExit, match=r"finished translations .* --overwrite"):
        fill(before, ".po")
    assert fill(before, ".po", "memory.tmx", "--overwrite") == filled


def test_letters_that_a_po_file_cannot_hold_are_not_lost(fill, capsys):
    Path("memory.tmx").write_text(tmx({"One file": "Eine Datei…"}), "utf-8")
    before = PO.format("ISO-8859-1", *BEFORE_PO).encode("latin-1")
    assert fill(before, ".po") == before
    assert "msgconv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new.txt memory.tmx -o out.xlf", "neither XLIFF nor PO"),
        ("new.po memory.tmx -o out.xlf", "Name the output out.po"),
        ("new.po new.txt -o out.po", "is no memory"),
        ("new.po memory.tmx -o new.po", "also an input"),
        ("new.po two.tmx -o out.po", "names no target language, and the memory has fr, de"),
    ],
)
def test_mistakes_name_their_remedy(fill, command, line, message):
    Path("new.txt").write_text("One file\n")
    Path("new.po").write_text('msgid "One file"\nmsgstr ""\n')
    Path("two.tmx").write_text(tmx(MEMORY).replace('"de"', '"fr"', 1), "utf-8")
    with pytest.raises(SystemExit, match=message):
        command("rank", *line.split())


@pytest.mark.parametrize(
    ("old", "translation", "new", "expected", "flag"),
    [
        ("{a} of {b}", "{b}: {a}", "{b} of {a}", "{b}: {a}", ""),
        (
            "{a} of {b}",
            "{b}: {a}, {a}",
            "{x} of {b}",
            "{b}: {x}, {x}",
            "has {a}, and this segment {x}",
        ),
        ("%s of %s", "%2$s: %1$s", "%s of %s", "%2$s: %1$s", ""),
        ("%s of %d", "%2$d: %1$s", "%s of %u", "%2$u: %1$s", "has %d, and this segment %u"),
        ("%s of %d", "%2$d: %1$s", "{a} of {b}", "{b}: {a}", "and this segment {a} {b}"),
        ("%d file", "Eine Datei", "%d file", "Eine Datei", ""),
        ("Save", "Sichern", "Save %s", "Sichern %s", "has none, and this segment %s"),
        ("Go <b>on</b>", "<b>Weiter</b>", "Go on", "Weiter", "tags differ"),
        ("Go on", "Weiter", " <i>Go on</i>", " <i>Weiter</i>", "tags differ"),
        ("<b>Go</b> on", "<b>Geh</b> vor", "Go <b>on</b>", "<b>Geh</b> vor", "around other words"),
        ("Pick <none>", "<keine> wählen", "Pick <none>", "<keine> wählen", ""),
    ],
)
def test_codes_are_carried_over(old, translation, new, expected, flag):
    old, new = Tagged.of(old), Tagged.of(new)
    assert "".join(getattr(it, "text", it) for it in carried(old, translation, new)) == expected
    flags = " ".join(code_flags(old, new))
    assert flag in flags if flag else not flags


def test_a_code_that_looks_like_no_markup_is_found_by_its_absence():
    old = Tagged.of("Press [b]Start[/b] now", "Press Start now")
    pieces = carried(old, "Jetzt [b]Start[/b] drücken", Tagged.of("Press Start now"))
    assert "".join(pieces) == "Jetzt Start drücken"


SCRAPS = st.lists(
    st.sampled_from(["<b>", "</b>", "<i>", "</i>", "<br/>", "{a}", "a & ", '<x id="9"/>'])
)
NESTED = st.recursive(
    st.sampled_from(
        ["word ", '<x id="#"/>', '<ph id="#">{b}</ph>', '<bx id="#"/>', '<ex id="#"/>']
    ),
    lambda inner: st.lists(inner, min_size=1).map(lambda it: f'<g id="#">{"".join(it)}</g>'),
    max_leaves=5,
)


@given(SCRAPS, SCRAPS, st.lists(NESTED, max_size=4))
def test_any_match_gives_a_target_with_just_the_source_s_elements(
    tmp_path_factory, old, target, new
):
    source = re.sub("#", lambda it: str(it.start()), "".join([*new, "end"]))
    (path := tmp_path_factory.mktemp("form") / "new.xlf").write_text(
        f'<xliff><file><trans-unit id="1"><source>{source}</source></trans-unit></file></xliff>'
    )
    with open_table(path, one_column=True) as table:
        form, (row,) = form_of(table, "de"), table.rows()
    (slot,) = form.slots
    segment = Tagged.of(row.cells[0], row.texts[0], slot.codes)
    pieces = carried(Tagged.of("".join(old)), "".join(["Wort", *target]), segment)
    sides = etree.XML(form.filled([slot.edits(pieces, "")])).find(".//trans-unit")
    ours, theirs = (
        sorted((it.tag, it.get("id")) for it in side.iterdescendants()) for side in sides
    )
    assert ours == theirs
