import csv
import errno
import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.scoring.scorer import Scorer
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.shortlist import meaning

PAIRS = load_benchmark("sample").test[:60]
TEXTS, QUERIES = ["", *(it.second for it in PAIRS)], [it.first for it in PAIRS[:8]]
FAQ = Path(__file__).parents[3] / "examples" / "faq.csv"


@pytest.fixture
def saved(fast, tmp_path):
    treesim.Index.build(TEXTS, model=fast).save(tmp_path / "index")
    return tmp_path / "index"


@pytest.fixture
def faq(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("index", FAQ, "-o", "faq", "--model", "fast")
    Path("new.csv").write_text(
        "text,team\nHow can I reset the password?,IT\n"
        "My parcel is lost,Post\nMy parcel has been lost,Post\n"
    )


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("exact", [20_000, 10])
def test_an_index_that_grew_searches_as_rank_does(fast, tmp_path, monkeypatch, exact):
    expected = treesim.rank(QUERIES, TEXTS, model=fast, top=3, floor=1)
    monkeypatch.setattr(meaning, "EXACT", exact)
    treesim.Index.build(TEXTS[:40], model="fast").save(tmp_path)
    index, encoded, encode = treesim.Index.load(tmp_path), [], Scorer.encode
    with monkeypatch.context() as patch:
        patch.setattr(Scorer, "encode", lambda self, it: encode(self, encoded.extend(it) or it))
        index.add(TEXTS[40:])
    assert set(encoded) == set(TEXTS[40:]) - set(TEXTS[:40])
    index.save(tmp_path)
    assert len(list(tmp_path.glob("[!.]*"))) == 3 + (exact == 10)
    for each in index, treesim.Index.load(tmp_path), pickle.loads(pickle.dumps(index)):
        assert (each.texts, len(each)) == (TEXTS, 61)
        assert each.search(QUERIES, top=3, floor=1) == expected


def test_an_empty_index_can_be_saved_and_filled(fast, tmp_path):
    treesim.Index.build([], model=fast).save(tmp_path)
    index = treesim.Index.load(tmp_path)
    assert index.search(["A dog."]) == [[]]
    index.add(["A dog."])
    assert index.search(["A dog."])[0][0].index == 0


def test_format_1_opens_whole(command, tmp_path):
    """It was built from examples/faq.csv with fast, and has a graph."""
    folder = shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "index")
    assert treesim.Index.load(folder).texts == [row["question"] for row in rows(FAQ)]
    command("rank", FAQ, folder, "--top", 1, "-o", tmp_path / "out.csv")
    assert all(row["match_id"] == row["id"] for row in rows(tmp_path / "out.csv"))


def test_a_graph_that_usearch_cannot_read_is_built_again(monkeypatch, caplog, fast):
    monkeypatch.setattr(meaning, "EXACT", 10)
    vectors, search = fast.encode(TEXTS), meaning.VectorSearch()
    search.restore(vectors, b"another release" * 20)
    assert "built again" in caplog.text
    assert search.nearest(vectors[5:6], 1)[0].numbers == [5]


def test_another_model_is_told_how_to_rebuild(command, faq):
    with pytest.raises(
        SystemExit, match=r"fast, version \d.*best.*: treesim index faq -o faq"
    ) as stop:
        command("rank", "new.csv", "faq", "--model", "best")
    command(*str(stop.value).split(": treesim ")[1].split())
    command("rank", "new.csv", "faq", "--top", 1, "-o", "out.csv")
    assert treesim.Index.load("faq").scorer.name == "best"
    assert "password" in rows("out.csv")[0]["match_question"]


def test_another_model_with_the_same_vectors_is_named(saved, caplog):
    (other := treesim.load("fast")).model.name = "mine"
    assert treesim.Index.load(saved, model=other).search(TEXTS[1:2])[0][0].index == 1
    assert "this model is mine" in caplog.text


def test_a_model_that_has_moved_can_be_named(fast, tmp_path):
    fast.save(tmp_path / "mine")
    treesim.Index.build(TEXTS[:3], model=tmp_path / "mine").save(tmp_path / "index")
    assert len(treesim.Index.load(tmp_path / "index")) == 3
    (tmp_path / "mine").rename(tmp_path / "moved")
    with pytest.raises(treesim.TreesimError, match=r"no longer at.*--model"):
        treesim.Index.load(tmp_path / "index")
    assert len(treesim.Index.load(tmp_path / "index", model=tmp_path / "moved")) == 3


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("rows-*", lambda it: it[:-9], "checksum. Restore"),
        ("vectors-*", lambda it: it[:-1] + b"!", "checksum. Rebuild"),
        ("index.json", lambda it: it[:50], "is damaged"),
        ("index.json", lambda it: it.replace(b'"column": 0', b'"column": 1'), "has changed"),
        ("index.json", lambda it: it.replace(b'"format": 2', b'"format": 3'), "Upgrade"),
    ],
)
def test_damage_is_named(saved, name, change, message):
    (path,) = saved.glob(name)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(treesim.TreesimError, match=message):
        treesim.Index.load(saved)


def test_lost_vectors_are_rebuilt_from_the_texts(command, saved):
    next(saved.glob("vectors-*")).unlink()
    command("index", saved, "-o", saved)
    assert treesim.Index.load(saved).texts == TEXTS


@pytest.mark.parametrize("file", range(3))
def test_a_full_disk_leaves_the_earlier_index(saved, monkeypatch, file):
    before, index, calls = set(saved.iterdir()), treesim.Index.load(saved), iter(range(9))

    def fill(_):
        if next(calls) == file:
            raise OSError(errno.ENOSPC, "No space left on device")

    index.add(["One more."])
    monkeypatch.setattr(os, "fsync", fill)
    with pytest.raises(OSError, match="No space"):
        index.save(saved)
    assert set(saved.iterdir()) == before
    assert treesim.Index.load(saved).texts == TEXTS


def test_a_kill_leaves_the_earlier_index_and_the_next_save_tidies_up(saved):
    code = f"""if True:
        import os, treesim
        index, calls = treesim.Index.load({str(saved)!r}), iter(range(9))
        index.add(["One more."])
        os.fsync = lambda _: next(calls) == 2 and os._exit(9)
        index.save({str(saved)!r})"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert len(list(saved.iterdir())) > 4
    index = treesim.Index.load(saved)
    assert index.texts == TEXTS
    index.save(saved)
    listed = json.loads((saved / "index.json").read_text())["files"].values()
    assert {it.name for it in saved.iterdir()} - {".lock"} == {
        "index.json",
        *(it["name"] for it in listed),
    }


def test_a_second_writer_is_refused_and_a_reader_is_not(saved):
    first, second = treesim.Index.load(saved), treesim.Index.load(saved)
    with files.writing(saved):
        assert len(treesim.Index.load(saved)) == 61
        with pytest.raises(treesim.TreesimError, match="Another job is writing"):
            second.save(saved)
    first.add(["Mine."]), second.add(["Theirs."]), first.save(saved)
    with pytest.raises(treesim.TreesimError, match="Another job has changed"):
        second.save(saved)
    assert treesim.Index.load(saved).texts[-1] == "Mine."


def test_a_folder_of_other_things_is_left_alone(fast, tmp_path):
    (tmp_path / "index.json").write_text("{}")
    with pytest.raises(treesim.TreesimError, match="not part of an index"):
        treesim.Index.build(["A dog."], model=fast).save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.json"]


def test_the_columns_of_added_files_are_kept_with_their_types(command, faq):
    book = openpyxl.Workbook()
    book.active.append(["Opened", "ID", "Subject"])
    book.active.append([datetime(2024, 5, 1, 9), 77, "My parcel is lost"])
    book.save("more.xlsx")
    command("index", "more.xlsx", "-o", "faq", "--add")
    shutil.move("faq", "moved")
    command("rank", "new.csv", "moved", "--top", 1, "-o", "out.xlsx")
    names, *found = openpyxl.load_workbook("out.xlsx").active.values
    assert " ".join(names[4:9]) == "match_id match_question match_Opened match_line match_file"
    assert found[1][4:9] == (77, "My parcel is lost", datetime(2024, 5, 1, 9), 2, "more.xlsx")
    assert found[0][8] == "faq.csv"


def test_forgetting_add_replaces_nothing(command, faq):
    with pytest.raises(SystemExit, match=r"lose 8 of its 8 rows. Use --add"):
        command("index", "new.csv", "-o", "faq", "--model", "fast")
    command("index", FAQ, "-o", "faq")  # the same rows again
    assert treesim.Index.load("faq").scorer.name == "fast"
    command("index", "new.csv", "-o", "faq", "--add")
    with pytest.raises(SystemExit, match=r"lose 3 of its 11 rows"):
        command("index", FAQ, "-o", "faq", "--model", "fast")
    assert len(treesim.Index.load("faq")) == 11
    command("index", "new.csv", "-o", "faq", "--model", "fast", "--overwrite")
    assert len(treesim.Index.load("faq")) == 3


def test_saving_over_another_index_loses_no_row_or_column(fast, saved, faq):
    other = treesim.Index.build(TEXTS[:9], model=fast)
    with pytest.raises(treesim.TreesimError, match=r"would lose 52 .*overwrite=True"):
        other.save(saved)
    with pytest.raises(treesim.TreesimError, match="would lose 8"):  # their IDs
        treesim.Index.build(treesim.Index.load("faq").texts, model=fast).save("faq")
    assert treesim.Index.load(saved).texts == TEXTS
    treesim.Index.build([*TEXTS, "One more."], model=fast).save(saved)
    other.save(saved, overwrite=True)
    assert treesim.Index.load(saved).texts == TEXTS[:9]


@pytest.mark.parametrize("exact", [20_000, 10])
def test_threads_share_an_index(fast, tmp_path, monkeypatch, exact):
    monkeypatch.setattr(meaning, "EXACT", exact)
    index = treesim.Index.build(TEXTS[:1], model=fast)

    def work(start):
        index.add(own := TEXTS[start : start + 3])
        index.save(tmp_path)
        return [matches[0] for matches in index.search(own, top=1, candidates=2)]

    with ThreadPoolExecutor(4) as pool:
        found = [match for matches in pool.map(work, range(1, 61, 3)) for match in matches]
    loaded = treesim.Index.load(tmp_path)
    assert [loaded.texts[it.index] for it in found] == [it.text for it in found] == TEXTS[1:]
    assert sorted(loaded.texts) == sorted(TEXTS)
    vectors = fast.encode(loaded.collection.texts)
    np.testing.assert_allclose(loaded.collection.meaning.vectors, vectors, atol=1e-3)


def test_two_commands_that_add_at_once_take_turns(faq):
    Path("more.csv").write_text("text\nThe lift is stuck\n")
    with files.writing(Path("faq")):
        jobs = [
            subprocess.Popen(
                [sys.executable, "-m", "treesim", "index", name, "-o", "faq", "--add"],
                stderr=subprocess.PIPE,
                text=True,
            )
            for name in ("new.csv", "more.csv")
        ]
        assert all(any("Waiting" in line for line in job.stderr) for job in jobs)
    for job in jobs:
        job.communicate()
    assert [job.returncode for job in jobs] == [0, 0]
    assert len(treesim.Index.load("faq")) == 8 + 3 + 1


def test_a_private_index_stays_private_as_it_grows(command, faq, monkeypatch):
    for path in Path("faq").iterdir():
        path.chmod(0o600 if path.name.startswith("rows") else 0o640)
    monkeypatch.setattr(meaning, "EXACT", 10)
    command("index", "new.csv", "-o", "faq", "--add")
    modes = {it.name[:4]: it.stat().st_mode & 0o777 for it in Path("faq").glob("[!.]*")}
    assert modes == {"inde": 0o640, "rows": 0o600, "vect": 0o640, "grap": 0o600}


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_depends_only_on_the_vectors(monkeypatch, seed):
    monkeypatch.setattr(meaning, "EXACT", 200)
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(1500, 24))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
    whole, grown = meaning.VectorSearch(), meaning.VectorSearch()
    whole.restore(vectors, b"")
    for part in np.split(vectors, np.sort(random.choice(1500, 6))):
        grown.add(part)
        grown.link()
        grown.nearest(vectors[:4], 3)
        grown = pickle.loads(pickle.dumps(grown)) if random.random() < 0.7 else grown
    assert grown.saved_graph() == whole.saved_graph()
    assert [it.numbers for it in grown.nearest(vectors, 1)] == [[at] for at in range(1500)]


def test_new_rows_are_checked_against_the_index_and_each_other(command, faq):
    command("dedupe", "new.csv", "--index", "faq", "-o", "out.csv")
    found = [(it["group"], it["is_representative"], it["in_index"]) for it in rows("out.csv")]
    assert found == [("1", "no", "yes"), ("2", "yes", "no"), ("2", "no", "no")]
    assert "password" in rows("out.csv")[0]["match_question"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rank new.csv faq --collection-column id", "Leave out --collection-column"),
        ("rank new.csv .", "not an index"),
        ("rank new.csv faq --all", "give a floor"),
        ("index new.csv -o nowhere --add", "no such folder"),
        ("index new.csv -o nowhere --remove", "no such folder"),
        ("index new.csv -o faq --remove", "The index has: id, question"),
        ("index new.csv -o faq --remove --add", "neither --add"),
        ("index new.csv -o new.csv", "is a file"),
        ("index new.csv -o .", "not part of an index"),
        ("dedupe new.csv --index new.csv", "not an index"),
    ],
)
def test_mistakes_name_their_remedy(command, faq, line, message):
    with pytest.raises(SystemExit, match=message):
        command(*line.split())


@pytest.mark.parametrize("exact", [20_000, 10])
def test_an_index_with_rows_removed_is_one_that_never_had_them(fast, tmp_path, monkeypatch, exact):
    monkeypatch.setattr(meaning, "EXACT", exact)
    texts, gone = [*TEXTS, TEXTS[3]], {0, 3, 17, 60}
    (index := treesim.Index.build(texts, model=fast)).save(tmp_path / "cut")
    index.remove(np.array(sorted(gone)))
    index.save(tmp_path / "cut")
    left = [text for at, text in enumerate(texts) if at not in gone]
    fresh = treesim.Index.build(left, model=fast)
    assert treesim.Index.load(tmp_path / "cut").texts == left
    assert index.search(QUERIES, top=3) == fresh.search(QUERIES, top=3)
    assert index.collection.meaning.saved_graph() == fresh.collection.meaning.saved_graph()
    assert not any(TEXTS[17].encode() in it.read_bytes() for it in (tmp_path / "cut").iterdir())


def test_an_index_can_be_emptied_but_not_of_rows_that_it_lacks(saved):
    index = treesim.Index.load(saved)
    for wrong in [1, 61], [-1], ["1"], [True], 3:
        with pytest.raises(treesim.TreesimError, match="list of positions"):
            index.remove(wrong)
    assert index.texts == TEXTS
    index.remove(range(61))
    index.save(saved)
    (index := treesim.Index.load(saved)).add(["A dog."])
    assert [it.text for it in index.search(["A dog."])[0]] == ["A dog."]


@pytest.mark.parametrize(
    ("listed", "options"),
    [
        ("4\n6\n99\n", []),
        ("status,ID\nclosed,4\nclosed,6\n", []),
        ("question\nDo you ship to Canada?\nDo you ship to Japan?\n", []),
        ("Do you ship to Canada?\nDo you ship to Japan?\n", ["--column", "question"]),
    ],
)
def test_the_command_removes_rows_by_id_or_text(command, faq, capsys, listed, options):
    Path("gone.csv").write_text(listed)
    command("index", "gone.csv", "-o", "faq", "--remove", *options)
    assert ("'99'" in capsys.readouterr().err) == ("99" in listed)
    assert len(treesim.Index.load("faq")) == 6
    assert not any(b"you ship" in it.read_bytes() for it in Path("faq").iterdir())
    with pytest.raises(SystemExit, match="nothing was removed"):
        command("index", "gone.csv", "-o", "faq", "--remove", *options)
