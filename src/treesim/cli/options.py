"""Options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from treesim.scoring.scorer import Scorer

FORMATS = "CSV, TSV, Excel, ODS, JSON, JSON Lines or Parquet"
_FILE = "Reading files (usually detected, so rarely needed)"

Model = Annotated[
    str, typer.Option(help="best, fast, multilingual, or the folder of a model of your own.")
]
Device = Annotated[str, typer.Option(help="Where the model's transformers run: cpu, cuda or mps.")]
TrustCode = Annotated[
    bool, typer.Option("--trust-code", help="Let the model run classes from outside treesim.")
]
Trees = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="The texts' CoNLL-U trees, for a model trained on such trees."
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="A .csv, .tsv, .xlsx, .jsonl or .parquet file. By default, standard output.",
    ),
]
Page = Annotated[
    Path | None, typer.Option("--html", help="Also write a page on which to review the results.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let the output replace an input.")]
RawCells = Annotated[
    bool,
    typer.Option("--raw-cells", help="In CSV and TSV, do not put ' before cells such as =A1+1."),
]
Sheet = Annotated[
    str | None, typer.Option(help="A workbook's sheet, by name or number.", rich_help_panel=_FILE)
]
Delimiter = Annotated[
    str | None, typer.Option(help="One character, or 'tab'.", rich_help_panel=_FILE)
]
Encoding = Annotated[
    str | None, typer.Option(help="Such as utf-8, cp1252 or cp1251.", rich_help_panel=_FILE)
]
HeaderRow = Annotated[
    int | None,
    typer.Option(min=0, help="The header's line, or 0 if there is none.", rich_help_panel=_FILE),
]
Languages = Annotated[
    tuple[str, str] | None,
    typer.Option(
        metavar="FIRST SECOND",
        help="The two texts' languages, as in: --model multilingual --languages en de. "
        "An untranslated text is then flagged.",
    ),
]


def reading(file: str, option: str, least: int | None = None) -> Any:
    """A reading option for a command's further file."""
    return typer.Option(min=least, help=f"As --{option}.", rich_help_panel=f"Reading the {file}")


def file_among(words: list[str]) -> tuple[str, list[str]]:
    """An option takes a fixed number of words, so further columns arrive beside the file."""
    if is_file(words[-1]) and not is_file(words[0]):
        return words[-1], words[:-1]
    return words[0], words[1:]


def is_file(word: str) -> bool:
    # Path.is_file raises for a word that is too long to be a name.
    return word == "-" or os.path.isfile(word)  # noqa: PTH113


def loader(
    model: str, device: str, trust_code: bool, trees: list[Path] | None
) -> Callable[[], "Scorer"]:
    """Of a model that scores similarity, for when the inputs have been checked."""
    from treesim.tasks.models import load_scorer

    return lambda: load_scorer(model, device, trust_code, trees)


def checked_page(page: Path | None, *inputs: str | Path | None) -> Path | None:
    if page:
        from treesim.reports.review.page import check_page

        check_page(page := page.expanduser(), inputs)
    return page
