"""From runs to ranked rows, each measured and tested against its table's baseline."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from treesim.errors import ConfigError
from treesim.metrics.significance import PairedDifference, bootstrap, holm, interval, paired_test
from treesim.reports.leaderboard.runs import PAIR_COLUMNS, Run, find_runs, parse_settings
from treesim.reports.leaderboard.settings import (
    configuration,
    has_setting,
    setting,
    short_names,
    varying_settings,
)


@dataclass
class Standing:
    """One configuration, with a run for each seed."""

    runs: list[Run]
    settings: Mapping[str, str]
    number: int = 0
    interval: tuple[float, float] | None = None
    difference: PairedDifference | None = None
    adjusted_p: float | None = None
    errors: pd.DataFrame | None = None  # its figures for each group of test pairs

    def mean(self, split: str) -> float:
        return float(np.mean([run.figure(split) for run in self.runs]))

    def spread(self, split: str) -> float:
        figures = [run.figure(split) for run in self.runs]
        return float(np.std(figures, ddof=1)) if len(figures) > 1 else np.nan

    @property
    def jobs(self) -> str:
        return ", ".join(run.name for run in self.runs)


@dataclass
class Leaderboard:
    """The rows that share their test pairs, and so can be compared."""

    rows: list[Standing]
    baseline: Standing | None = None
    baseline_named: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def example(self) -> Run:
        return self.rows[0].runs[0]


@dataclass(frozen=True)
class Report:
    folder: Path
    rankings: Sequence[Leaderboard]
    failures: Sequence[Standing]
    names: Mapping[str, str]  # a short name for each key that varies


def build_report(folder: Path, baseline: str | None) -> Report:
    runs = find_runs(folder)
    varying = varying_settings(runs)
    failures, by_test = [], defaultdict(list)
    for run, settings in zip(runs, varying, strict=True):
        if run.failure:
            seed = setting(run, "seed")
            failures.append(Standing([run], settings | ({} if seed is None else {"seed": seed})))
        else:
            by_test[_test_key(run)].append(Standing([run], settings))
    rankings = [_rank(rows) for rows in by_test.values()]
    rows = [row for ranking in rankings for row in ranking.rows]
    for number, row in enumerate(rows, start=1):
        row.number = number
    keys = dict.fromkeys(key for row in (*rows, *failures) for key in row.settings)
    report = Report(folder, rankings, failures, short_names(list(keys)))
    if baseline is not None:
        _name_baselines(report, baseline)
    for ranking in rankings:
        _measure(ranking)
        ranking.notes += _caveats(ranking.rows)
    return report


def _test_key(run: Run) -> tuple[str, ...]:
    if run.predictions is None:
        data = {k: v for k, v in (run.config.get("data") or {}).items() if k != "trees"}
        return run.metrics["data"], repr(data)
    hashes = pd.util.hash_pandas_object(run.predictions[PAIR_COLUMNS], index=False).to_numpy()
    return run.metrics["data"], run.metrics["aggregation"], hashlib.sha256(hashes).hexdigest()


def _rank(singles: Sequence[Standing]) -> Leaderboard:
    rows: dict[tuple[str, int], Standing] = {}
    repeats: Counter[tuple[str, str | None]] = Counter()
    validated = [run.metrics["val"] for single in singles for run in single.runs]
    # A combined figure cannot be ranked against the plain one of a run with no added sources.
    if not all("combined" in figures for figures in validated if figures):
        for figures in filter(None, validated):
            figures.pop("combined", None)
    for single in singles:
        (run,) = single.runs
        # A seed that was run twice is no new evidence, so it starts a row of its own.
        repeats[trial := (configuration(run), setting(run, "seed"))] += 1
        rows.setdefault((trial[0], repeats[trial]), Standing([], single.settings)).runs.append(run)
    ranking = Leaderboard(
        sorted(rows.values(), key=lambda r: -np.nan_to_num(r.mean("val"), nan=-2))
    )
    if max(repeats.values()) > 1:
        ranking.notes.append("A run that repeats another's settings and seed has its own row.")
    return ranking


def _name_baselines(report: Report, wanted: str) -> None:
    for ranking in report.rankings:
        rows = [row for row in ranking.rows if _is_named(row, wanted, report)]
        if len(rows) > 1:
            raise ConfigError(
                f"The baseline {wanted!r} fits rows {', '.join(str(row.number) for row in rows)}. "
                f"Add a setting, or name one, as in row={rows[0].number}."
            )
        if rows:
            ranking.baseline, ranking.baseline_named = rows[0], True
        else:
            ranking.notes.append(f"No row of this table is the named baseline, {wanted}.")
    if not any(ranking.baseline for ranking in report.rankings):
        failed = any(_is_named(row, wanted, report) for row in report.failures)
        keys = f" (these vary: {', '.join(report.names.values())})" if report.names else ""
        raise ConfigError(
            f"The baseline {wanted!r} fits {'only jobs without results' if failed else 'no run'}. "
            f"Name it by key=value{keys}, by a job's folder, or as row=NUMBER."
        )


def _is_named(row: Standing, wanted: str, report: Report) -> bool:
    full_keys = {short: key for key, short in report.names.items()}

    def is_job(run: Run, name: str) -> bool:
        # A bare name means a job, even if the working folder has something of that name.
        is_path = "/" in name and Path(name).expanduser().resolve() == run.folder.resolve()
        return is_path or Path(name) == Path(run.name)

    def fits(run: Run, key: str, value: str) -> bool:
        if key in ("row", "job"):
            return value == str(row.number) if key == "row" else is_job(run, value)
        return has_setting(run, full_keys.get(key, key), value)

    terms = (parse_settings(wanted) or {"job": wanted}).items()
    return any(all(fits(run, *term) for term in terms) for run in row.runs)


def _measure(ranking: Leaderboard) -> None:
    pairs, rows = ranking.example.predictions, ranking.rows
    if pairs is None:
        ranking.baseline = None
        return
    tables = [run.predictions for row in rows for run in row.runs]
    figures = bootstrap(
        [table["predicted"] for table in tables if table is not None],
        pairs["gold"],
        pairs["subset"].tolist(),
        ranking.example.metrics["aggregation"],
        measure=ranking.example.measure("test"),
    )
    ends = np.cumsum([len(row.runs) for row in rows])
    seeds = {
        row.number: figures[range(end - len(row.runs), end)]
        for row, end in zip(rows, ends, strict=True)
    }
    ranking.baseline = (ranking.baseline or rows[0]) if len(rows) > 1 else None
    for row in rows:
        row.interval = interval(seeds[row.number])
        if ranking.baseline and row is not ranking.baseline:
            row.difference = paired_test(seeds[row.number], seeds[ranking.baseline.number])
    adjusted = iter(holm([row.difference.p for row in rows if row.difference]))
    for row in rows:
        row.adjusted_p = next(adjusted) if row.difference else None


def _caveats(rows: Sequence[Standing]) -> list[str]:
    """The runs' own notes, and whatever makes the ranking less than it seems."""
    notes: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        own = [str(note) for run in row.runs for note in run.metrics["notes"]]
        if len(rows) > 1 and np.isnan(row.mean("val")):
            own.append("Not ranked, for want of a validation figure.")
        if row.interval is None and row.runs[0].predictions is not None:
            own.append("No interval or test: a domain has too few pairs, or constant scores.")
        for note in dict.fromkeys(own):
            notes[note].append(row.number)
    caveats = [
        note if len(numbers) == len(rows) else f"{_row_list(numbers)}: {note}"
        for note, numbers in notes.items()
    ]
    if len({val.get("n") for row in rows for run in row.runs if (val := run.metrics["val"])}) > 1:
        caveats.append("These rows were validated on different pairs, so their order is rough.")
    return caveats


def _row_list(numbers: Sequence[int]) -> str:
    return f"Row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
