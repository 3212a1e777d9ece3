"""The commands that search texts: rank, dedupe and index."""

from pathlib import Path
from typing import Annotated

import typer

from treesim.cli import options
from treesim.errors import ConfigError

Candidates = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="How many of the closest texts are scored for each text. "
        "By default about 20 for rank, and up to 8 for dedupe.",
    ),
]
SearchModel = Annotated[
    str | None,
    typer.Option(
        help="best, fast, multilingual, or the folder of a model of your own. "
        "By default an index's own model, or else best."
    ),
]
WholeText = Annotated[
    bool,
    typer.Option(
        "--whole-text", help="Compare greetings, signatures, notices and quoted replies too."
    ),
]
_TEXTS = f"A {options.FORMATS} file, a .txt list, a TMX, XLIFF or PO file"


def rank(
    queries: Annotated[str, typer.Argument(help=f"{_TEXTS}, or - for standard input.")],
    collection: Annotated[str, typer.Argument(help="The same, or the folder of an index.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .csv, .tsv, .xlsx, .jsonl or .parquet table, or an .xlf or .po file: the "
            "queries' own, with the best matches filled in. By default, standard output.",
        ),
    ] = None,
    html: options.Page = None,
    model: SearchModel = None,
    device: options.Device = "cpu",
    trust_code: options.TrustCode = False,
    top: Annotated[int, typer.Option("--top", "-k", min=1, help="Matches for each query.")] = 5,
    floor: Annotated[float | None, typer.Option(help="The lowest score that is listed.")] = None,
    every: Annotated[
        bool,
        typer.Option("--all", help="List every match that scores at least --floor, however many."),
    ] = False,
    fuzzy: Annotated[
        bool, typer.Option("--fuzzy", help="Add the match percentage, a word diff and reasons.")
    ] = False,
    whole_text: WholeText = False,
    column: Annotated[str | None, typer.Option(help="The queries' column.")] = None,
    collection_column: Annotated[
        str | None, typer.Option(help="The column to search, or a memory's language.")
    ] = None,
    candidates: Candidates = None,
    overwrite: options.Overwrite = False,
    raw_cells: options.RawCells = False,
    sheet: options.Sheet = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    header_row: options.HeaderRow = None,
    collection_sheet: Annotated[str | None, options.reading("collection", "sheet")] = None,
    collection_delimiter: Annotated[str | None, options.reading("collection", "delimiter")] = None,
    collection_encoding: Annotated[str | None, options.reading("collection", "encoding")] = None,
    collection_header_row: Annotated[
        int | None, options.reading("collection", "header-row", 0)
    ] = None,
) -> None:
    """Find each query's best matches in a collection.

    Example: treesim rank new.txt memory.tmx --top 3 --fuzzy -o matches.xlsx
    """
    from treesim.tables.table import Reading
    from treesim.tasks.destination import Destination
    from treesim.tasks.search.files.rank import rank_files
    from treesim.tasks.search.files.sources import CollectionReading, ModelChoice, TextColumn
    from treesim.tasks.search.rank import Ranking

    if queries == collection == "-":
        raise ConfigError("Standard input can be only one of the two files. Name the other.")
    second = collection_sheet, collection_delimiter, collection_encoding, collection_header_row
    html = options.checked_page(html, queries, collection)
    ranked = rank_files(
        TextColumn(queries, Reading(sheet, delimiter, encoding, header_row), column),
        TextColumn(
            collection,
            CollectionReading(*second),
            collection_column,
            "--collection-column",
        ),
        Ranking(None if every else top, floor, candidates, fuzzy, whole=whole_text),
        ModelChoice(model, device, trust_code),
        Destination.named(output, overwrite, raw_cells),
        explain=bool(html),
    )
    if html:
        from treesim.reports.review.matches import write_rank_page

        write_rank_page(html, ranked)


def dedupe(
    file: Annotated[str, typer.Argument(help=f"{_TEXTS}, or - for standard input.")],
    output: options.Output = None,
    html: options.Page = None,
    model: SearchModel = None,
    device: options.Device = "cpu",
    trust_code: options.TrustCode = False,
    column: Annotated[str | None, typer.Option(help="By name, or by position from 1.")] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            help="The lowest score at which a row joins a group. By default 4 of 5, or a fitted "
            "cut-off."
        ),
    ] = None,
    against: Annotated[
        Path | None, typer.Option("--index", help="First check each row against this index.")
    ] = None,
    whole_text: WholeText = False,
    candidates: Candidates = None,
    overwrite: options.Overwrite = False,
    raw_cells: options.RawCells = False,
    sheet: options.Sheet = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Group the rows that say the same thing.

    Example: treesim dedupe faq.csv --column question -o groups.csv
    """
    from treesim.tables.table import Reading
    from treesim.tasks.destination import Destination
    from treesim.tasks.search.dedupe import Grouping
    from treesim.tasks.search.files.dedupe import dedupe_file
    from treesim.tasks.search.files.sources import ModelChoice, TextColumn

    html = options.checked_page(html, file)
    grouped = dedupe_file(
        TextColumn(file, Reading(sheet, delimiter, encoding, header_row), column),
        Grouping(threshold, candidates, whole_text),
        ModelChoice(model, device, trust_code),
        Destination.named(output, overwrite, raw_cells),
        against,
    )
    if html:
        from treesim.reports.review.groups import write_group_page

        write_group_page(html, grouped)


def index(
    collection: Annotated[
        str, typer.Argument(help=f"{_TEXTS}, or an index to rebuild from its own texts.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The index's folder.")],
    add: Annotated[bool, typer.Option("--add", help="Add the rows to that index.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take out the rows whose IDs or texts the file lists.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace it, even if that loses rows.")
    ] = False,
    whole_text: WholeText = False,
    model: SearchModel = None,
    device: options.Device = "cpu",
    trust_code: options.TrustCode = False,
    column: Annotated[
        str | None,
        typer.Option(help="The column to search, a memory's language, or the IDs to --remove."),
    ] = None,
    sheet: options.Sheet = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Encode a collection once, so that rank and dedupe can search it quickly.

    Example: treesim index tickets.csv --column subject -o tickets
    """
    from treesim.tables.table import Reading
    from treesim.tasks.search.files.index import index_file
    from treesim.tasks.search.files.removal import remove_rows
    from treesim.tasks.search.files.sources import ModelChoice, TextColumn

    source = TextColumn(collection, Reading(sheet, delimiter, encoding, header_row), column)
    choice, folder = ModelChoice(model, device, trust_code), output.expanduser()
    if not remove:
        index_file(source, folder, choice, add, overwrite, whole_text)
    elif add or overwrite or whole_text:
        raise ConfigError("--remove goes with neither --add, --overwrite nor --whole-text.")
    else:
        remove_rows(source, folder, choice)
