"""One pair's score, with everything that explains it."""

from dataclasses import asdict, dataclass
from typing import Any

from treesim.data.pairs import STS_SCALE, Scale
from treesim.differences.difference import ALIKE, DECISIVE
from treesim.scoring.explanation import Explanation

_STS_MEANINGS = (
    "They are unrelated",
    "They share only a topic",
    "They share some details",
    "They roughly agree, but something important differs or is missing",
    "They differ only in unimportant details",
    "They mean the same",
)
_PLACES = ("Near the bottom of", "Low on", "In the middle of", "High on", "Near the top of")


@dataclass(frozen=True)
class ScoredPair:
    first: str
    second: str
    model: str
    scale: Scale
    explanation: Explanation
    cutoff: float | None = None  # the score from which a pair counts as a match
    adapted: bool = False  # to someone's own labels, whose points mean what that person meant
    model_version: str | None = None

    @property
    def on_sts_scale(self) -> bool:
        return self.scale == STS_SCALE and not self.adapted

    @property
    def match(self) -> bool | None:
        return None if self.cutoff is None else bool(self.explanation.score >= self.cutoff)

    @property
    def meaning(self) -> str:
        """The score in words. Only the STS scale has agreed ones for each point."""
        if self.cutoff is not None:
            verdict = "A match: at or above" if self.match else "Not a match: below"
            return f"{verdict} this model's cut-off of {self.cutoff:.2f}"
        share = (self.explanation.score - self.scale.low) / (self.scale.high - self.scale.low)
        share = min(max(share, 0.0), 1.0)
        if self.on_sts_scale:
            # Under 4, a decisive conflict is no unimportant detail.
            decisive = share < ALIKE and any(
                it.kind in DECISIVE for it in self.explanation.differences
            )
            return _STS_MEANINGS[min(int(share * 5 + 0.5), 3 if decisive else 5)]
        return f"{_PLACES[min(int(share * 5), 4)]} this model's scale"

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `treesim compare --json` prints it."""
        why = self.explanation
        return {
            "model": self.model,
            "model_version": self.model_version,
            "scale": asdict(self.scale),
            "score": why.score,
            "interval": {"low": why.interval[0], "high": why.interval[1]},
            "meaning": self.meaning,
            "cutoff": self.cutoff,
            "match": self.match,
            "first": self._side(0),
            "second": self._side(1),
            "links": [list(link) for link in sorted(why.alignment)],
            "differences": [
                {
                    "kind": difference.kind,
                    "description": difference.description,
                    "first": list(difference.first),
                    "second": list(difference.second),
                    "effect": difference.effect,
                }
                for difference in why.differences
            ],
            "phrases": [
                asdict(each) | {"first": list(each.first), "second": list(each.second)}
                for each in why.phrases
            ],
            "base": why.base,
            "contributions": dict(why.contributions),
            "flags": list(why.flags),
        }

    def _side(self, side: int) -> dict[str, Any]:
        why = self.explanation
        return {
            "text": (self.first, self.second)[side],
            "tokens": list(why.tokens[side]),
            "spans": [list(span) for span in why.spans[side]],
            "heads": list(why.heads[side]),
            "relations": list(why.relations[side]),
        }
