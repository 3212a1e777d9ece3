"""A person's decision on an answer, and the verdict and mark that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from treesim.checking.verdict import (
    CONTRADICTED,
    CORRECT,
    MISSING,
    STATED,
    VERDICTS,
    Point,
    Verdict,
)

# A lone point says what the verdict says.
_LONE_STATES = dict(zip(VERDICTS, (STATED, CONTRADICTED, MISSING), strict=True))


class Decision(NamedTuple):
    verdict: str
    states: dict[str, str]  # by each point's text
    mark: float | None  # None: it follows from the rest


def decided(found: Verdict, decision: Decision) -> Verdict:
    """The reasons and the probability stay the checker's."""
    points = [
        replace(it, state=decision.states.get(" ".join(it.text.split()), it.state), doubtful=False)
        for it in found.points
    ]
    if len(points) == 1 and (decision.verdict != found.verdict or decision.mark is None):
        points = [replace(points[0], state=_LONE_STATES[decision.verdict])]
    mark = decision.mark
    if mark is None:
        share = _share(points, found.needed)
        # An answer that has every point and is still wrong earns nothing.
        mark = 1.0 if decision.verdict == CORRECT else share * (share < 1)
    return replace(found, verdict=decision.verdict, mark=mark, points=points)


def in_whole_points(found: Verdict) -> float | None:
    """The mark without credit for points that an answer only may have, as a gradebook needs it."""
    if len(found.points) == 1:
        return float(found.correct)
    if found.mark in (None, 0, 1):
        return found.mark
    share = _share(found.points, found.needed)
    return found.mark if share == 1 and not found.correct else share  # it lacks something else


def half_up(number: float) -> int:
    """As a browser and a spreadsheet round, so that they show the same figures."""
    return math.floor(number + 0.5)


def _share(points: Sequence[Point], needed: int) -> float:
    stated = _most([it.weight for it in points if it.state == STATED], needed)
    return half_up(1000 * (stated / (_most([it.weight for it in points], needed) or 1))) / 1000


def _most(weights: Sequence[float], count: int) -> float:
    return sum(sorted(weights, reverse=True)[:count])
