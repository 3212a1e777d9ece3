"""Indexes of examples/faq.csv that commit efb6644 built, beside the matches that it found."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.scoring.scorer import Scorer

SAVED = Path(__file__).with_name("efb6644")
FAQ = Path(__file__).parents[3] / "examples" / "faq.csv"


def rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.mark.parametrize(("model", "retrained"), [("best", False), ("fast", False), ("fast", True)])
def test_a_saved_index_opens_searches_and_grows(model, retrained, command, tmp_path, monkeypatch):
    if retrained:  # a later release, whose vectors have another length and order
        encode = Scorer.encode
        monkeypatch.setattr(
            Scorer, "encode", lambda *it: np.pad(encode(*it)[:, ::-1], [(0, 0), (0, 8)])
        )
    folder = shutil.copytree(SAVED / model, tmp_path / "index")
    index, saved = treesim.Index.load(folder), rows(SAVED / f"{model}.tsv", "\t")
    assert index.texts == [row["question"] for row in rows(FAQ)]
    found = index.search(queries := [row["query"] for row in saved[::2]], top=2)
    # A later version of the model finds the same rows, in the order of its own scores.
    for query, matches in zip(queries, found, strict=True):
        then = [int(row["index"]) for row in saved if row["query"] == query]
        scores = index.scorer.score([(query, index.texts[it]) for it in then])
        assert [it.index for it in matches] == [then[it] for it in np.argsort(-scores)]

    own = index.search(index.texts, top=1, candidates=1)
    vectors = index.scorer.encode(index.texts)
    np.testing.assert_allclose(index.collection.meaning.vectors, vectors, atol=0.03)
    assert [matches[0].index for matches in own] == list(range(8))

    (tmp_path / "new.csv").write_text("id,question\nnew,Do you sell gift cards?\n")
    command("index", tmp_path / "new.csv", "-o", folder, "--add")
    for source in FAQ, tmp_path / "new.csv":
        command("rank", source, folder, "--top", 1, "-o", out := tmp_path / f"out-{source.name}")
        assert [row["match_id"] for row in rows(out)] == [row["id"] for row in rows(source)]


def test_saved_mails_are_compared_without_their_furniture(command, tmp_path, caplog):
    """This one holds files/signed-tickets.csv."""
    folder = shutil.copytree(SAVED / "mails", tmp_path / "index")
    (found,) = treesim.Index.load(folder).search(["The staff portal is down."], floor=5)
    assert [it.index for it in found] == [0, 1, 3]
    assert found[1].text.endswith("Field Sales")
    assert "encoded again" in caplog.text
    command("index", folder, "-o", folder)
    caplog.clear()
    assert len(treesim.Index.load(folder)) == 4
    assert not caplog.text
