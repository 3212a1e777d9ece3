"""The aligned Tree-LSTM as a user meets it: trained by a recipe, saved, loaded and explained."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import Pair
from treesim.features.analysis import Analysis
from treesim.text.parsing.parser import Parser

FAMILY = "model.features.treelstm"
ALIGNED = ["model=treelstm_aligned", "data=sample"]
BUDGET = "The council approved the budget on Monday."
REJECTED = "On Monday, the council rejected the budget after a long debate."


@pytest.fixture(scope="module")
def run(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("aligned")
    train(folder, *ALIGNED, f"{FAMILY}.ensemble=2", f"{FAMILY}.network.max_epochs=8")
    return folder


@pytest.fixture(scope="module")
def scorer(run):
    return treesim.load(run)


def test_it_learns_and_a_loaded_model_gives_the_runs_scores(run, scorer):
    table = pd.read_csv(run / "predictions.tsv", sep="\t")
    assert np.corrcoef(table.predicted, table.gold)[0, 1] > 0.6
    assert scorer.score(table[["first", "second"]]) == pytest.approx(table.predicted, abs=1e-3)


def test_the_score_is_the_mean_of_lightnings_checkpoints(run, scorer):
    pairs = load_benchmark("sample").test[:20]
    nodes = scorer.model.families["treelstm"].maker_.inputs(Analysis(pairs, Parser(True)))
    scores = []
    for path in (run / "checkpoints").iterdir():
        network = treesim.SimilarityModule.load_from_checkpoint(path).network.eval()
        with torch.no_grad():
            scores.append(network.expectation(network(network.make_batch(nodes, range(20))).exp()))
    assert len(scores) > 1
    assert not torch.allclose(*scores[:2], atol=0.01)
    assert scorer.score(pairs) == pytest.approx(np.mean(scores, axis=0), abs=1e-4)


def test_scoring_and_explaining_import_no_torch(run):
    program = (
        # spaCy imports torch if it can, unless treesim may hide it.
        "from treesim.runtime.imports import claim_process; claim_process();"
        "import sys, treesim; scorer = treesim.load(sys.argv[1]);"
        "scorer.score([('A dog runs.', 'A cat sleeps.')]); scorer.explain('A dog.', 'A cat.');"
        "print(sorted({'torch', 'lightning', 'dgl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, run], text=True) == "[]\n"


def test_scores_are_symmetric_and_do_not_depend_on_the_batch(scorer):
    pairs = [(each.first, each.second) for each in load_benchmark("sample").test]
    together = scorer.score(pairs)
    assert scorer.score([each[::-1] for each in pairs]) == pytest.approx(together, abs=1e-6)
    assert [scorer.score([each])[0] for each in pairs[:5]] == pytest.approx(together[:5], abs=1e-6)


@pytest.mark.parametrize("text", ["", "Dog", "It rains. We stay in. Why?", "zzqx vvwk", "?!"])
def test_odd_text_has_a_finite_score_and_explanation(scorer, text):
    for other in text, BUDGET:
        why = scorer.explain(text, other)
        assert 0 <= why.score <= 5
        assert np.isfinite([each.cost for each in why.phrases]).all()


def test_the_phrases_that_differ_cost_the_most_in_either_order(scorer):
    why, back = scorer.explain(BUDGET, REJECTED), scorer.explain(REJECTED, BUDGET)
    shares = {
        tuple(
            " ".join(words[token] for token in own)
            for words, own in zip(why.tokens, (each.first, each.second), strict=True)
        ): each.share
        for each in why.phrases
    }
    assert shares["approved", "rejected"] + shares["", "after a long debate"] > 0.7
    assert shares["The council", "the council"] < 0.15
    assert sum(shares.values()) == pytest.approx(1)
    assert {each.mirrored() for each in back.phrases} == set(why.phrases)


def test_compare_shows_the_phrases_in_each_form(run, command, tmp_path, capsys):
    typed = REJECTED.replace("long", "<b>long</b>")
    command("compare", "--model", run, "--html", tmp_path / "page.html", BUDGET, typed)
    assert "What each phrase cost" in capsys.readouterr().out
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "What each phrase cost" in page
    assert "<b>long" not in page
    command("compare", "--model", run, "--json", BUDGET, REJECTED)
    phrases = json.loads(capsys.readouterr().out)["phrases"]
    assert ([2], [5]) in [(each["first"], each["second"]) for each in phrases]


def test_a_low_score_has_a_reason_though_no_rule_has_one(run):
    why = treesim.load(run).explain(BUDGET, BUDGET.lower())
    assert why.score < 4
    assert [each.kind for each in why.differences] == ["meaning"]


def test_the_stack_exports_the_score_out_of_fold(stack_run):
    family = treesim.load(stack_run).model.families["treelstm"]
    table = pd.read_parquet(stack_run / "features" / "train.parquet")
    pairs = list(map(Pair, table["first"], table.second))
    nodes = family.maker_.inputs(Analysis(pairs, Parser(True)))
    by_fold = np.reshape([each.predict(nodes) for each in family.networks_], (3, -1, len(pairs)))
    own = by_fold.mean(axis=1)[table.fold, np.arange(len(pairs))]
    assert family.maker_.settings.aligned
    assert table["treelstm.score"].to_numpy() == pytest.approx(own, abs=1e-6)


def test_a_students_vectors_are_saved_with_the_network(train, tmp_path):
    train(tmp_path, *ALIGNED, f"{FAMILY}.student=fast", f"{FAMILY}.ensemble=1")
    table, scorer = pd.read_csv(tmp_path / "predictions.tsv", sep="\t"), treesim.load(tmp_path)
    assert scorer.model.families["treelstm"].maker_.student
    assert scorer.score(table[["first", "second"]]) == pytest.approx(table.predicted, abs=1e-3)


def test_a_tuned_student_gives_the_cosine_that_is_part_of_the_score(train, tmp_path):
    lexical = "student=fast", "ensemble=1", "network.lexical=true", "network.single=true"
    added = f"+{FAMILY}.tuning=20", f"+{FAMILY}.cosine_share=0.25"
    train(tmp_path, *ALIGNED, *(f"++{FAMILY}.{each}" for each in lexical), *added)
    scorer, pairs = treesim.load(tmp_path), load_benchmark("sample").train
    family, texts = scorer.model.families["treelstm"], [it.typed for it in pairs]

    def cosines(model):
        return np.diag(model.similarity(*(model.encode(it) for it in zip(*texts, strict=True))))

    gold = [pair.gold for pair in pairs]
    tuned, before = (np.corrcoef(cosines(it), gold)[0, 1] for it in (scorer, treesim.load("fast")))
    assert tuned > before + 0.02
    nodes = family.maker_.inputs(Analysis(pairs, Parser(True)))
    expected = 0.75 * family.networks_[0].predict(nodes) + 0.25 * 5 * cosines(scorer)
    # `encode` splits a few words otherwise than the parser does.
    assert np.median(abs(family.predict(nodes) - expected)) < 0.002
    assert scorer.explain(BUDGET, REJECTED).alignment


def test_pretraining_on_the_runs_own_pairs_is_refused(train, tmp_path):
    with pytest.raises(SystemExit, match="includes every pair of sample"):
        train(tmp_path, *ALIGNED, f"{FAMILY}.pretrain=sample")


def test_pretraining_starts_the_network_and_never_sees_the_runs_pairs(train, tmp_path):
    sample = load_benchmark("sample")
    rows = [(each.second.upper(), each.first, each.gold) for each in sample.train[::6]]
    pd.DataFrame(rows, columns=["first", "second", "score"]).to_csv(
        tmp_path / "own.csv", index=False
    )
    own = ["model=treelstm_aligned", "data=file", f"data.train={tmp_path / 'own.csv'}"]
    own += [f"{FAMILY}.ensemble=1", f"{FAMILY}.similarity=vectors"]
    cold = train(tmp_path / "cold", *own)
    warm = train(tmp_path / "warm", *own, f"{FAMILY}.pretrain=sample")
    assert warm["val"]["pearson"] > cold["val"]["pearson"] + 0.1
    seen = treesim.load(tmp_path / "warm").model.families["treelstm"].seen_pairs()
    assert len(seen) == len(sample.train) + len(sample.val) - len(rows)


def test_the_stack_can_still_train_the_papers_network(train, tmp_path):
    paper = f"{FAMILY}.network.aligned=false", f"{FAMILY}.ensemble=1", "model.features.rtm=null"
    train(tmp_path, "data=sample", *paper)
    assert treesim.load(tmp_path).explain(BUDGET, REJECTED).phrases == []


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["model.network_share=2"], "from 0 to 1"),
        (["+model.cap=0.78"], "what the conflicts family finds"),
        (["+model.rewrite=always"], "true or false"),
        (["model=baseline", "+model.network_share=0.3"], "needs the family treelstm"),
        (["model=treelstm", f"+{FAMILY}.network.structure=chain"], "aligned is false"),
        (["model=treelstm", f"+{FAMILY}.student=fast"], "Only the aligned"),
        (["model=treelstm_aligned", f"+{FAMILY}.tuning=1"], "needs a student"),
        (["model=stack", f"{FAMILY}.student=fast", f"+{FAMILY}.tuning=1"], "leak into the folds"),
    ],
)
def test_settings_that_cannot_work_are_refused(command, tmp_path, overrides, message):
    with pytest.raises(SystemExit, match=message):
        command("train", "data=sample", f"output_dir={tmp_path}", *overrides)
