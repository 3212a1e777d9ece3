"""The commands of docs/jobs.md give the tables that it shows."""

import csv
import io
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "jobs.md").read_text(encoding="utf-8")
STEPS = re.findall(r"```sh\ntreesim (.*)\n```\n\n((?:\|.*\n)+)", PAGE)


def test_the_page_shows_every_job():
    assert [line.split()[0] for line, _ in STEPS] == ["score", "score", "rank", "dedupe"]


@pytest.mark.parametrize(("line", "shown"), STEPS, ids=[line.split()[0] for line, _ in STEPS])
def test_a_command_prints_what_the_page_shows(command, line, shown, monkeypatch, capsys, no_data):
    monkeypatch.chdir(ROOT)
    command(*shlex.split(line))
    printed = capsys.readouterr().out
    delimiter = "\t" if "\t" in printed else ","
    rows = csv.DictReader(io.StringIO(printed), delimiter=delimiter)
    names, _, *body = (
        [cell.strip() for cell in row.split("|")[1:-1]] for row in shown.splitlines()
    )
    for row, cells in zip(rows, body, strict=True):
        for name, cell in zip(names, cells, strict=True):
            if name == "similarity" and cell:
                assert float(row[name]) == pytest.approx(float(cell), abs=0.1)
            else:
                assert row[name] == cell
