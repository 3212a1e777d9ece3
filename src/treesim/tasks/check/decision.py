"""A person's decision on an answer, and the verdict and mark that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from treesim.checking.verdict import CONTRADICTED, CORRECT, MISSING, STATED, VERDICTS, Verdict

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
        stated = [it.weight for it in points if it.state == STATED]
        share = _most(stated, found.needed) / (
            _most([it.weight for it in points], found.needed) or 1
        )
        # An answer that has every point and is still wrong earns nothing.
        mark = 1.0 if decision.verdict == CORRECT else half_up(1000 * share) / 1000 * (share < 1)
    return replace(found, verdict=decision.verdict, mark=mark, points=points)


def half_up(number: float) -> int:
    """As a browser and a spreadsheet round, so that they show the same figures."""
    return math.floor(number + 0.5)


def _most(weights: Sequence[float], count: int) -> float:
    return sum(sorted(weights, reverse=True)[:count])
