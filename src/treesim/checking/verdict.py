"""What a checker says of one answer, and the limits that turn a probability into that."""

from dataclasses import dataclass, field
from typing import Any, Self

from treesim.grading.marking import Marks
from treesim.grading.reasons import Mark
from treesim.grading.ruling import Outlook, Ruling
from treesim.text.edited import Span

CORRECT, CONTRADICTORY, INCORRECT = VERDICTS = ("correct", "contradictory", "incorrect")
STATED, MISSING, CONTRADICTED = "stated", "missing", "contradicted"
DIGITS = 3
# About how often people marked an answer correct that a rule found right, and wrong.
RIGHT_PROBABILITY, WRONG_PROBABILITY = 0.98, 0.05
_STEP = 10**-DIGITS


@dataclass(frozen=True)
class Point:
    """One fact of a reference, and what the answer does with it."""

    text: str
    state: str  # "stated", "missing" or "contradicted"
    evidence: str  # the answer's own words; empty if the point is missing
    probability: float  # that the answer states it
    weight: float = 1.0  # its marks
    doubtful: bool = False
    spans: tuple[Span, ...] = field(default=(), repr=False)  # of the evidence, in the answer
    context: str = ""  # the heading, item or row that the evidence stands under
    phrase: str = ""  # of a point that is not stated, the part to blame, if one stands out


@dataclass(frozen=True)
class Verdict:
    """With no reference, `verdict`, `probability` and `mark` are None."""

    verdict: str | None  # "correct", "contradictory" or "incorrect"
    probability: float | None  # that a person would mark it correct
    doubtful: bool  # a person should read it
    reasons: list[str]
    flags: list[str] = field(default_factory=list)
    reference: str | None = None  # the one that counted
    marks: Marks = field(default_factory=lambda: ([], []), repr=False)
    rule: str | None = None  # the name of the rule that had a say, if any
    mark: float | None = None  # the weighted share of the reference that the answer earns
    points: list[Point] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)  # statements that the reference lacks
    needed: int = field(default=0, repr=False)  # of the points, for all the marks
    worth: float = field(default=1.0, repr=False)  # the marks that the reference carries

    @property
    def correct(self) -> bool:
        return self.verdict == CORRECT

    @classmethod
    def restore(cls, fields: dict[str, Any]) -> Self:
        """From `asdict`, by way of JSON."""
        marks = tuple([Mark(**it) for it in side] for side in fields["marks"])
        points = [
            Point(**it | {"spans": tuple(map(tuple, it["spans"]))}) for it in fields["points"]
        ]
        own: dict[str, Any] = {"marks": marks, "points": points}
        return cls(**fields | own)


@dataclass(frozen=True)
class Limits:
    """An answer is correct from `threshold` on, and doubtful between `low` and `high`."""

    low: float
    threshold: float
    high: float
    # In place of `low` for a short reference, which often has names that the checker cannot know.
    short_low: float

    def is_doubtful(self, probability: float, short: bool) -> bool:
        return (self.short_low if short else self.low) < probability < self.high

    def bounded(self, probability: float, ruling: Ruling | None) -> float:
        """The learner's probability, moved to where the rule's verdict lies."""
        match ruling and ruling.outlook:
            case Outlook.RIGHT:
                probability = max(RIGHT_PROBABILITY, self.high)
            case Outlook.WRONG:
                probability = min(WRONG_PROBABILITY, self.low, self.short_low)
            case Outlook.LIKELY if probability < self.high:
                probability = (
                    self.threshold + (self.high - self.threshold) * probability / self.high
                )
            case Outlook.GUARDED if probability > self.threshold:
                share = (probability - self.threshold) / (1 - self.threshold)
                probability = self.threshold + (self.high - self.threshold - _STEP) * share
            case Outlook.UNLIKELY if probability <= min(self.low, self.short_low):
                pass
            case Outlook.UNSURE | Outlook.UNLIKELY:
                low = max(self.low, self.short_low) + _STEP
                probability = low + (self.threshold - _STEP - low) * probability
        return round(probability, DIGITS)
