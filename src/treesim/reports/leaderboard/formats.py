"""A report for the terminal, and as Markdown, LaTeX and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from treesim.reports.leaderboard.errors import error_grid
from treesim.reports.leaderboard.rows import Report
from treesim.reports.leaderboard.tables import Grid, grids, method
from treesim.runtime.console import inert

_ROOM_FOR_JOBS = 120
# What pdfLaTeX cannot set with its default fonts: all but ASCII and most Latin-1 letters.
_UNSET_IN_LATEX = re.compile("[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ±Δ]")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # after a row's end, LaTeX would read a bracket or star as its option
        "]": "{]}",
        "*": "{*}",
        "±": r"$\pm$",
        "Δ": r"$\Delta$",
    }
)


def print_report(report: Report, errors: bool) -> None:
    console = Console()
    for grid in grids(report) + _best_errors(report) * errors:
        if console.is_terminal and console.width < _ROOM_FOR_JOBS:
            grid = _without_jobs(grid)
        table = Table(box=box.SIMPLE, pad_edge=False, collapse_padding=True)
        for column, heading in enumerate(grid.headings):
            is_text = column < grid.text_columns
            table.add_column(Text(inert(heading)), justify="left" if is_text else "right")
            table.columns[-1].overflow = "fold"
        for cells in grid.cells:
            table.add_row(*(Text(inert(cell)) for cell in cells))
        console.print(Text(inert(grid.title), style="bold"), soft_wrap=True)
        # A file or a pipe has no edge at which to fold.
        (console if console.is_terminal else Console(width=10_000)).print(table)
        for note in grid.notes:
            console.print(Text(inert(note)), soft_wrap=True)
        console.print()
    for sentence in method(report):
        console.print(Text(sentence, style="dim"), soft_wrap=True)


def markdown(report: Report) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", inert(text))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(escaped, cells))} |"

    blocks = []
    for grid in grids(report) + _best_errors(report):
        rule = ["---" if side == "l" else "---:" for side in _sides(grid)]
        blocks += [
            f"## {escaped(grid.title)}",
            "\n".join(map(line, [grid.headings, rule, *grid.cells])),
            "\n".join(f"- {escaped(note)}" for note in grid.notes),
        ]
    blocks.append("\n".join(map(escaped, method(report))))
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex(report: Report) -> str:
    def escaped(text: str) -> str:
        text = _UNSET_IN_LATEX.sub(lambda mark: ascii(mark[0])[1:-1], text).translate(_LATEX)
        return re.sub(r"^-(?=\d\.\d+$)", "$-$", re.sub("-(?=-)", "-{}", text))

    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(escaped, cells)) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}.", *(f"% {each}" for each in method(report))]
    for grid in map(_without_jobs, grids(report)):
        # The causes of failures are sentences, which must wrap to stay on the page.
        wraps = grid.headings[-1] == "Cause"
        columns = r"lp{0.3\linewidth}p{0.5\linewidth}" if wraps else _sides(grid)
        lines += [
            "",
            *(f"% {inert(note)}" for note in grid.notes),
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{escaped(grid.title)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            line(grid.headings),
            r"\midrule",
            *map(line, grid.cells),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def comma_separated(rows: Sequence[Mapping[str, object]]) -> str:
    def harmless(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        is_formula = isinstance(cell, str) and re.match(r"[=@\t\r]|[+-](?![\d.e-]+$)", cell)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(harmless, rows[0]))
    writer.writerows(map(harmless, row.values()) for row in rows)
    return text.getvalue()


def _best_errors(report: Report) -> list[Grid]:
    return list(filter(None, (error_grid(ranking.rows[0]) for ranking in report.rankings)))


def _without_jobs(grid: Grid) -> Grid:
    """Their folders' names can go, if the settings tell the rows apart."""
    jobs = grid.text_columns - 1
    settings = {tuple(cells[1:jobs]) for cells in grid.cells}
    if grid.headings[jobs] != "Jobs" or len(settings) < len(grid.cells):
        return grid

    def rest(cells: Sequence[str]) -> list[str]:
        return [*cells[:jobs], *cells[jobs + 1 :]]

    cells = [rest(each) for each in grid.cells]
    return replace(grid, headings=rest(grid.headings), cells=cells, text_columns=jobs)


def _sides(grid: Grid) -> str:
    return ("l" * grid.text_columns).ljust(len(grid.headings), "r")
