import gzip
import shutil
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from treesim.errors import ResourceError
from treesim.resources.cache import cache_dir, file_sha256
from treesim.text.vectors import files
from treesim.text.vectors.files import file_vectors

WORDS = ["the", "Dog", "café", "1984", ",", *(f"w{number}" for number in range(40))]


def pack(file, packing):
    if packing == "gz":
        file.write_bytes(gzip.compress(file.read_bytes()))
    elif packing:
        return shutil.make_archive(f"{file.parent}-packed", packing, file.parent)
    return file


@pytest.mark.parametrize("packing", [None, "gz", "zip", "gztar"])
@pytest.mark.parametrize(("binary", "header"), [(True, True), (False, True), (False, False)])
def test_files_written_by_gensim_read_as_gensim_reads_them(tmp_path, packing, binary, header):
    file = tmp_path / "vectors"
    written = KeyedVectors(7)
    written.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 7)))
    written.save_word2vec_format(str(file), binary=binary, write_header=header)
    expected = KeyedVectors.load_word2vec_format(str(file), binary=binary, no_header=not header)
    vectors = file_vectors(pack(file, packing))
    np.testing.assert_array_equal(vectors.embed(WORDS), expected[WORDS])
    assert vectors.row("cat") is None


def read(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    return file_vectors(tmp_path / "vectors")


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b". . . 1 2\na 3 4\n", ". . ."),
        (b"route 66 1 2\r\na 3 4 \r\nb 5 6\r\n", "route 66"),
        (b"web 2.0\t1\t2\na\t3\t4\n", "web 2.0"),
        ("\u00a0 1 2\na 3 4\n".encode(), "\u00a0"),
        (b"2 2\nb " + np.float32([1, 2]).tobytes() + b"\na " + np.float32([3, 4]).tobytes(), "b"),
    ],
)
def test_awkward_keys_and_separators(tmp_path, content, key):
    assert read(tmp_path, content).embed([key, "a"]).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\n\nb 1\nc 1 2\n", "line 3 has 1 values, not 2"),
        (b"a 1\nb 1 2\nc 1 2\n", "line 1 has 1 values"),
        (b"a 1 2\nb 0.5 1 2\n", "line 2 has more than 2"),
        (b"a\t1\t2\nb\t5\t1\t2\n", "line 2 has more than 2"),
        (b"2 2\na 1 x\nb 1 2\n", "line 2 has 'x'"),
        (b"a 1 2\nb nan 2\n", "line 2 .* not finite"),
        (b"a 1 2\n\xe9 1 2\n", "line 2 is not UTF-8"),
        (b"3 2\na 1 2\n", "promises 3 vectors, and 1 follow"),
        (b"1 2\na \0\0\0\0\0", "ends inside entry 1"),
        (b"", "no vectors"),
        (gzip.compress(b"a 1 2\n" * 50, mtime=0)[:-12], "cannot be read"),
    ],
)
def test_a_fault_is_located_and_leaves_nothing_in_the_cache(tmp_path, content, message):
    with pytest.raises(ResourceError, match=message):
        read(tmp_path, content)
    left = cache_dir("vectors").glob(f"*{file_sha256(tmp_path / 'vectors')}")
    assert not list(left)


def test_an_archive_of_several_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        for name in "50d.txt", "100d.txt", "README":
            archive.writestr(name, "a 1 2\n")
    with pytest.raises(ResourceError, match=r"2 files \(50d.txt, 100d.txt\)"):
        file_vectors(tmp_path / "two.zip")


def test_a_repeated_word_keeps_its_first_vector(tmp_path, caplog):
    assert read(tmp_path, b"a 1 2\na 3 4\nb 5 6\n").matrix.tolist() == [[1, 2], [5, 6]]
    assert "1 entries" in caplog.text


def test_a_file_is_converted_once_for_each_content(tmp_path, monkeypatch):
    read(tmp_path, b"a 7 8\n")
    assert read(tmp_path, b"a 7 10\n").matrix.tolist() == [[7, 10]]
    monkeypatch.delattr(files, "read_vectors")
    assert read(tmp_path, b"a 7 8\n").matrix.tolist() == [[7, 8]]
