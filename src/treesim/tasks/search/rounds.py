"""Which leaders a text is scored with, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from treesim.tasks.search.shortlist.forecast import Line

# A text that does not match its closest leader is scored with this many, even if none is likely.
LONG_SHOTS = 4

Close = list[tuple[float, int]]  # closeness and leaders, the closest first


class Shortlist(NamedTuple):
    """The leaders of each round. A round is needed only if none before it had a match."""

    first: list[int]
    second: list[int]
    last: list[int]
    last_after_near_miss: list[int]


@dataclass(frozen=True)
class Rounds:
    threshold: float
    most: int
    likely: float  # the cosines from which a match is likely, and possible
    possible: float
    promising: float  # the score from which a miss is a near one

    def by_closeness(self, close: Close, spelt: list[int]) -> Shortlist:
        leaders = [leader for _, leader in close[: self.most]]
        likely = [leader for closeness, leader in close[: self.most] if closeness >= self.likely]
        return Shortlist(leaders[:1], [*leaders[:LONG_SHOTS], *spelt], [], likely)

    def by_forecast(
        self, close: Close, spelt: list[int], forecasts: Mapping[int, float], line: Line
    ) -> Shortlist:
        """It skips the long shots that have no chance, and so can afford to look further."""
        leaders = sorted(forecasts, key=lambda it: (-forecasts[it], it))
        first = [close[0][1]] if close else spelt[:1]
        second = [it for it in (*leaders[:LONG_SHOTS], *spelt) if forecasts[it] >= line.possible]
        likely, fair = (
            [it for it in leaders if forecasts[it] >= least] for least in (line.likely, line.fair)
        )
        return Shortlist(first, [*first, *second], likely, fair)

    def wanted(self, shortlist: Shortlist, scores: Mapping[int, float]) -> list[int]:
        best = -inf
        for number, own in enumerate(shortlist[:3]):
            if best >= self.threshold:
                break
            if number == 2 and best >= self.promising:
                own = shortlist.last_after_near_miss
            if unscored := [leader for leader in dict.fromkeys(own) if leader not in scores]:
                return unscored
            best = max(map(scores.__getitem__, own), default=best)
        return []
