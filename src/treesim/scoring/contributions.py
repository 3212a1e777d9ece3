"""What each feature family and each rule added to one pair's score."""

import numpy as np

from treesim.learners.capped import Capped
from treesim.model.model import Model
from treesim.scoring.outcome import Outcome


def contributions_to(outcome: Outcome, model: Model) -> tuple[float, dict[str, float]]:
    """The score of a typical pair, and what leads from there to this one's."""
    learner, columns = model.learner, model.columns
    owners = [column.split(".")[0] for column in columns]
    names = list(dict.fromkeys(owners))
    groups, typical = np.array(list(map(names.index, owners))), np.array(list(columns.values()))
    rows, weights = outcome.features[outcome.weights > 0], outcome.weights[outcome.weights > 0]
    held = 0.0
    if isinstance(learner, Capped):
        held = weights @ (learner.predict(rows) - learner.uncapped(rows))
        rows, typical, groups = map(learner.shown, (rows, typical, groups))
        learner, names = learner.learner_, names[: groups.max() + 1]
    bases, shares = zip(*(learner.attribute(row, typical, groups) for row in rows), strict=True)
    base, score = float(weights @ bases), float(outcome.estimate[0])
    # A family that only the cap reads adds nothing itself.
    contributions = {name: 0.0 for name in model.families if name in owners}
    contributions.update(zip(names, (weights @ np.array(shares)).tolist(), strict=True))
    if held:
        contributions["cap"] = float(held)
    if outcome.lift:
        contributions["shared"] = score - float(outcome.unlifted[0])
    contributions["calibration"] = score - base - sum(contributions.values())
    return base, contributions
