"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

_FILE = "Reading files (found by itself where the file leaves no doubt)"

Model = Annotated[
    str, typer.Option(help="best, fast, multilingual, or the folder of a model of your own.")
]
Device = Annotated[str, typer.Option(help="Where the model's transformers run: cpu, cuda or mps.")]
TrustCode = Annotated[
    bool, typer.Option("--trust-code", help="Run the outside classes that the model names.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="A .csv, .tsv, .xlsx, .jsonl or .parquet file. By default, standard output.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let the output replace an input.")]
RawCells = Annotated[
    bool,
    typer.Option("--raw-cells", help="In CSV and TSV, put no ' before cells such as =A1+1."),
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
