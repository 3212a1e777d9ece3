"""Which of the conflicts that the rules propose are earned."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from rapidfuzz.distance import Indel

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import Difference
from treesim.errors import ConfigError

SHIPPED = Path(__file__).with_name("vetoes")
# Both texts have a value or a symbol here that was read whole, so no model is asked.
READ = frozenset({"number, values read", "code", "operator", "term", "emoji", "answer"})
ANY_CASE = "any"  # stands in for a case that is too rare to measure

Evidence = Mapping[str, float]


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
        return self.probability(case, evidence) >= threshold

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


def surface_evidence(alignment: Alignment, conflict: Difference) -> dict[str, float]:
    """What needs no model. A rule is surest where nothing else differs."""
    sides = (alignment.first, conflict.first), (alignment.second, conflict.second)
    named = ["".join(sentence.words[t] for t in tokens).lower() for sentence, tokens in sides]
    rest = [
        [word.lower() for t, word in enumerate(it.words) if t not in tokens and word.isalnum()]
        for it, tokens in sides
    ]
    both = set(rest[0]) & set(rest[1])
    shared = [word in both for word in rest[0] + rest[1]]
    return {
        "constant": 1.0,
        "same_words": (sum(shared) / len(shared)) ** 2 if shared else 1.0,
        "same_order": Indel.normalized_similarity(*rest) ** 4,
        "nothing_else": float(rest[0] == rest[1]),
        "spelling": Indel.normalized_similarity(*named),
    }
