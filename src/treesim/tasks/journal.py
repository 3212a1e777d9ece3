"""The finished batches of a long job, kept beside its output until that is written."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import given_trees
from treesim.runtime.atomic import atomic_file, private_folder, remove_drafts
from treesim.runtime.locks import exclusive
from treesim.tasks.models import Loaded

log = logging.getLogger(__name__)

_SEAL_BYTES = hashlib.sha256().digest_size


class Journal:
    """A batch is found by its contents and the model, so a changed input is never misread."""

    def __init__(self, folder: Path | None = None, model: object = None) -> None:
        self.folder, self.model = folder, model
        self.reused = 0

    def keep(self, inputs: object, compute: Callable[[], bytes]) -> bytes:
        """The result of `compute`, or of an earlier attempt's call with the same `inputs`."""
        if not (result := self.find(inputs)):
            self.store(inputs, result := compute())
        return result

    def find(self, inputs: object) -> bytes:
        """Empty if there is no result, or if its file has been damaged, as by a power cut."""
        if not ((path := self._path(inputs)) and path.is_file()):
            return b""
        try:
            stored = path.read_bytes()
        except OSError:
            stored = b""
        seal, result = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        if seal != _seal(path, result):
            log.warning("The finished batch %s is damaged, so it is computed again.", path)
            return b""
        if not self.reused:
            log.info("Resuming: finished batches are read from %s", self.folder)
        self.reused += 1
        return result

    def store(self, inputs: object, result: bytes) -> None:
        if path := self._path(inputs):
            with atomic_file(path, private=True) as draft:
                draft.write_bytes(_seal(path, result) + result)

    def _path(self, inputs: object) -> Path | None:
        return self.folder and self.folder / f"{fingerprint([self.model, inputs])}.batch"


def _seal(path: Path, result: bytes) -> bytes:
    """The name counts too, so that one batch's contents never pass for another's."""
    return hashlib.sha256(path.name.encode() + result).digest()


NO_JOURNAL = Journal()


@contextmanager
def journal_for(output: Path | None, scorer: Loaded) -> Iterator[Journal]:
    """A journal that is deleted when the block succeeds. It needs an output file to lie beside."""
    if output is None:
        yield NO_JOURNAL
        return
    folder = output.with_name(f".{output.name}.resume")
    model = [scorer.description(), [type(family) for family in scorer.model.families.values()]]
    if trees := given_trees(scorer.model.pipeline):
        model.append([sha256 for _, sha256 in trees])
    spent = False
    private_folder(folder)  # batches quote the user's texts
    try:
        with exclusive(folder / "lock", f"Another job is writing {output}. Choose another output."):
            try:
                remove_drafts(output)
                yield Journal(folder, fingerprint(model))
                spent = True
            finally:
                spent = spent or not any(folder.glob("*.batch"))
                if not spent:
                    log.warning("%s was not written. Repeat the command to resume.", output)
    finally:
        if spent:
            shutil.rmtree(folder, ignore_errors=True)
