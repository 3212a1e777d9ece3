"""JUnit XML, which CI servers show as tests: a case for each answer."""

import logging
import re
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from treesim.checking.verdict import STATED
from treesim.runtime.atomic import atomic_file
from treesim.tasks.check.file import Tally
from treesim.tasks.check.output import Checked
from treesim.tasks.identity import known_columns

log = logging.getLogger(__name__)

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_NAME = 200


def write_junit(path: Path, tally: Tally) -> None:
    """A case's name does not depend on its place, so a server can follow it from run to run."""
    title, naming = _legal(Path(tally.name).name), known_columns(tally.sheet.other_names)
    root, copies = Element("testsuites", name="treesim"), Counter[tuple[str, str]]()
    suite = SubElement(root, "testsuite", name=title)
    for checked in tally.kept:
        entry, totals = checked.entry, tally.totals
        group = totals.group_of(entry).label if totals and totals.named else Path(title).stem
        whose = " ".join(filter(None, (entry.others[at].text.strip() for at in naming)))
        name = " ".join(": ".join(filter(None, [whose, entry.item])).split())[:_LONGEST_NAME]
        copies[group, name] += 1
        name += f" ({copies[group, name]})" * (copies[group, name] > 1)
        case = SubElement(suite, "testcase", classname=_legal(group), name=_legal(name), time="0")
        if not checked.verdict.correct:
            kind = checked.verdict.verdict or "no reference"
            failure = SubElement(case, "failure", message=_legal(_message(checked)), type=kind)
            failure.text = _legal(_details(checked, tally.sheet.table.where(entry.row.line)))
    failed = sum(not it.verdict.correct for it in tally.kept)
    for each in root, suite:
        each.attrib |= {"tests": str(len(tally.kept)), "failures": str(failed), "errors": "0"}
    suite.attrib |= {"skipped": "0", "time": "0"}
    indent(root)
    with atomic_file(path) as draft:
        ElementTree(root).write(draft, "utf-8", xml_declaration=True)
    log.info("Wrote the test report %s.", path)


def _message(checked: Checked) -> str:
    found = checked.verdict
    failing = [
        f'{it.state.capitalize()}: "{it.text}".' for it in found.points if it.state != STATED
    ]
    if checked.decision:
        return " ".join([f"A person marked it {found.verdict}.", *failing])
    return " ".join(failing or found.reasons or found.flags)


def _details(checked: Checked, place: str) -> str:
    case, found, before = checked.entry.case, checked.verdict, checked.before
    lines = [
        ("Question", case.question),
        ("Answer", case.answer or "(empty)"),
        *(("Reference", it) for it in case.references),
        ("Reasons", " ".join(found.reasons)),
        ("Flags", " ".join(found.flags)),
        ("Correct before", before.shown if before and checked.change == "worse" else ""),
    ]
    doubt = ["The checker is doubtful."] * checked.is_open
    return "\n".join([place, *(f"{name}: {text}" for name, text in lines if text), *doubt])


def _legal(text: str) -> str:
    """XML cannot hold these characters in any form, so they are spelled out."""
    return _FORBIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)
