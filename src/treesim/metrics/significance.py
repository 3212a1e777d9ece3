"""How sure a figure is, and whether two systems' figures differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import t as student

from treesim.runtime.progress import track

RESAMPLES = 10_000
LEVEL = 0.95
_COUNTS_AT_ONCE = 1_000_000
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Bootstrap:
    """The official figure of some runs. Indexing it with a list of runs keeps their pairing."""

    observed: np.ndarray  # by run
    resampled: np.ndarray  # by resample and run; NaN where undefined
    freedom: int  # pairs less domains

    def __getitem__(self, runs: Sequence[int]) -> "Bootstrap":
        return Bootstrap(self.observed[list(runs)], self.resampled[:, list(runs)], self.freedom)


@dataclass(frozen=True)
class PairedDifference:
    value: float
    low: float
    high: float
    p: float


def bootstrap(
    predicted: ArrayLike,
    gold: ArrayLike,
    subsets: Sequence[str],
    aggregation: str,
    resamples: int = RESAMPLES,
    measure: str = "pearson",
) -> Bootstrap:
    """`predicted` has a row for each run. All runs get the same resamples, on every call.

    Where the figure is a mean over subsets, each subset is resampled by itself, at its own size.
    """
    scores = np.atleast_2d(np.asarray(predicted, dtype=np.float64)).T
    gold = np.asarray(gold, dtype=np.float64)
    names = np.zeros(len(gold)) if aggregation == "pooled" else np.asarray(subsets)
    domains = [np.flatnonzero(names == name) for name in np.unique(names)]
    random = np.random.default_rng(0)
    figures = np.zeros((1 + resamples, scores.shape[1]))
    for rows in domains:
        size = len(rows)
        weight = 1 / len(domains) if aggregation == "mean" else size / len(gold)
        of_counts = {"pearson": _pearson_of, "auc": _auc_of}[measure](scores[rows], gold[rows])
        figures[:1] += weight * of_counts(np.ones((1, size)))
        step = max(1, _COUNTS_AT_ONCE // size)
        for start in track(range(1, len(figures), step), "Resampling"):
            block = figures[start : start + step]
            draws = random.integers(size, size=(len(block), size))
            draws += size * np.arange(len(block))[:, None]
            counts = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
            block += weight * of_counts(counts.astype(np.float64))
    return Bootstrap(figures[0], figures[1:], len(gold) - len(domains))


def interval(seeds: Bootstrap) -> tuple[float, float] | None:
    """The percentile interval of the seeds' mean. It covers the choice of test pairs alone."""
    means = seeds.resampled.mean(axis=1)
    if (defined := _defined(means)) is None:
        return None
    low, high = np.quantile(means[defined], [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(low), float(high)


def paired_test(system: Bootstrap, baseline: Bootstrap) -> PairedDifference | None:
    """A two-sided t test of the difference between two means over seeds.

    Its variance is that of the difference over shared resamples of the test pairs, plus that of
    each mean over its seeds. Degrees of freedom are Satterthwaite's.
    """
    differences = system.resampled.mean(axis=1) - baseline.resampled.mean(axis=1)
    if (defined := _defined(differences)) is None:
        return None
    value = float(system.observed.mean() - baseline.observed.mean())
    variance = float(differences[defined].var(ddof=1))
    doubt = variance**2 / system.freedom
    for side in system, baseline:
        if (seeds := len(side.observed)) > 1:
            spread = side.observed.var(ddof=1) / seeds
            # Seeds also differ by luck on these very pairs, which resampling has already counted.
            shifts = side.resampled[defined] - side.observed
            counted = shifts.var(axis=1, ddof=1).mean() / seeds
            if spread > counted:
                variance += spread - counted
                doubt += spread**2 / (seeds - 1)
    error = variance**0.5
    if error < _ROUNDING:
        same = abs(value) < _ROUNDING
        return (
            PairedDifference(0.0, 0.0, 0.0, 1.0)
            if same
            else PairedDifference(value, value, value, 0.0)
        )
    freedom = variance**2 / doubt
    margin = float(student.ppf((1 + LEVEL) / 2, freedom) * error)
    p = float(2 * student.sf(abs(value) / error, freedom))
    return PairedDifference(value, value - margin, value + margin, p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them stays at the chosen level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return [float(p) for p in adjusted]


def _pearson_of(scores: np.ndarray, gold: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """From how often each resample holds each pair, to its figure for each run."""
    x, y = _standardised(scores), _standardised(gold[:, None])
    terms = np.hstack([x, x * x, x * y, y, y * y]) / len(gold)
    return lambda counts: _pearson(counts @ terms)


def _auc_of(scores: np.ndarray, gold: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The same for the area under ROC. A tie counts half."""
    yes, no = np.flatnonzero(gold == gold.max()), np.flatnonzero(gold < gold.max())
    runs = []
    for own in scores.T:
        rising = no[own[no].argsort()]
        runs.append(
            (rising, *(own[rising].searchsorted(own[yes], end) for end in ("left", "right")))
        )

    def areas(counts: np.ndarray) -> np.ndarray:
        wins, of_yes = [], counts[:, yes]
        for rising, below, up_to in runs:
            beaten = np.pad(counts[:, rising].cumsum(axis=1), ((0, 0), (1, 0)))
            wins.append((of_yes * (beaten[:, below] + beaten[:, up_to])).sum(axis=1) / 2)
        contests = of_yes.sum(axis=1) * (len(gold) - of_yes.sum(axis=1))
        return (np.array(wins) / np.where(contests > 0, contests, np.nan)).T

    return areas


def _standardised(columns: np.ndarray) -> np.ndarray:
    """Pearson ignores scale and offset, but sums of squares would lose digits to them."""
    varies = np.ptp(columns, axis=0) > 0
    return (columns - columns.mean(axis=0)) * varies / np.where(varies, columns.std(axis=0), 1)


def _pearson(moments: np.ndarray) -> np.ndarray:
    x, xx, xy = np.hsplit(moments[:, :-2], 3)
    y, yy = np.hsplit(moments[:, -2:], 2)
    x_variance, y_variance = xx - x * x, yy - y * y
    defined = (x_variance > _ROUNDING) & (y_variance > _ROUNDING)
    return np.asarray((xy - x * y) / np.sqrt(np.where(defined, x_variance * y_variance, np.nan)))


def _defined(figures: np.ndarray) -> np.ndarray | None:
    """Which resamples have a figure, unless so many lack one that the rest would mislead."""
    defined = np.isfinite(figures)
    return defined if defined.mean() >= 0.99 else None
