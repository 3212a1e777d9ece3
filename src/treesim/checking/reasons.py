"""A verdict's reasons, in words and as marks on the two texts."""

from collections.abc import Sequence

from treesim.checking.findings import Comparison
from treesim.checking.verdict import CONTRADICTED, MISSING, STATED, Point
from treesim.grading.marking import Marks
from treesim.grading.reasons import Mark
from treesim.grading.terms import quoted

# Of each kind. `points` and `additions` have them all.
_LISTED, _WORDS = 5, 25
_KINDS = {STATED: "stated", MISSING: "missing", CONTRADICTED: "conflict"}


def reasons_for(
    ruled: str, passes: bool, points: Sequence[Point], additions: Sequence[str]
) -> list[str]:
    """`ruled` is what a rule has verified, if anything. A model's finding only seems so."""
    reasons = [ruled] if ruled else []
    if len(points) > 1 or not ruled:
        reasons += [it for it in _on_points(passes, points, bool(ruled)) if not _repeats(it, ruled)]
    return reasons + _listed(
        [f"Not in the reference: {_quoted(it)}." for it in additions], "are not"
    )


def _repeats(reason: str, ruled: str) -> bool:
    return bool(ruled) and reason.partition(": ")[2].rstrip(".") in ruled


def _on_points(passes: bool, points: Sequence[Point], ruled: bool) -> list[str]:
    opposed = [
        f"{'Perhaps contradicted' if it.doubtful else 'Contradicted'}: {_named(it)}. "
        f"The answer says {_quoted(it.evidence)}"
        + (f" under {_quoted(it.context)}." if it.context else ".")
        for it in points
        if it.state == CONTRADICTED
    ]
    missing = [
        f"{'Perhaps missing' if it.doubtful else 'Missing'}: {_named(it)}."
        for it in points
        if it.state == MISSING
    ]
    if faults := _listed(opposed, "are contradicted") + _listed(missing, "are missing"):
        return ["The answer seems close enough as a whole."] * (passes and not ruled) + faults
    if ruled:
        return []
    if not passes:
        return ["Each point seems to be there, but the whole may not mean the same."]
    if len(points) == 1:
        return [f"{_quoted(points[0].evidence)} seems to cover {_quoted(points[0].text)}."]
    unsure = [f"Least sure: {_quoted(it.text)}." for it in points if it.doubtful]
    every = "Both" if len(points) == 2 else f"All {len(points)}"
    return [f"{every} points seem to be covered.", *unsure[:_LISTED]]


def _named(point: Point) -> str:
    return _quoted(point.text) + (f", above all {_quoted(point.phrase)}" if point.phrase else "")


def _listed(reasons: list[str], rest: str) -> list[str]:
    more = len(reasons) - _LISTED
    return reasons[:_LISTED] + [f"{more} more {rest}."] * (more > 0)


def _quoted(text: str) -> str:
    return quoted(text.replace("**", "").rstrip(". "), _WORDS)


def marks_for(comparison: Comparison, points: Sequence[Point], passes: bool) -> Marks:
    """A lone point or a list is marked word by word, and several facts point by point."""
    if (whole := comparison.whole) and (len(points) == 1 or comparison.names):
        marking = whole.answer.marking
        ours, theirs = marking.marks if passes else marking.conflict_marks
        if whole.answer.typed[1] == comparison.reference:
            return ours, theirs
    else:
        # A statement that serves two points is marked for the one that it contradicts.
        ordered = sorted(points, key=lambda it: it.state == CONTRADICTED)
        kinds, ours = {span: _KINDS[it.state] for it in ordered for span in it.spans}, []
        for span in sorted(kinds):
            if not ours or span[0] >= ours[-1].stop:
                ours.append(Mark(*span, kinds[span]))
    claims = zip(comparison.claims, points, strict=True)
    return ours, [Mark(*claim.span, _KINDS[it.state]) for claim, it in claims]
