"""`treesim score`."""

from typing import Annotated

import typer

from treesim.cli import options
from treesim.errors import ConfigError


def score(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE [FILE]",
            help=f"A {options.FORMATS} file, - for standard input, or two aligned text files.",
        ),
    ],
    output: options.Output = None,
    html: options.Page = None,
    model: options.Model = "best",
    device: options.Device = "cpu",
    trust_code: options.TrustCode = False,
    trees: options.Trees = None,
    columns: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="TEXT REFERENCE...",
            help="By name, or by position from 1. Of several references, the best counts.",
        ),
    ] = None,
    interval: Annotated[
        bool, typer.Option("--interval", help="Add the range that contains 90% of human scores.")
    ] = False,
    reasons: Annotated[
        bool, typer.Option("--reasons", help="Add the differences, and any warnings.")
    ] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="Add each text's share of words found in the other.")
    ] = False,
    languages: options.Languages = None,
    overwrite: options.Overwrite = False,
    raw_cells: options.RawCells = False,
    sheet: options.Sheet = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Add the column `similarity` to a table of pairs.

    Example: treesim score answers.xlsx --columns answer reference -o graded.xlsx
    """
    from treesim.tables.table import Reading
    from treesim.tasks.destination import Destination
    from treesim.tasks.score.cells import Extras
    from treesim.tasks.score.file import score_file

    files, names = _files_and_columns(files, columns)
    html = options.checked_page(html, *files)
    scored = score_file(
        files[0] if len(files) == 1 else (files[0], files[1]),
        Reading(sheet, delimiter, encoding, header_row),
        names,
        options.loader(model, device, trust_code, trees),
        Extras(interval, reasons, coverage, languages, marks=bool(html)),
        Destination.named(output, overwrite, raw_cells),
    )
    if html and scored:
        from treesim.reports.review.pairs import write_score_page

        write_score_page(html, scored)


def _files_and_columns(
    words: list[str], columns: tuple[str, str] | None
) -> tuple[list[str], list[str] | None]:
    if not columns:
        if len(words) > 2:
            raise ConfigError("Give one table, or two line-aligned text files.")
        return words, None
    if sum("." in word for word in filter(options.is_file, words)) > 1:
        raise ConfigError("--columns is for one table. With two line-aligned files, leave it out.")
    file, further = options.file_among(words)
    return [file], [*columns, *further]
