import gzip
from itertools import islice

import pytest

from treesim.data import pools
from treesim.errors import ConfigError, DataError


def write(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_corpus_is_its_tidied_lines(tmp_path, pack):
    file = write(tmp_path / "corpus", pack("\ufeffone  two\r\n\nthree\u2028four\none two".encode()))
    assert list(pools.read_corpus(file)) == ["one two", "three four", "one two"]


def test_blank_lines_do_not_shift_aligned_files(tmp_path):
    files = write(tmp_path / "en", b"a\n\nc\n"), write(tmp_path / "es", b"x\ny\nz")
    assert list(pools.read_parallel(*files)) == [("a", "x"), ("c", "z")]


def test_unequal_files_name_the_shorter(tmp_path):
    files = write(tmp_path / "long", b"a\nb\n"), write(tmp_path / "short", b"x\n")
    for order in files, files[::-1]:
        with pytest.raises(DataError, match="short ends after line 1"):
            list(pools.read_parallel(*order))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        (b" \n\n", "is empty"),
        (b"fine\ncaf\xe9\n", "Line 2 .* not UTF-8"),
        (gzip.compress(b"some text\n" * 50, mtime=0)[:-12], "cannot be read"),
    ],
)
def test_a_bad_corpus_is_explained(tmp_path, content, message):
    file = tmp_path / "corpus" if content is None else write(tmp_path / "corpus", content)
    with pytest.raises(DataError, match=message):
        list(pools.read_corpus(file))


def test_identities_need_no_file(no_data):
    languages = "es", "ar", "tr"
    sides = {name: set(pools.monolingual_identity(name)) for name in ("en", *languages)}
    assert all(sides.values())
    assert sum(map(len, sides.values())) > len(set().union(*sides.values()))  # two-column files
    with pytest.raises(ConfigError, match="es, ar, tr"):
        pools.parallel("de")


@pytest.mark.real_data
def test_pairs_are_distinct_with_english_first():
    pairs = list(pools.parallel("ar"))
    assert len(set(pairs)) == len(pairs)
    assert ("Run!", "اركض!") in pairs
    assert sum(english.isascii() for english, _ in pairs) > 0.9 * len(pairs)
    assert list(pools.monolingual("ar")) == list(dict.fromkeys(arabic for _, arabic in pairs))


@pytest.mark.real_data
def test_the_zipped_pool_is_read():
    assert ("Go.", "Vaya.") in islice(pools.parallel("es"), 20_000, None)
