"""The device that a user names."""

import os
from typing import TYPE_CHECKING

from treesim.errors import ConfigError

if TYPE_CHECKING:
    import torch


def checked_device(name: str) -> "torch.device":
    import torch

    if name == "cuda" and "LOCAL_RANK" in os.environ:  # under torchrun, each process has its own
        name = f"cuda:{os.environ['LOCAL_RANK']}"
    try:
        return torch.empty(0, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ConfigError(
            f"The device {name!r} cannot be used ({cause:.200}). Use cpu, or cuda or mps where "
            "torch finds one."
        ) from error
