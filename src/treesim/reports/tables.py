"""Results as tables for the terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

HEADINGS = {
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
    table = Table(
        title=Text(f"{metrics['model']} on {metrics['data']}"),
        box=box.SIMPLE,
        pad_edge=False,
        collapse_padding=True,
    )
    table.add_column("", overflow="fold")
    for heading in "Pairs", *HEADINGS.values():
        table.add_column(heading, justify="right", no_wrap=True)
    if test := metrics["test"]:
        if len(test["subsets"]) > 1:
            for name, row in test["subsets"].items():
                table.add_row(*_cells(name, row))
            table.add_section()
        table.add_row(*_cells(f"test, {_OVERALL[metrics['aggregation']]}", test), style="bold")
    if metrics["val"]:
        table.add_row(*_cells("validation", metrics["val"]))
    console = Console()
    console.print(table)
    for note in metrics["notes"]:
        console.print(Text(note, style="bold"), soft_wrap=True)


def _cells(name: str, row: Mapping[str, Any]) -> list[Text]:
    figures = ("n/a" if row[key] is None else f"{row[key]:.4f}" for key in HEADINGS)
    return [Text(cell) for cell in (name, f"{row['n']:,}", *figures)]
