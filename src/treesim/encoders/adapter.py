"""Low-rank changes to a pretrained model's matrices (LoRA), small enough to ship."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load, save


@dataclass(frozen=True)
class Adapter:
    """For a matrix `NAME.weight`, it has `NAME.up` and `NAME.down`, whose product is added."""

    digest: str  # adapters are compared by this, so that equal ones share a loaded model
    arrays: Mapping[str, np.ndarray] = field(compare=False, repr=False)

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls._from_bytes(save({name: it.astype(np.float16) for name, it in arrays.items()}))

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls._from_bytes(path.read_bytes())

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        return cls(sha256(stored).hexdigest(), load(stored))

    def write(self, path: Path) -> None:
        path.write_bytes(save(dict(self.arrays)))

    def applied(self, name: str, weight: np.ndarray) -> np.ndarray:
        """`name` is the weight's in the checkpoint."""
        layer = name.removesuffix(".weight")
        if f"{layer}.up" not in self.arrays:
            return weight
        # In double precision, every processor rounds the sum alike.
        up, down = (self.arrays[f"{layer}.{it}"].astype(float) for it in ("up", "down"))
        return (weight + up @ down).astype(weight.dtype)
