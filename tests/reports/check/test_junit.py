import json
from xml.etree import ElementTree

import pytest

ROWS = [
    ["a", "maps", "Capital of France?", "Paris", "Paris"],
    ["b", "gases", "Which gases?", "oxygen \x1b[0m <b>&", "- oxygen\n- argon"],
    ["b", "gases", "Which gases?", "neon", ""],
]


def test_each_row_is_a_case_whose_message_has_the_failing_points(command, tmp_path):
    names = "id", "topic", "question", "answer", "reference"
    lines = [json.dumps(dict(zip(names, row, strict=True))) for row in ROWS]
    (source := tmp_path / "replies.jsonl").write_text("\n".join(lines))
    options = "--junit", tmp_path / "ci" / "report.xml", "--by", "topic", "--fail-under", 0.9
    with pytest.raises(SystemExit, match="3"):
        command("check", source, "--model", "fast", *options)
    (suite,) = ElementTree.parse(options[1]).getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [
        (it.get("classname"), it.get("name"), [f.get("message") for f in it]) for it in suite
    ] == [
        ("maps", "a: Capital of France?", []),
        ("gases", "b: Which gases?", ['Missing: "argon".']),
        ("gases", "b: Which gases? (2)", ["There is no reference, so there is no verdict."]),
    ]
    assert r"Answer: oxygen \x1b[0m <b>&" in suite[1][0].text
