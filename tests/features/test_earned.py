import subprocess
import sys

import pytest

from treesim.data.pairs import Pair
from treesim.differences.veto import Veto
from treesim.encoders.transformer import Transformer
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Findings, build_family, use_device
from treesim.scoring.reasons import reasons_for
from treesim.text.parsing.parser import Parser
from treesim.text.reading import read_pair

SETTINGS = {"kind": "earned_conflicts", "similarity": "vectors", "entities": False}


def analysed(*pairs):
    read = [read_pair(Pair(*each), False, True, "small") for each in pairs]
    return Analysis(read, Parser(pipeline="small"))


@pytest.mark.parametrize("parse", [True, False])
def test_a_saved_veto_decides_and_a_vetoed_conflict_is_never_a_reason(tmp_path, parse):
    only_alone = Veto(None, {"any": {"constant": -5, "nothing_else": 10}}, {"any": 0.5})
    only_alone.save(tmp_path / "veto.json")
    family = build_family(SETTINGS | {"parse": parse}, "small")
    family.load(tmp_path)
    analysis = analysed(
        ("He rang the bell.", "She rang the bell."),
        ("He rang the old bell.", "She rang the bell."),
        ("He paid $5 for it.", "He paid $6 for it today."),
    )
    assert family.transform(analysis)["decisive"].tolist() == [1, 0, 1]
    findings = [Findings(tuple(it.words for it in pair)) for pair in analysis.sentences]
    family.explain(analysis, findings)
    reasons = [reasons_for(*each, 0.5) for each in zip(analysis.pairs, findings, strict=True)]
    assert [[it.kind for it in each].count("pronoun") for each in reasons] == [1, 0, 0]
    assert any('"He" against "She"' in each.description for each in reasons[1])


def test_the_veto_with_no_judge_keeps_near_copies_and_clears_rewordings():
    family = build_family(SETTINGS | {"veto": "fast", "shades": False}, "small")
    analysis = analysed(
        ("The warranty does not cover frost.", "The warranty covers frost."),
        ("Loosen the screw.", "Tighten the screw."),
        ("The clinic opens on Monday.", "The clinic opens on Friday."),
        ("The baker never left the village.", "The baker stayed in the village all his life."),
        ("Only Ana has a key to the shed.", "Nobody but Ana has a key for the shed."),
    )
    assert all(family.proposals(analysis)[1])
    columns = family.transform(analysis)
    assert list(columns) == ["decisive", "decisive_scaled"]
    assert columns["decisive"].tolist() == [1, 1, 1, 0, 0]


def test_only_a_judge_makes_the_family_heavy():
    families = [build_family(SETTINGS | {"veto": name}) for name in ("fast", "best")]
    assert [(it.forks, use_device([it], "cpu")) for it in families] == [(1, 0), (0, 1)]
    program = f"""
import sys
from treesim.features.family import build_family
build_family({SETTINGS | {"veto": "fast"}}, "small").resources()
assert not {{"scipy", "tokenizers", "onnxruntime"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_unknown_veto_is_refused():
    with pytest.raises(ConfigError, match="no veto 'mine'"):
        build_family(SETTINGS | {"veto": "mine"}).resources()


@pytest.mark.slow
def test_the_judge_clears_a_paraphrase_and_reads_each_doubtful_pair_once(monkeypatch):
    family, read, run = build_family(SETTINGS, "small"), [], Transformer.run
    monkeypatch.setattr(
        Transformer, "run", lambda it, inputs, *rest: read.extend(inputs) or run(it, inputs, *rest)
    )
    analysis = analysed(
        ("The warranty does not cover frost.", "The warranty leaves frost without cover."),
        ("Ravi sold the boat to Mia in May.", "In May, Mia purchased the boat."),
        ("The warranty does not cover frost.", "The warranty covers frost."),
        ("The warranty lasts 2 years.", "The warranty lasts 3 years."),
    )
    doubted = sum(map(bool, family.proposals(analysis)[1][:3]))
    assert doubted > 1
    assert family.transform(analysis)["decisive"].tolist() == [0, 0, 1, 1]
    family.explain(analysis, [Findings() for _ in analysis.pairs])
    assert len(read) == doubted
