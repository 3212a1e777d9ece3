"""What shapes a Tree-LSTM and its training."""

import math
from dataclasses import dataclass

from treesim.errors import ConfigError

ENGINES = ("fused", "dgl")
_LEAST = {"memory": 1, "hidden": 1, "classes": 2, "batch_size": 1, "max_epochs": 1, "patience": 1}


@dataclass(frozen=True)
class Settings:
    """docs/treelstm.md describes each field."""

    engine: str = "fused"
    relations: bool = False
    memory: int = 150
    hidden: int = 50
    classes: int = 5
    learning_rate: float = 0.025
    l2: float = 1e-4
    dropout: float = 0.15
    batch_size: int = 25
    max_epochs: int = 12
    patience: int = 3

    def __post_init__(self) -> None:
        self._require("engine", self.engine in ENGINES, " or ".join(ENGINES))
        self._require("relations", type(self.relations) is bool, "true or false")
        for name, least in _LEAST.items():
            value = getattr(self, name)
            self._require(name, type(value) is int and value >= least, f"an integer from {least}")
        rate = self.learning_rate
        self._require("learning_rate", _is_number(rate) and rate > 0, "a number above 0")
        self._require("l2", _is_number(self.l2) and self.l2 >= 0, "a number from 0")
        share = self.dropout
        self._require("dropout", _is_number(share) and 0 <= share < 1, "a number from 0, below 1")

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise ConfigError(
                f"The Tree-LSTM's {name} cannot be {getattr(self, name)!r}. Set it to {wanted}."
            )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
