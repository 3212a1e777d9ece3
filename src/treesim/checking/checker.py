"""A checker: a verdict and a mark for each answer, from the state of each point."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from treesim.checking.findings import Comparison, compare
from treesim.checking.inputs import Case, as_cases
from treesim.checking.judge import Examined, Judge
from treesim.checking.leniency import Credit, Leniency, odds
from treesim.checking.reasons import marks_for, reasons_for
from treesim.checking.verdict import (
    CONTRADICTED,
    CONTRADICTORY,
    CORRECT,
    DIGITS,
    INCORRECT,
    MISSING,
    STATED,
    Limits,
    Point,
    Verdict,
)
from treesim.grading.points import worth_of
from treesim.grading.ruling import is_undecided
from treesim.model.model import CHUNK, Model
from treesim.model.saving import describe_model, save_model
from treesim.runtime.progress import track
from treesim.text.batching import bounded_batches

# With less of a point's words than this, a statement is about something else.
_SAME_SUBJECT, _UNRELATED = 0.35, 0.4


@dataclass(eq=False, repr=False)
class Checker:
    judge: Judge  # of a brief reference as a whole. `fit` adapts this one
    points_name: str | None = None  # the checker that judges its points, if it does not itself
    leniency: Leniency = field(default_factory=Leniency)
    credit: Credit | None = None  # None: as the judge of points has it
    taught: bool = False  # a user's labels have said how lenient to be within a sentence
    points_from: "Checker | None" = None  # `points_name`, once that is loaded

    def __repr__(self) -> str:
        return f"<Checker {self.model.name}>"

    @property
    def model(self) -> Model:
        return self.judge.model

    @property
    def limits(self) -> Limits:
        return self.judge.limits

    def check(
        self,
        answers: Iterable[str],
        references: Iterable[str | Sequence[str]],
        questions: Iterable[str | None] | None = None,
    ) -> list[Verdict]:
        """A verdict on each answer, by its reference or the best of its several references."""
        return self.verdicts(as_cases(answers, references, questions))

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        return list(map(self.decide, self.compare(cases)))

    def compare(self, cases: Sequence[Case]) -> Iterator[list[Comparison]]:
        chunks = list(bounded_batches(cases, *CHUNK, Case.length))
        for chunk in track(chunks, f"Checking {len(cases):,} answers"):
            yield from compare(chunk, self.judge, self._lender.judge, self.taught)

    def decide(self, comparisons: Sequence[Comparison]) -> Verdict:
        if not comparisons:
            return Verdict(None, None, True, [], ["There is no reference, so there is no verdict."])
        return max(map(self._verdict, comparisons), key=lambda it: (it.probability, it.mark))

    def save(self, folder: str | Path) -> None:
        save_model(self.model, folder, self.description())

    def description(self) -> dict[str, Any]:
        """What `model.json` records."""
        own = {
            "limits": asdict(self.limits),
            "contradiction": list(self.judge.contradiction),
            "rules": self.judge.ruled,
            "points": self.points_name,
            "leniency": None if self.points_name else asdict(self.leniency),
            "taught": self.taught,
            "credit": self.credit and asdict(self.credit),
        }
        return describe_model(self.model) | {"checker": own}

    @classmethod
    def restore(cls, model: Model, index: dict[str, Any]) -> Self:
        own = index["checker"]
        judge = Judge(model, Limits(**own["limits"]), own["contradiction"], own["rules"])
        credit = own["credit"] and Credit(**own["credit"])
        return cls(judge, own["points"], Leniency(**own["leniency"] or {}), credit, own["taught"])

    @property
    def current_credit(self) -> Credit:
        return self.credit or self._lender.credit or Credit()

    @property
    def has_own_marks(self) -> bool:
        """Whether `fit` taught it a person's partial credit."""
        return bool(self.points_name and self.credit)

    @property
    def _lender(self) -> "Checker":
        return self.points_from or self

    def _verdict(self, comparison: Comparison) -> Verdict:
        whole, points = comparison.whole, self.points(comparison)
        probability, overruled = self.probability(comparison, points)
        passes, ruling = probability >= self.limits.threshold, comparison.ruling
        if whole and len(points) == 1:
            opposed = points[0].state == CONTRADICTED if overruled else whole.opposed
            points = [self._point(comparison, 0, probability, opposed)]
        owed = _best(points, comparison.needed)
        states = {it.state for it in owed}
        opposed = ruling.rule.contradicts if ruling and ruling.fails else CONTRADICTED in states
        mark = self.current_credit.mark(owed)
        all_or_none = len(points) == 1 or states == {STATED} or (passes and not comparison.facts)
        if all_or_none and not overruled and not is_undecided(ruling):
            mark = float(passes)
        used = [span for it in comparison.evidence for span in it.spans]
        known = f"{comparison.reference} {comparison.case.question}"
        additions = [it.text for it in comparison.statements.beyond(known, used)]
        flags, doubtful = self._cautions(comparison, passes)
        # Whether a part of the reference is enough depends on who marks.
        ruled = ruling and ruling.firm and not overruled and (mark == 1 or not passes)
        at_odds = passes != (states == {STATED}) and not ruled
        at_odds |= overruled
        short = bool(whole and whole.answer.marking.short)
        return Verdict(
            CORRECT if passes else CONTRADICTORY if opposed else INCORRECT,
            probability,
            doubtful or at_odds or self.limits.is_doubtful(probability, short),
            reasons_for(
                ruling.reason if ruling and not overruled else "",
                passes,
                owed if passes else points,
                additions,
            ),
            flags,
            comparison.reference,
            marks_for(comparison, points, passes),
            ruling.rule.name if ruling and not overruled else None,
            mark,
            points,
            additions,
            comparison.needed,
            worth_of(comparison.reference, comparison.claims, comparison.needed),
        )

    def points(self, comparison: Comparison) -> list[Point]:
        whole, shifted = comparison.whole, self._lender.leniency.probability
        if whole and not comparison.judged:
            found = [(whole.probability, whole.opposed)] * len(comparison.claims)
        else:
            found = [(shifted(it.probability), it.opposed) for it in comparison.judged]
        for at in self._risky(comparison):
            found[at] = min(found[at][0], self._short_of_passing), found[at][1]
        stated = [at for at, each in enumerate(found) if each[0] >= self.limits.threshold]
        return [
            self._point(comparison, at, chance, opposed and not comparison.is_silent(at, stated))
            for at, (chance, opposed) in enumerate(found)
        ]

    def _risky(self, comparison: Comparison) -> list[int]:
        """The points that the whole's leniency must not cover, since they may be contradicted."""
        if not comparison.whole or comparison.whole.settled or self.taught:
            return []
        most = self._lender.leniency.risk
        return [at for at, it in enumerate(comparison.judged) if it.risk > most]

    @property
    def _short_of_passing(self) -> float:
        return round(self.limits.threshold - 10**-DIGITS, DIGITS)

    def _point(self, comparison: Comparison, at: int, probability: float, opposed: bool) -> Point:
        claim, evidence = comparison.claims[at], comparison.evidence[at]
        alone = bool(comparison.whole) and len(comparison.claims) == 1
        near = 1.0 if alone or evidence.disputed else min(evidence.share / _SAME_SUBJECT, 1.0)
        # With few of its words there, a point must be stated beyond doubt.
        if near < 1 and probability < self.limits.high:
            probability = min(probability, self._short_of_passing)
        state = STATED
        if probability < self.limits.threshold:
            # Where the point may yet be stated, to call it contradicted would be a guess.
            sure = alone or evidence.disputed or probability <= self.limits.low
            state = CONTRADICTED if opposed and near == 1 and sure else MISSING
            # The judge is unsure of unrelated text too, but that states no part of the point.
            probability = round(probability * max(near, _UNRELATED), DIGITS)
        spans = () if state == MISSING else evidence.spans
        quote = " ... ".join(comparison.case.answer[slice(*span)] for span in spans)
        doubtful = self.limits.is_doubtful(probability, False)
        own = claim.weight, doubtful, spans, evidence.context * bool(spans)
        blamed = state != STATED and near == 1 and not evidence.disputed
        return Point(claim.shown, state, quote, probability, *own, comparison.unstated(at) * blamed)

    def probability(self, comparison: Comparison, points: Sequence[Point]) -> tuple[float, bool]:
        """That the answer is correct, and whether one of its points overruled the rest."""
        whole, threshold = comparison.whole, self.limits.threshold
        least = min(it.probability for it in _best(points, comparison.needed))
        if not whole:
            return least, False
        probability = whole.probability
        if comparison.facts and is_undecided(whole.ruling) and not self.taught:
            judged = [it.probability for it in comparison.judged]
            joined = self._lender.leniency.joined(judged, probability)
            probability = self.limits.bounded(joined, whole.ruling)
        if probability >= threshold and self._overrule(comparison, points, whole.settled):
            return min(least, self._short_of_passing), True
        return probability, False

    def _overrule(self, comparison: Comparison, points: Sequence[Point], settled: bool) -> bool:
        # A rule about a name or a list has seen all of it. One about "yes" has not seen the rest.
        seen = settled and comparison.names
        if seen or not comparison.judged:
            return False
        # Items that their author set apart are no one thought, in which one makes up for another.
        apart = len(points) > 1 and all(it.listed for it in comparison.claims) and not self.taught
        if apart or comparison.needed < len(points):
            owed = _best(points, comparison.needed)
            return not settled and any(it.state != STATED for it in owed)
        if self._risky(comparison) or any(it.state == CONTRADICTED for it in points):
            return True
        # A rule or a user's labels may excuse a clause, but not one sentence among several.
        excused = self.taught or settled
        best: dict[int, float] = {}
        for at, (claim, point) in enumerate(zip(comparison.claims, points, strict=True)):
            part = claim.sentence if excused else at
            best[part] = max(best.get(part, 0), point.probability)
        lacks = odds(min(best.values())) < self._lender.leniency.least
        return lacks and (len(best) > 1 or not excused)

    def _cautions(self, comparison: Comparison, passes: bool) -> tuple[list[str], bool]:
        """The flags, and whether any of them makes the verdict doubtful."""
        examined: Sequence[Examined] = [comparison.whole] if comparison.whole else comparison.judged
        doubts = [doubt for it in examined for doubt in self.judge.doubts(it)]
        # A look-alike word matters only where it may have earned the pass, or cost it.
        guessed = any(it.answer.doubts and (passes or it.answer.marking.short) for it in examined)
        notes = [
            *comparison.statements.notes,
            *(it for each in examined for it in each.answer.notes),
        ]
        return list(dict.fromkeys([*doubts, *notes])), bool(doubts) or guessed


def _best(points: Sequence[Point], count: int) -> list[Point]:
    """The likeliest, in their own order."""
    ranked = sorted(range(len(points)), key=lambda at: -points[at].probability)
    return [points[at] for at in sorted(ranked[:count])]
