import os

import pytest

from treesim.errors import ResourceError
from treesim.resources.cache import cache_dir, file_sha256


def test_the_variable_moves_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "moved"))
    assert cache_dir("a", "b") == tmp_path / "moved" / "a" / "b"
    assert (tmp_path / "moved" / "a" / "b").is_dir()


def test_a_cache_that_cannot_be_created_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "file"))
    with pytest.raises(ResourceError, match="Set TREESIM_CACHE"):
        cache_dir("data")


def test_a_read_only_cache_names_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop the root user
    with pytest.raises(ResourceError, match=r"read-only.*TREESIM_CACHE"):
        cache_dir()


def test_file_sha256_matches_the_standard_test_vector(tmp_path):
    (tmp_path / "abc").write_bytes(b"abc")
    expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert file_sha256(tmp_path / "abc") == expected
