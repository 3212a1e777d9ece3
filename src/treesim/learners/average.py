"""The mean of several learners' predictions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from treesim.learners.curves import Curves, of_members
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner


@dataclass
class Average(Learner):
    members: Annotated[dict[str, dict[str, Any]], Field(min_length=1)]

    def __post_init__(self) -> None:
        self.members_ = {name: build_learner(member) for name, member in self.members.items()}
        # Saved models then record every setting, and outlive a change of defaults.
        self.members = {name: describe_learner(member) for name, member in self.members_.items()}

    @property
    def forks(self) -> bool:
        return all(member.forks for member in self.members_.values())

    def fit(self, examples: Examples, seed: int) -> Self:
        for member in self.members_.values():
            member.fit(examples, seed)
        return self

    def fit_curves(self) -> Curves:
        return of_members({name: member.curves() for name, member in self.members_.items()})

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.mean([member.predict(features) for member in self.members_.values()], axis=0)

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        parts = [member.attribute(row, typical, groups) for member in self.members_.values()]
        bases, shares = zip(*parts, strict=True)
        return float(np.mean(bases)), np.mean(shares, axis=0)

    def save(self, folder: Path) -> None:
        for name, member in self.members_.items():
            (folder / name).mkdir()
            member.save(folder / name)

    def load(self, folder: Path) -> None:
        for name, member in self.members_.items():
            member.load(folder / name)
