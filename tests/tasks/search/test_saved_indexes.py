"""Indexes of examples/faq.csv that commit efb6644 built, beside the matches that it found.

format1 and format2 have a graph too, and the vectors of fast's version 3.
"""

import csv
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.scoring.scorer import Scorer
from treesim.tasks import models
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.shortlist import meaning

SAVED = Path(__file__).with_name("efb6644")
FAQ = Path(__file__).parents[3] / "examples" / "faq.csv"
MODELS = Path(__file__).parents[2] / "model" / "format1"
ADAPTED = MODELS / "efb6644-fast-adapted" / "model"


def rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.fixture
def retrain(monkeypatch):
    """Gives the shipped fast vectors of another length and order. Returns the texts it encodes."""
    encode = Scorer.encode

    def start(length=150):
        encoded = []

        def later(self, texts):
            if self.name != "fast":
                return encode(self, texts)
            encoded.extend(texts)
            return encode(self, texts, truncate_dim=length)[:, ::-1]

        monkeypatch.setattr(Scorer, "encode", later)
        return encoded

    return start


def finds_every_row(index):
    """By its vector, and by a query that is no copy of it."""
    nearest = index.collection.meaning.nearest(index.collection.encode(index.texts), 1)
    found = index.search([text.lower() for text in index.texts], top=1, candidates=1)
    pairs = [(it.numbers[0], matches[0].index) for it, matches in zip(nearest, found, strict=True)]
    return pairs == [(row, row) for row in range(len(index))]


@pytest.mark.parametrize(("model", "retrained"), [("best", False), ("fast", False), ("fast", True)])
def test_a_saved_index_opens_searches_and_grows(model, retrained, command, tmp_path, retrain):
    if retrained:
        retrain()
    folder = shutil.copytree(SAVED / model, tmp_path / "index")
    index, saved = treesim.Index.load(folder), rows(SAVED / f"{model}.tsv", "\t")
    assert index.texts == [row["question"] for row in rows(FAQ)]
    found = index.search(queries := [row["query"] for row in saved[::2]], top=2)
    # A later version of the model finds the rows that it scores highest, among them the best then.
    for query, matches in zip(queries, found, strict=True):
        then = [int(row["index"]) for row in saved if row["query"] == query]
        scores = index.scorer.score([(query, text) for text in index.texts])
        assert [it.index for it in matches] == np.argsort(-scores)[:2].tolist()
        assert matches[0].index in then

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
    caplog.set_level(logging.INFO, "treesim")
    folder = shutil.copytree(SAVED / "mails", tmp_path / "index")
    (found,) = treesim.Index.load(folder).search(["The staff portal is down."], floor=5)
    assert [it.index for it in found] == [0, 1, 3]
    assert found[1].text.endswith("Field Sales")
    assert "encoded again" in caplog.text
    command("index", folder, "-o", folder)
    caplog.clear()
    assert len(treesim.Index.load(folder)) == 4
    assert not caplog.text


@pytest.fixture(params=["format1", "format2"])
def earlier(request, tmp_path, monkeypatch):
    monkeypatch.setattr(meaning, "EXACT", 4)
    return shutil.copytree(SAVED.with_name(request.param), tmp_path / "index")


def test_new_vectors_are_made_once_and_the_index_stays_as_it_was(earlier, retrain):
    for path in earlier.iterdir():
        path.chmod(0o600 if path.name.startswith("rows") else 0o644)
    before = {path: path.read_bytes() for path in earlier.iterdir()}
    for length in 150, 100:
        encoded = retrain(length)
        first = treesim.Index.load(earlier)
        assert set(first.texts) < set(encoded)
        encoded.clear()
        second = treesim.Index.load(earlier)
        assert set(first.texts).isdisjoint(encoded)
        assert second.collection.meaning.saved_graph() == first.collection.meaning.saved_graph()
        assert (len(second), finds_every_row(second)) == (8, True)
    assert all(path.read_bytes() == data for path, data in before.items())
    (added,) = set(earlier.iterdir()) - set(before)
    assert added.stat().st_mode & 0o777 == 0o600

    added.write_bytes(added.read_bytes()[:-9])
    index = treesim.Index.load(earlier)
    assert finds_every_row(index)
    index.remove([0]), index.add(["Do you sell gift cards?"]), index.save(earlier)
    assert not added.exists()
    index = treesim.Index.load(earlier)
    assert (len(index), finds_every_row(index)) == (8, True)


def test_an_earlier_index_opens_without_write_permission(earlier, retrain, monkeypatch, caplog):
    def refuse(*_):
        raise PermissionError

    retrain(), monkeypatch.setattr(files, "atomic_file", refuse)
    assert finds_every_row(treesim.Index.load(earlier))
    assert "each time" in caplog.text


def test_a_slow_reader_leaves_nothing_of_rows_that_were_removed(earlier, retrain):
    retrain()
    seen, index = files.digest_in(earlier), treesim.Index.load(earlier)
    data = files.read_renewed(earlier, seen)
    index.remove([0]), index.save(earlier)
    after = set(earlier.iterdir())
    assert data
    assert files.write_renewed(earlier, seen, data)
    assert set(earlier.iterdir()) == after


def test_an_adapted_model_opens_an_index_of_any_version(earlier, retrain):
    retrain()
    assert finds_every_row(treesim.Index.load(earlier, model=ADAPTED))
    treesim.Index.load(earlier).save(earlier)
    assert finds_every_row(treesim.Index.load(earlier, model=ADAPTED))


def test_an_index_outlives_the_vectors_that_its_model_borrowed(retrain, tmp_path):
    texts = [row["question"] for row in rows(FAQ)]
    treesim.Index.build(texts, model=MODELS / "small-pipeline").save(tmp_path)
    retrain()
    index = treesim.Index.load(tmp_path)
    assert index.collection.meaning.vectors.shape == (8, 150)
    assert index.search(texts[3:4], top=1, candidates=2)[0][0].index == 3


def test_what_was_adapted_from_an_earlier_fast_needs_nothing_of_this_one(monkeypatch, tmp_path):
    find = models.find_model
    monkeypatch.setattr(
        models, "find_model", lambda it: None if it in ("fast", "fast-checker") else find(it)
    )
    texts = [row["question"] for row in rows(FAQ)]
    treesim.Index.build(texts[:5], model=ADAPTED).save(tmp_path)
    (index := treesim.Index.load(tmp_path)).add(texts[5:])
    assert (index.texts, finds_every_row(index)) == (texts, True)
    checker = MODELS / "efb6644-checker-adapted"
    assert len(treesim.check(["It is in Paris."], ["Paris"], model=checker)) == 1
