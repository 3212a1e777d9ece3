"""Readers for machine translations whose quality people have rated: WMT17 and MLQE-PE."""

import tarfile

from treesim.data.benchmarks.corpora import read_rows
from treesim.data.pairs import Pair
from treesim.resources.download import fetch

_WMT17 = "AIPHES/ACL20-Reference-Free-MT-Evaluation/WMT17/testset"
_WMT17_LANGUAGES = ("cs", "de", "fi", "lv", "ru", "tr", "zh")
_MLQE_LANGUAGES = ("et", "ro")


def wmt17_pairs() -> list[Pair]:
    """Each translation beside its reference. The label is the raters' z-score."""
    return [
        Pair(translation, reference, float(rating), pair)
        for language in _WMT17_LANGUAGES
        for pair, _source, translation, reference, rating, _bleu in read_rows(
            fetch(f"{_WMT17}/testset_{language}-en.tsv")
        )[1:]
    ]


def mlqe_pairs(split: str) -> list[Pair]:
    """Each source sentence beside its translation into English."""
    return [
        Pair(source, translation, rating, f"{language}-en", languages=(language, "en"))
        for language in _MLQE_LANGUAGES
        for source, translation, rating in _rated(language, split)
    ]


def post_edit_pairs() -> list[Pair]:
    """Each translation of MLQE-PE's training split beside its correction, if it needed one."""
    return [
        Pair(translation, corrected, rating)
        for language in _MLQE_LANGUAGES
        for translation, corrected, (_, _, rating) in zip(
            _lines("post-editing", language, "train", ".mt"),
            _lines("post-editing", language, "train", ".pe"),
            _rated(language, "train"),
            strict=True,
        )
        if translation != corrected
    ]


def _rated(language: str, split: str) -> list[tuple[str, str, float]]:
    """The raters' mean is from 0 to 100, and is given from 0 to 5."""
    rows = [line.split("\t") for line in _lines("direct-assessments", language, split, ".tsv")[1:]]
    return [(row[1], row[2], float(row[4]) / 20) for row in rows]


def _lines(kind: str, language: str, split: str, suffix: str) -> list[str]:
    path = fetch(f"sheffieldnlp/mlqe-pe/data/{kind}/{split}/{language}-en-{split}.tar.gz")
    with tarfile.open(path) as archive:
        (name,) = (each for each in archive.getnames() if each.endswith(suffix))
        file = archive.extractfile(name)
        assert file is not None
        return file.read().decode().removesuffix("\n").split("\n")
