"""A comparison as one HTML page."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from treesim.data.pairs import Scale
from treesim.differences.difference import DECISIVE
from treesim.reports.compare import phrase_rows, wording
from treesim.reports.compare.listed import listed_differences
from treesim.reports.compare.marks import LEGEND, marked_text
from treesim.reports.compare.scored_pair import ScoredPair
from treesim.reports.compare.tree_drawing import MARGIN, draw_trees
from treesim.reports.compare.word_layout import VISIBLE, direction
from treesim.reports.pages import render_page
from treesim.scoring.explanation import Explanation

_STS_TICKS = ("unrelated", "same topic", "some details", "roughly", "nearly", "the same")


@dataclass(frozen=True)
class _Step:
    """A bar of the waterfall from a typical pair's score to this one's. Ends are percentages."""

    name: str
    amount: str
    kind: str
    start: float
    stop: float


def comparison_page(comparison: ScoredPair) -> str:
    why, scale = comparison.explanation, comparison.scale
    texts = [
        (name, direction(text) or "ltr", marked_text(text, why, side))
        for side, (name, text) in enumerate(
            [("First", comparison.first), ("Second", comparison.second)]
        )
    ]
    used = {mark for _, _, runs in texts for _, mark in runs}
    phrases = phrase_rows.phrase_rows(comparison)
    return render_page(
        "comparison.html",
        comparison=comparison,
        why=why,
        wording=wording,
        conflicts=DECISIVE,
        differing=listed_differences(comparison),
        percent=lambda score: _percent(score, scale),
        ticks=list(enumerate(_STS_TICKS)) if comparison.on_sts_scale else _ticks(scale),
        texts=texts,
        legend={mark: words for mark, words in LEGEND.items() if mark in used},
        phrases=phrases,
        listed=max(phrase_rows.LISTED, sum(row.percent > 0 for row in phrases)),
        phrase_words=phrase_rows,
        drawing=draw_trees(why, phrases),
        visible=VISIBLE + 2 * MARGIN,
        steps=_waterfall(why, scale),
    )


def _percent(score: float, scale: Scale) -> float:
    return round(min(max(100 * (score - scale.low) / (scale.high - scale.low), 0), 100), 2)


def _ticks(scale: Scale) -> list[tuple[float, str]]:
    return [(scale.low + (scale.high - scale.low) * step / 4, "") for step in range(5)]


def _waterfall(why: Explanation, scale: Scale) -> list[_Step]:
    contributions = wording.plain_contributions(why)
    totals = list(accumulate((value for _, value in contributions), initial=why.base))
    axis = Scale(min(scale.low, *totals), max(scale.high, *totals))
    ends = [_percent(total, axis) for total in totals]
    return [
        _Step(wording.BASE, f"{why.base:.2f}", "base", 0, ends[0]),
        *(
            _Step(name, wording.signed(value), "up" if value > 0 else "down", *sorted(span))
            for (name, value), span in zip(contributions, pairwise(ends), strict=True)
        ),
        _Step("Score", f"{why.score:.2f}", "total", 0, _percent(why.score, axis)),
    ]
