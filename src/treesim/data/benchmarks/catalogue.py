"""The data sets that have a name, each with its protocol for validation and overlap."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from treesim.data.benchmarks.corpora import read_rows, sick_pairs, sick_rows, stsb_pairs, year_pairs
from treesim.data.benchmarks.entailments import load_entailments
from treesim.data.benchmarks.jobs import JOBS, load_job
from treesim.data.benchmarks.sts2017 import load_sts2017
from treesim.data.overlap import remove_overlap, without_test_pairs
from treesim.data.pairs import STS_SCALE, Dataset, Pair, Scale
from treesim.errors import ConfigError

SICK_SCALE = Scale(1.0, 5.0)


def load_benchmark(name: str) -> Dataset:
    if name not in BENCHMARKS:
        raise ConfigError(f"There is no data set {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    return BENCHMARKS[name]()


def _sample() -> Dataset:
    splits: dict[str, list[Pair]] = {"train": [], "val": [], "test": []}
    _header, *rows = read_rows(Path(__file__).with_name("sample.tsv"))
    for split, subset, gold, first, second in rows:
        splits[split].append(Pair(first, second, float(gold), subset))
    return without_test_pairs(
        Dataset("sample", STS_SCALE, splits["train"], splits["val"], splits["test"])
    )


def _sick() -> Dataset:
    # Published figures use this split as it is, so its overlap is only counted.
    train, test = sick_pairs("train"), sick_pairs("test")
    overlap = len(train) - len(remove_overlap(train, test))
    labels = {"entailment": [row[-1] for row in sick_rows("test")]}
    splits = train, sick_pairs("val"), test
    return Dataset("sick", SICK_SCALE, *splits, overlap_kept=overlap, test_columns=labels)


def _stsb() -> Dataset:
    return without_test_pairs(
        Dataset("stsb", STS_SCALE, stsb_pairs("train"), stsb_pairs("val"), stsb_pairs("test"))
    )


def _yearly(year: int) -> Dataset:
    train = [pair for earlier in range(2012, year) for pair in year_pairs(earlier)]
    test = [replace(pair, subset=pair.domain) for pair in year_pairs(year)]
    return without_test_pairs(
        Dataset(f"sts{year}", STS_SCALE, train, test=test, aggregation="weighted")
    )


BENCHMARKS: dict[str, Callable[[], Dataset]] = {
    "sample": _sample,
    "sick": _sick,
    "stsb": _stsb,
    "sts2015": partial(_yearly, 2015),
    "sts2016": partial(_yearly, 2016),
    "sts2017": load_sts2017,
    "entailments": load_entailments,
    **{name: partial(load_job, name) for name in JOBS},
}
