"""The processes of one job. Rank 0 does the job, and hands out work to the others."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from treesim.errors import ConfigError, TreesimError

# Waiting for work lasts as long as rank 0's own does. A rank that dies ends the wait at once.
_IDLE = timedelta(days=30)


@dataclass(frozen=True)
class Place:
    rank: int = 0
    size: int = 1
    local_rank: int = 0
    local_size: int = 1


_launched = Place()


def accept_launch() -> Place:
    """Take the place that torchrun gave this process.

    Only commands do this. In someone else's distributed program, the ranks are not ours to use.
    """
    global _launched
    if "RANK" in os.environ:
        usual = {"RANK": 0, "WORLD_SIZE": 1, "LOCAL_RANK": 0, "LOCAL_WORLD_SIZE": 1}
        _launched = Place(*(int(os.environ.get(name, value)) for name, value in usual.items()))
    return _launched


def launched() -> Place:
    return _launched


class Team:
    """Every rank makes the same calls in the same order. By default, there is only one."""

    def __init__(self, size: int = 1, idle_group: Any = None) -> None:
        self.size, self._idle_group = size, idle_group

    def hand_out(self, items: Sequence[Any] = ()) -> Any:
        """This rank's one of rank 0's `items`, or None if there are too few."""
        padded = [*items, *[None] * (self.size - len(items))]
        if self.size == 1:
            return padded[0]
        from torch import distributed

        own = [None]
        distributed.scatter_object_list(own, padded, src=0, group=self._idle_group)
        return own[0]

    def collect(self, item: Any) -> list[Any]:
        """On rank 0, every rank's `item`."""
        if self.size == 1:
            return [item]
        from torch import distributed

        items = [None] * self.size
        distributed.gather_object(item, None if distributed.get_rank() else items, dst=0)
        return items


@contextmanager
def joined(place: Place, meeting: Path | None = None) -> Iterator[Team]:
    """Meet the other ranks, through the file `meeting` or else as torchrun arranged."""
    if place.size == 1:
        yield Team()
        return
    import torch
    from torch import distributed

    if place.rank:
        logging.disable(logging.WARNING)
    on_gpus = torch.cuda.is_available() and distributed.is_nccl_available()
    try:
        distributed.init_process_group(
            "cpu:gloo,cuda:nccl" if on_gpus else "gloo",
            store=distributed.FileStore(str(meeting), place.size) if meeting else None,
            rank=place.rank,
            world_size=place.size,
        )
    except (ValueError, RuntimeError) as error:
        raise ConfigError(
            f"Rank {place.rank} cannot reach the job's other processes ({error}). "
            "Start them with torchrun, and check its address and GLOO_SOCKET_IFNAME."
        ) from error
    try:
        with reporting_lost_ranks():
            yield Team(place.size, distributed.new_group(backend="gloo", timeout=_IDLE))
    finally:
        distributed.destroy_process_group()


@contextmanager
def reporting_lost_ranks() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # Gloo has no exception of its own.
        if not any(sign in str(error) for sign in ("gloo/transport", "by peer", "remote process")):
            raise
        raise TreesimError(
            "Another process of this job has stopped or cannot be reached. "
            "Mend any fault that it reported, and start the job again to continue."
        ) from error
