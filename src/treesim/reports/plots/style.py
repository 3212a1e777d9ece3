"""What all plots share: colours, axes, labels in any script, and small PNG files."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

from treesim.runtime.console import inert

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#555555"
WIDTH, DPI = 7.0, 150
_FONT = "DejaVu Sans"  # comes with matplotlib
_LABEL_WIDTH = 36


def new_figure(height: float, panels: int = 1, width: float = WIDTH) -> tuple[Figure, list[Axes]]:
    figure = Figure((width, height), DPI, layout="constrained")
    row = list(figure.subplots(1, panels, squeeze=False)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9)
        axes.grid(color="#DADADA", linewidth=0.6)
        axes.set_axisbelow(True)
        axes.locator_params(nbins=6)
    return figure, row


def add_title(figure: Figure, title: str) -> None:
    _as_written(figure.suptitle(title, fontsize=11))


def add_legend(figure: Figure, entries: list[tuple[str, dict[str, Any]]], columns: int) -> None:
    """Below the axes, so that it hides nothing. An entry is a label and its line's style."""
    legend = figure.legend(
        [Line2D([], [], **style) for _label, style in entries],
        [label for label, _style in entries],
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=8.5,
    )
    for text in legend.get_texts():
        _as_written(text)


def name_rows(axes: Axes, names: list[str]) -> None:
    """One row for each name, from the top down."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    for text in axes.get_yticklabels():
        _as_written(text)


def label(name: str) -> str:
    """A user's name on one short line. A character that no installed font has is spelled out."""
    name = "".join(mark if _font_with(mark) else ascii(mark)[1:-1] for mark in inert(name))
    wide = any(unicodedata.east_asian_width(mark) in "WF" for mark in name)
    half = _LABEL_WIDTH // (4 if wide else 2)
    # Names that share a long beginning mostly differ at the end.
    return name if len(name) <= 2 * half else f"{name[:half]}…{name[1 - half :]}"


def save(figure: Figure, path: Path) -> None:
    """With a palette, which makes the file about a third of the size."""
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    small = image.quantize(128, Image.Quantize.FASTOCTREE)
    # The octree averages near colours, which would tint the background.
    palette = small.getpalette() or []
    corner = 3 * small.tobytes()[0]
    palette[corner : corner + 3] = pixels[:3]
    small.putpalette(palette)
    small.save(path, dpi=(DPI, DPI))


def _as_written(text: Text) -> None:
    """No TeX between dollar signs, and a font for every character."""
    fonts = dict.fromkeys([_FONT, *filter(None, map(_font_with, text.get_text()))])
    text.set(parse_math=False, usetex=False, fontfamily=list(fonts))


@cache
def _font_with(mark: str) -> str | None:
    if mark.isascii() or FT2Font(findfont(_FONT)).get_char_index(ord(mark)):
        return _FONT
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        # The Last Resort font has a placeholder for everything.
        if (font.style, font.weight) != ("normal", 400) or "Last Resort" in font.name:
            continue
        try:
            if FT2Font(font.fname).get_char_index(ord(mark)):
                return font.name
        except (OSError, RuntimeError):  # matplotlib's list of fonts outlives their files
            continue
    return None
