"""The finished batches of a long job, kept beside its output until that is written."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from treesim.errors import ConfigError
from treesim.resources.atomic import atomic_file, remove_drafts
from treesim.resources.cache import digest
from treesim.scorer.scorer import Scorer

log = logging.getLogger(__name__)


class Journal:
    """A batch is found by its contents and the model, so a changed input is never misread."""

    def __init__(self, folder: Path | None = None, model: object = None) -> None:
        self.folder, self.model = folder, model
        self.reused = 0

    def keep(self, inputs: object, compute: Callable[[], bytes]) -> bytes:
        """The result of `compute`, or of an earlier attempt's call with the same `inputs`."""
        if self.folder is None:
            return compute()
        path = self.folder / f"{digest([self.model, inputs])}.batch"
        # A power cut can leave a renamed file empty.
        if path.is_file() and (stored := path.read_bytes()):
            if not self.reused:
                log.info("Resuming: finished batches are read from %s", self.folder)
            self.reused += 1
            return stored
        result = compute()
        with atomic_file(path) as draft:
            draft.write_bytes(result)
        return result


NO_JOURNAL = Journal()


@contextmanager
def journal_for(output: Path | None, scorer: Scorer) -> Iterator[Journal]:
    """A journal that is deleted when the block succeeds. It needs an output file to lie beside."""
    if output is None:
        yield NO_JOURNAL
        return
    folder = output.with_name(f".{output.name}.resume")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ConfigError(f"Another job is writing {output}. Choose another output.") from None
    unfinished = False
    try:
        remove_drafts(output)
        model = [version("treesim"), scorer.name, scorer.columns, asdict(scorer.calibration)]
        yield Journal(folder, digest(model))
    except BaseException:
        if unfinished := any(folder.glob("*.batch")):
            log.warning(
                "%s was not written. Repeat the command to resume where it stopped.", output
            )
        raise
    finally:
        lock.release()
        if not unfinished:
            shutil.rmtree(folder, ignore_errors=True)
