import zipfile

import nltk
import pytest

from treesim.errors import ResourceError, ResourceUnavailableError
from treesim.text.lexicons import wordnet
from treesim.text.lexicons.wordnet import load_wordnet, synonyms, wordnet_identity


def tiny_wordnet(version):
    """The files of a WordNet with one sense."""
    parts = ("adj", "adv", "noun", "verb")
    files = {
        name: "" for part in parts for name in (f"index.{part}", f"data.{part}", f"{part}.exc")
    }
    return files | {
        "data.adj": f"  1 WordNet {version} Copyright\n",
        "index.noun": "cat n 1 0 1 0 00000000\npuss n 1 0 1 0 00000000\n",
        "data.noun": "00000000 05 n 02 cat 0 puss 0 000 | a pet\n",
    }


def write(folder, version):
    folder.mkdir(parents=True)
    for name, text in tiny_wordnet(version).items():
        (folder / name).write_text(text)


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """A machine with no WordNet. The list records calls of a downloader that always fails."""
    calls = []
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDERS", (tmp_path / "system",))
    monkeypatch.setattr(nltk, "download", lambda name, quiet: calls.append(name))
    return calls


def test_a_system_copy_loads_without_its_list_of_files(downloads, tmp_path):
    write(tmp_path / "system", "1.1")
    (sense,) = load_wordnet.__wrapped__().synsets("cats")
    assert (sense.lemma_names(), sense.lexname()) == (["cat", "puss"], "noun.animal")
    assert wordnet_identity() == "wordnet-1.1"


def test_nltks_copy_comes_before_the_systems(downloads, tmp_path):
    write(tmp_path / "system", "1.1")
    write(tmp_path / "nltk/corpora/wordnet", "2.2")
    assert wordnet_identity() == "wordnet-2.2"


def test_the_downloaders_archive_is_read(downloads, monkeypatch, tmp_path):
    def download(name, quiet):
        (tmp_path / "nltk/corpora").mkdir(parents=True)
        with zipfile.ZipFile(tmp_path / f"nltk/corpora/{name}.zip", "w") as archive:
            for file, text in tiny_wordnet("3.3").items():
                archive.writestr(f"wordnet/{file}", text)
        return True

    monkeypatch.delenv("TREESIM_MIRROR")
    monkeypatch.setattr(nltk, "download", download)
    assert wordnet_identity() == "wordnet-3.3"
    assert load_wordnet.__wrapped__().synsets("puss")[0].definition() == "a pet"


def test_a_mirror_rules_out_the_downloader(downloads):
    with pytest.raises(ResourceUnavailableError, match=r"TREESIM_MIRROR.*wordnet-base"):
        wordnet_identity()
    assert downloads == []


def test_a_failed_download_names_the_remedy(downloads, monkeypatch):
    monkeypatch.delenv("TREESIM_MIRROR")
    with pytest.raises(ResourceUnavailableError, match=r"could not fetch.*wordnet-base"):
        load_wordnet.__wrapped__()
    assert downloads == ["wordnet"]


def test_a_damaged_copy_is_named(downloads, tmp_path):
    write(tmp_path / "system", "1.1")
    (tmp_path / "system/index.verb").unlink()
    with pytest.raises(ResourceError, match="system does not load"):
        load_wordnet.__wrapped__()


@pytest.mark.wordnet
def test_synonyms_are_single_words_for_any_inflection():
    assert {"automobile", "car"} <= synonyms("cars")
    assert "cable_car" not in synonyms("cars")
    assert synonyms("zzxqy") == frozenset()
    assert load_wordnet().synset("rain.v.01").lexname() == "verb.weather"
