"""Which of the conflicts that the rules propose are earned."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import Difference
from treesim.errors import ConfigError

SHIPPED = Path(__file__).with_name("vetoes")
# Both texts have a value or a symbol here that was read whole, so no model is asked.
READ = frozenset({"number, values read", "code", "operator", "term", "emoji", "answer"})
ANY_CASE = "any"  # stands in for a case that is too rare to measure

Evidence = Mapping[str, float]
Proposed = tuple[Alignment, Sequence[Difference]]  # one pair's conflicts


def case_of(conflict: Difference) -> str:
    return f"{conflict.kind}, {conflict.case}" if conflict.case else conflict.kind


@dataclass(frozen=True)
class Veto:
    """For each case, a logistic regression and the probability from which it is trusted."""

    judge: Mapping[str, Any] | None  # the settings of the NLI model that gives evidence, if any
    weights: Mapping[str, Mapping[str, float]]  # by case and evidence
    thresholds: Mapping[str, float]  # above 1 where no conflict is ever earned

    def probability(self, case: str, evidence: Evidence) -> float:
        weights = self.weights.get(case) or self.weights[ANY_CASE]
        logit = sum(weight * evidence[name] for name, weight in weights.items())
        return (1 + math.tanh(logit / 2)) / 2  # SciPy's expit would slow the start of `fast`

    def earns(self, case: str, evidence: Evidence) -> bool:
        threshold = self.thresholds.get(case, self.thresholds[ANY_CASE])
        return case in READ or self.probability(case, evidence) >= threshold

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    @classmethod
    def shipped(cls, name: str) -> Self:
        if name not in (names := sorted(each.stem for each in SHIPPED.glob("*.json"))):
            raise ConfigError(f"There is no veto {name!r}. Choose from {', '.join(names)}.")
        return cls.load(SHIPPED / f"{name}.json")
