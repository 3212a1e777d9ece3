"""Results as tables for the terminal."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from treesim.metrics.significance import LEVEL
from treesim.metrics.summary import TITLES, proper_measure

HEADINGS = {
    "auc": "AUC",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "mae": "MAE",
    "rae": "RAE",
    "maer": "MAER",
    "mraer": "MRAER",
}
_OVERALL = {"pooled": "all (pooled)", "weighted": "weighted mean", "mean": "mean"}


def print_results(metrics: Mapping[str, Any]) -> None:
    """One row for each test subset, then the overall and validation figures."""
    test, val, console = metrics["test"] or {}, metrics["val"] or {}, Console()
    table = _table(f"{metrics['model']} on {metrics['data']}", keys := _measures([test, val]))
    if test:
        if len(test["subsets"]) > 1:
            for name, row in test["subsets"].items():
                table.add_row(*_cells(name, row, keys))
            table.add_section()
        overall = f"test, {_OVERALL[metrics['aggregation']]}"
        table.add_row(*_cells(overall, test, keys), style="bold")
    if val:
        table.add_row(*_cells("validation", val, keys))
    console.print(table)
    if "combined" in val:
        others = {name: row for name, row in val["subsets"].items() if row["mae"] is None}
        table = _table("Validation of the other sources", keys := _measures(others.values()))
        for name, row in others.items():
            table.add_row(*_cells(name, row, keys))
        console.print(table)
    for sentence in _remarks(test, val):
        console.print(Text(sentence), soft_wrap=True)
    for note in metrics["notes"]:
        console.print(Text(note, style="bold"), soft_wrap=True)


def _table(title: str, keys: Sequence[str]) -> Table:
    table = Table(title=Text(title), box=box.SIMPLE, pad_edge=False, collapse_padding=True)
    table.add_column("", overflow="fold")
    for heading in "Pairs", *(HEADINGS[key] for key in keys):
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _measures(rows: Collection[Mapping[str, Any]]) -> list[str]:
    """Errors are left out where no label is a point on the scale."""
    on_scale = any(row.get("mae") is not None for row in rows)
    keys = [key for key in HEADINGS if any(key in row for row in rows)]
    return [key for key in keys if on_scale or key in ("auc", "pearson", "spearman")]


def _remarks(test: Mapping[str, Any], val: Mapping[str, Any]) -> Iterator[str]:
    if test.get("bootstrap_low") is not None:
        yield (
            f"This job's measure is {TITLES[proper_measure(test)]}. Its {LEVEL:.0%} bootstrap "
            f"interval is {test['bootstrap_low']:.4f} to {test['bootstrap_high']:.4f}."
        )
    if test.get("interval_width") is not None:
        yield (
            f"The 90% ranges hold {test['inside_interval']:.1%} of the test labels, and are "
            f"{test['interval_width']:.2f} wide on average."
        )
    if val.get("combined") is not None:
        yield f"The combined validation figure, over all sources, is {val['combined']:.4f}."


def _cells(name: str, row: Mapping[str, Any], keys: Sequence[str]) -> list[Text]:
    figures = ("n/a" if row.get(key) is None else f"{row[key]:.4f}" for key in keys)
    return [Text(cell) for cell in (name, f"{row['n']:,}", *figures)]
