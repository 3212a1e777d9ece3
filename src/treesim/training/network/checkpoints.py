"""Lightning's checkpoints, made to survive a kill and a move of their folder."""

from pathlib import Path
from typing import Any

import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.plugins import TorchCheckpointIO

from treesim.errors import ModelError
from treesim.runtime.atomic import atomic_file


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's drafts in the system's temporary folder, and from another disk a kill can leave
    half a copy. See `test_a_failed_save_leaves_the_earlier_checkpoint`."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, *_: Any, **__: Any) -> None:
        with atomic_file(path) as draft, draft.open("wb") as file:
            torch.save(checkpoint, file)


class MovableCheckpoint(ModelCheckpoint):
    """Lightning's forgets the best score if the run's folder has moved, and then keeps a worse
    epoch. See `test_a_moved_run_remembers_its_best_epoch`."""

    # It saves by epoch. Lightning skips a hook that is None, where even an empty one takes time.
    on_train_batch_start = on_train_batch_end = on_before_zero_grad = None  # type: ignore[assignment]
    on_before_backward = on_after_backward = on_before_optimizer_step = None  # type: ignore[assignment]

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"dirpath": self.dirpath})


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # Each kind of damage has an exception of its own.
        raise ModelError(
            f"The checkpoint {path} is damaged. Delete its folder to train that network again."
        ) from error
