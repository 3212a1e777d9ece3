"""Sentence similarity on the human scale."""

from pathlib import Path
from typing import TYPE_CHECKING

from treesim.errors import TreesimError

if TYPE_CHECKING:
    from treesim.scorer.scorer import Scorer

__all__ = ["TreesimError", "load"]


def load(model: str | Path) -> "Scorer":
    """Open a saved model: the `model/` folder of a training run, or the run's own folder."""
    # Imported here so that `import treesim` stays quick.
    from treesim.scorer.scorer import Scorer

    return Scorer.load(model)
