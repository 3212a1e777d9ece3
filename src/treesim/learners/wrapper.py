"""What the learners that hold one other learner share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from treesim.learners.curves import Curves
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner


@dataclass
class Wrapper(Learner):
    learner: dict[str, Any]
    subfolder: ClassVar[str] = ""  # for the inner learner's files, if this one saves its own

    def __post_init__(self) -> None:
        self.learner_ = build_learner(self.learner)
        self.learner = describe_learner(self.learner_)

    @property
    def forks(self) -> bool:
        return self.learner_.forks

    def fit(self, examples: Examples, seed: int) -> Self:
        self.learner_.fit(examples, seed)
        return self

    def fit_curves(self) -> Curves:
        return self.learner_.curves()

    def save(self, folder: Path) -> None:
        (folder / self.subfolder).mkdir(exist_ok=True)
        self.learner_.save(folder / self.subfolder)

    def load(self, folder: Path) -> None:
        self.learner_.load(folder / self.subfolder)
