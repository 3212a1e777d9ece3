"""What shapes a Tree-LSTM and its training."""

import math
from dataclasses import dataclass, fields
from typing import Any

from treesim.errors import ConfigError
from treesim.runtime.components import TARGET, leaves

ENGINES = ("fused", "dgl")
ROLES = ("cell", "head", "loss")
STRUCTURES = ("tree", "chain", "pooled")
_LEAST = {"memory": 1, "hidden": 1, "classes": 2, "batch_size": 1, "max_epochs": 1, "patience": 1}
_LEAST |= {"projection": 1}
_SWITCHES = {"relations", "aligned", "links", "marks", "learned_alignment", "second_round"}
_SWITCHES |= {"lexical", "directed", "single"}


@dataclass(frozen=True)
class Settings:
    """docs/methods/treelstm.md and docs/methods/aligned.md describe each field."""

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
    # Each names a class of the user's by `_target_`, beside that class's settings.
    cell: dict[str, Any] | None = None
    head: dict[str, Any] | None = None
    loss: dict[str, Any] | None = None
    aligned: bool = False
    # Only the aligned network has these.
    structure: str = "tree"
    projection: int = 48
    links: bool = True
    marks: bool = True
    lexical: bool = False
    learned_alignment: bool = False
    second_round: bool = False
    ranking: float = 0.0
    directed: bool = False
    single: bool = False
    transformer_count: int = 0  # the family sets it

    def __post_init__(self) -> None:
        self._require("engine", self.engine in ENGINES, " or ".join(ENGINES))
        self._require("structure", self.structure in STRUCTURES, " or ".join(STRUCTURES))
        for name in sorted(_SWITCHES):
            self._require(name, type(getattr(self, name)) is bool, "true or false")
        for name, least in _LEAST.items():
            value = getattr(self, name)
            self._require(name, type(value) is int and value >= least, f"an integer from {least}")
        rate = self.learning_rate
        self._require("learning_rate", _is_number(rate) and rate > 0, "a number above 0")
        for name, value in ("l2", self.l2), ("ranking", self.ranking):
            self._require(name, _is_number(value) and value >= 0, "a number from 0")
        share = self.dropout
        self._require("dropout", _is_number(share) and 0 <= share < 1, "a number from 0, below 1")
        for role in ROLES:
            named = isinstance(part := getattr(self, role), dict) and part.get(TARGET)
            self._require(role, part is None or bool(named), f"a class, as in {role}.{TARGET}=a.B")
        names = [each.name for each in fields(self)]
        for name in () if self.aligned else names[names.index("aligned") + 1 :]:
            if getattr(self, name) != getattr(Settings, name):
                raise ConfigError(
                    f"The Tree-LSTM's {name} would change nothing, because aligned is false. "
                    "Leave it out, or use model=treelstm_aligned."
                )

    @property
    def kind(self) -> str:
        """Its key in `kinds.KINDS`."""
        return "directed" if self.directed else "aligned" if self.aligned else "paper"

    @property
    def own_classes(self) -> dict[str, str]:
        """The user's, by role, or by a key such as `cell.activation` for one within another."""
        return {
            key.removesuffix(f".{TARGET}"): str(value)
            for key, value in self.own_settings.items()
            if key.endswith(f".{TARGET}")
        }

    @property
    def own_settings(self) -> dict[str, Any]:
        """All that is said of the user's classes, by dotted key."""
        return dict(leaves({role: part for role in ROLES if (part := getattr(self, role))}))

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise ConfigError(
                f"The Tree-LSTM's {name} cannot be {getattr(self, name)!r}. Set it to {wanted}."
            )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
