"""Readers for the published files of SICK, the STS Benchmark and the yearly STS tasks."""

import zipfile
from pathlib import Path
from typing import Literal

from treesim.data.pairs import Pair
from treesim.resources.download import fetch

Split = Literal["train", "val", "test"]

_STASIS = "alvations/stasis"
_SICK_FILES = {"train": "train", "val": "trial", "test": "test_annotated"}
_STSB_FILES = {"train": "train", "val": "dev", "test": "test"}
_STSB = "eduardofv/sts_eval/data/stsbenchmark"
STSB_TRAIN = f"{_STSB}/sts-train.csv"

# The sources in each release of a year. Only 2012 came with training data of its own.
_RELEASES: dict[int, dict[str, tuple[str, ...]]] = {
    2012: {
        "train": ("MSRpar", "MSRvid", "SMTeuroparl"),
        "gold": ("MSRpar", "MSRvid", "SMTeuroparl", "surprise.OnWN", "surprise.SMTnews"),
    },
    2013: {"gold": ("FNWN", "OnWN", "headlines")},
    2014: {"gold": ("OnWN", "deft-forum", "deft-news", "headlines", "images", "tweet-news")},
    2015: {"gold": ("answers-forums", "answers-students", "belief", "headlines", "images")},
    2016: {
        "gold": ("answer-answer", "headlines", "plagiarism", "postediting", "question-question")
    },
}


def read_rows(path: Path | zipfile.Path) -> list[list[str]]:
    """The cells of a benchmark's tab-separated file, in which quotes are ordinary text."""
    lines = path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    return [[cell.strip() for cell in line.split("\t")] for line in lines]


def sick_pairs(split: Split) -> list[Pair]:
    return [Pair(first, second, float(gold)) for _, first, second, gold, _ in sick_rows(split)]


def sick_rows(split: Split) -> list[list[str]]:
    """Each pair's ID, texts, score and entailment label."""
    return read_rows(fetch(f"{_STASIS}/SICK-data/SICK_{_SICK_FILES[split]}.txt"))[1:]


def stsb_pairs(split: Split) -> list[Pair]:
    """A split of the English STS Benchmark, in file order, with the genre as subset."""
    path = fetch(f"{_STSB}/sts-{_STSB_FILES[split]}.csv")
    return [
        # The files spell one genre both "main-forum" and "main-forums".
        Pair(first, second, float(gold), "forums" if "forum" in genre else genre.split("-")[1])
        for genre, _source, _year, _id, gold, first, second, *_credits in read_rows(path)
    ]


def year_pairs(year: int, unscored: bool = False) -> list[Pair]:
    """The scored English pairs of a year, in file order. With `unscored`, the others too, as 0.

    Subsets are named like `2014/headlines`, and 2012's training data like `2012-train/MSRpar`.
    """
    pairs = []
    for release, sources in _RELEASES[year].items():
        edition = f"{year}-train" if release == "train" else str(year)
        for source in sources:
            domain = source.removeprefix("surprise.")
            pairs += [
                Pair(first, second, float(gold or 0), f"{edition}/{domain}", domain)
                for gold, first, second, *_notes in source_rows(year, release, source)
                if gold or unscored  # the organisers scored only some of their pairs
            ]
    return pairs


def source_rows(year: int, release: str, source: str) -> list[list[str]]:
    """Rows that start with the gold score and the two sentences."""
    if year == 2016:
        return read_rows(fetch(f"brmson/dataset-sts/data/sts/semeval-sts/2016/{source}.test.tsv"))
    folder = f"{_STASIS}/STS-data/STS{year}-{release}"
    scores = read_rows(fetch(f"{folder}/STS.gs.{source}.txt"))
    sentences = read_rows(fetch(f"{folder}/STS.input.{source}.txt"))
    return [[score[0], *texts] for score, texts in zip(scores, sentences, strict=True)]
