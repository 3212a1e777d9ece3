"""The ranks after the first. They help to train networks, and rank 0 does all else in a run.

Lightning's launcher would repeat the whole command in each process: its parsing, its other
features and, in a sweep, every job. These are sent their trees, and so need no file and no lock.
"""

import logging
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from lightning import Callback, Trainer

from treesim.errors import TreesimError
from treesim.experiments.job import in_sweep
from treesim.experiments.lightning.trainers import build_trainer, first_place
from treesim.runtime.console import clean_exit
from treesim.runtime.ranks import ProcessGroup, Ranks, process_group, reporting_lost_ranks
from treesim.treelstm.training.fitting import TrainerFactory, assist

log = logging.getLogger(__name__)

_READY = b"ready\n"
# The ranks that torchrun started, which serve every job of a sweep.
_launched: list[ProcessGroup] = []


def take_part(place: Ranks, command: Callable[[], None]) -> None:
    """Under torchrun: run `command` on rank 0, with the other ranks at its service."""
    with process_group(place) as group:
        if place.rank:
            _serve(group, place)
            return
        _launched.append(group)
        command()
        group.scatter()


@contextmanager
def with_workers(
    settings: Mapping[str, Any], make_trainer: TrainerFactory
) -> Iterator[TrainerFactory]:
    """`make_trainer`, which now calls the other ranks too. They start when first needed."""
    place = first_place(settings)
    if place.size == 1:
        yield make_trainer
        return
    teams = list(_launched)
    trainers: list[Trainer] = []
    with ExitStack() as cleanup, _ending_sweep_if_out_of_step(trainers), reporting_lost_ranks():

        def make_shared_trainer(name: str, max_epochs: int, callbacks: list[Callback]) -> Trainer:
            if not teams:
                teams.append(cleanup.enter_context(_started_here(place)))
            log.info("%s: training in %d processes", name, place.size)
            trainers.append(make_trainer(name, max_epochs, callbacks))
            teams[0].scatter([dict(settings)] * place.size)
            return trainers[-1]

        yield make_shared_trainer
    if not trainers:
        log.info("No Tree-LSTM had to be trained, so one process did all the work")


@contextmanager
def _ending_sweep_if_out_of_step(trainers: Sequence[Trainer]) -> Iterator[None]:
    """Ranks left inside a network cannot serve another job, and are not ours to restart."""
    try:
        yield
    except Exception as error:
        if _launched and in_sweep() and trainers and not trainers[-1].state.finished:
            log.warning("The sweep cannot go on with these processes. %s", error)
            raise SystemExit(1) from error
        raise


@contextmanager
def _started_here(place: Ranks) -> Iterator[ProcessGroup]:
    threads = max(1, torch.get_num_threads() // place.size)
    environment = {"OMP_NUM_THREADS": str(threads)}
    # On one machine, the ranks have no business on the network.
    loopback = [name for _, name in socket.if_nameindex() if name in ("lo", "lo0")]
    if loopback and "GLOO_SOCKET_IFNAME" not in os.environ:
        environment["GLOO_SOCKET_IFNAME"] = loopback[0]
    with TemporaryDirectory() as folder, _environment(environment), ExitStack() as cleanup:
        meeting, workers = Path(folder) / "meeting", []
        for rank in range(1, place.size):
            command = [sys.executable, "-P", "-m", __name__, f"{rank}", f"{place.size}", meeting]
            # In a session of its own, a worker does not get the terminal's Ctrl-C.
            worker = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            workers.append(cleanup.enter_context(worker))
            cleanup.callback(worker.kill)
        for worker in workers:
            if _READY not in (worker.stdout or ()):
                raise TreesimError("A training process did not start. Mend the fault it reported.")
        cleanup.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(threads)
        with process_group(place, meeting) as group:
            try:
                yield group
            finally:
                # Before the group breaks up, or each would report the loss of rank 0.
                for worker in workers:
                    worker.kill()


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


def _serve(group: ProcessGroup, place: Ranks) -> None:
    while (settings := group.scatter()) is not None:
        assist(partial(_worker_trainer, settings, place))


def _worker_trainer(
    settings: Mapping[str, Any], place: Ranks, name: str, max_epochs: int, callbacks: list[Callback]
) -> Trainer:
    return build_trainer(settings, place, max_epochs=max_epochs, callbacks=callbacks, logger=False)


def _end_with_parent() -> None:
    # The pipe closes however rank 0 ends, even before the ranks have met.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _work_for_parent(rank: int, size: int, meeting: Path) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.write(sys.stdout.fileno(), _READY)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    place = Ranks(rank, size, rank, size)
    with clean_exit(), process_group(place, meeting) as group:
        _serve(group, place)


if __name__ == "__main__":
    _work_for_parent(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
