"""A job parses each sentence once, in whichever process."""

import os
import pickle

import pytest

from treesim.runtime import parallel
from treesim.text.parsing.parser import Parser

TEXTS = [f"A {animal} has {count} legs." for animal in ("dog", "fly") for count in range(200, 298)]


@pytest.fixture
def parsed(monkeypatch, tmp_path):
    """Each process and text that reached the parser, since the last call."""
    log, parse = tmp_path / "parsed", Parser._parse_block

    def logged(self, texts):
        with log.open("a") as file:
            file.write("".join(f"{os.getpid()}\t{text}\n" for text in texts))
        return parse(self, texts)

    def since():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return [tuple(line.split("\t")) for line in lines]

    monkeypatch.setattr(Parser, "_parse_block", logged)
    return since


def test_what_a_fork_parsed_is_not_parsed_again(fast, parsed, monkeypatch):
    first, second = (list(zip(TEXTS, TEXTS[at:], strict=False)) for at in (1, 3))
    expected, scorer = fast.score(second), fast.remembering(1000)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)
    parsed()
    scorer.score([*first[::2], *[(f"Is it {it}?", "No.") for it in range(40)]])
    assert len({process for process, _ in parsed()}) == 2
    assert scorer.score(second) == pytest.approx(expected, abs=1e-9)
    assert parsed() == []


def test_the_parses_that_were_used_last_stay(parsed):
    parser, (a, b, c) = Parser(memory=2, pipeline="small"), TEXTS[:3]
    first = parser.parse([a, b])
    assert parser.parse([a]) == first[:1]
    parser.parse([c]), parsed()
    parser.parse([a, b, c])
    assert [text for _, text in parsed()] == [b]
    assert a.encode() not in pickle.dumps(parser)
