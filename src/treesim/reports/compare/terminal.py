"""A comparison in the terminal."""

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from treesim.differences.difference import DECISIVE
from treesim.reports.compare import wording
from treesim.reports.compare.listed import listed_differences
from treesim.reports.compare.marks import LEGEND, Mark, marked_text
from treesim.reports.compare.phrase_rows import LISTED, NO_MATCH, NOTE, TITLE, phrase_rows, sums
from treesim.reports.compare.scored_pair import ScoredPair
from treesim.runtime.console import inert
from treesim.scoring.explanation import Explanation

_STYLES = {"matched": "green", "conflict": "bold red underline", "extra": "yellow", "plain": ""}
_BRACKETS = {"conflict": "[{}]", "extra": "{{{}}}"}
_BAR = 16  # characters, for the largest contribution


def print_comparison(comparison: ScoredPair) -> None:
    # Users' text reaches Rich only as Text objects, in which it looks for no markup.
    console = Console(highlight=False)
    colour = console.color_system is not None and not console.no_color
    why, scale = comparison.explanation, comparison.scale
    headline = Text.assemble(
        (f"{why.score:.2f}", "bold"),
        f" on a scale of {scale.low:g} to {scale.high:g}. ",
        (f"{comparison.meaning}.", "bold"),
    )
    sections: list[RenderableType] = [
        Group(headline, Text(wording.interval_sentence(why))),
        _texts(comparison, colour),
    ]
    if why.flags:
        flags = Group(*(Text(inert(flag), "yellow") for flag in why.flags))
        sections.append(_section("Trust this score less", flags))
    sections.append(_section("What differs", _differences(comparison)))
    if why.phrases:
        sections.append(_section(TITLE, _phrases(comparison)))
    version = f", version {inert(comparison.model_version)}," if comparison.model_version else ""
    title = f"How the model '{inert(comparison.model)}'{version} got there"
    sections.append(
        _section(title, _contributions(why, "#" if console.options.ascii_only else "█"))
    )
    blocks = []
    for section in sections:
        with console.capture() as captured:
            console.print(section)
        blocks.append("\n".join(line.rstrip() for line in captured.get().splitlines()))
    print("\n\n".join(blocks).encode(console.encoding, "backslashreplace").decode(console.encoding))


def _section(title: str, body: RenderableType) -> Group:
    return Group(Text(title, "bold"), Padding(body, (0, 0, 0, 2), expand=False))


def _labelled() -> Table:
    return Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))


def _marked(words: str, mark: Mark, colour: bool) -> Text:
    return Text(words, _STYLES[mark]) if colour else Text(_BRACKETS.get(mark, "{}").format(words))


def _texts(comparison: ScoredPair, colour: bool) -> Table:
    table, used = _labelled(), set()
    for side, (name, text) in enumerate(
        [("First", comparison.first), ("Second", comparison.second)]
    ):
        runs = marked_text(text, comparison.explanation, side)
        used |= {mark for _, mark in runs if colour or mark in _BRACKETS}
        shown = Text.assemble(*(_marked(words, mark, colour) for words, mark in runs))
        table.add_row(Text(name, "dim"), shown or Text("(empty)", "dim"))
    if key := [_marked(words, mark, colour) for mark, words in LEGEND.items() if mark in used]:
        table.add_row(Text("Key", "dim"), Text("  ").join(key))
    return table


def _differences(comparison: ScoredPair) -> RenderableType:
    table, (listed, more) = _labelled(), listed_differences(comparison)
    for difference in listed:
        style = "red" if difference.kind in DECISIVE else "yellow"
        kind = Text(wording.plain_difference(difference.kind), style)
        table.add_row(kind, Text(inert(difference.description)))
    if more:
        table.add_row("", Text(more, "dim"))
    return table if listed else Text(wording.NO_DIFFERENCE)


def _phrases(comparison: ScoredPair) -> Group:
    texts = (Column(overflow="fold") for _ in range(2))
    figures = (Column(justify="right", no_wrap=True) for _ in range(2))
    table, rows = Table.grid(*texts, *figures, padding=(0, 2)), phrase_rows(comparison)
    table.add_row("First", "Second", "Points", "Share", style="dim")
    for row in rows[:LISTED]:
        style = _STYLES[row.mark].removeprefix("bold ").removesuffix(" underline")
        quoted = (Text(text, style) if text else Text(NO_MATCH, "dim") for text in row.texts)
        table.add_row(*quoted, row.points, row.share)
    for name, points, share in sums(rows, LISTED):
        table.add_row(name, "", points, share)
    return Group(table, Text(NOTE, "dim"))


def _contributions(why: Explanation, block: str) -> Table:
    table = Table.grid(Column(overflow="fold"), Column(justify="right"), Column(), padding=(0, 2))
    table.add_row(wording.BASE, f"{why.base:.2f}")
    largest = max([0.01, *map(abs, why.contributions.values())])
    for name, value in wording.plain_contributions(why):
        bar = Text(block * round(_BAR * abs(value) / largest), "green" if value > 0 else "red")
        table.add_row(Text(inert(name)), wording.signed(value), bar)
    table.add_row(Text("Score", "bold"), Text(f"{why.score:.2f}", "bold"))
    return table
