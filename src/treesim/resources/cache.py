"""Where cached files live, and the hashes that name and check them."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from treesim.errors import ResourceError
from treesim.runtime.atomic import atomic_file


def cache_dir(*parts: str) -> Path:
    """A folder of the cache, created if it can be. `TREESIM_CACHE` moves the whole cache."""
    from platformdirs import user_cache_dir  # a network trains without it, and hashes files here

    root = Path(os.environ.get("TREESIM_CACHE") or user_cache_dir("treesim"))
    folder = root.expanduser().absolute().joinpath(*parts)
    with suppress(OSError):  # it is a fault only once something must be written
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def require_writable(entry: Path) -> None:
    """Call this before adding `entry` to the cache."""
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        cause = None if os.access(entry.parent, os.W_OK) else "it is read-only"
    except OSError as error:
        cause = error.strerror
    if cause:
        raise ResourceError(
            f"This job must write {entry.name} into the cache folder {entry.parent}, and cannot "
            f"({cause}). Set TREESIM_CACHE to a folder that you can write to, or run the job "
            "once while the cache is writable."
        )


@contextmanager
def new_cache_file(path: Path) -> Iterator[Path]:
    """Yield a draft, which becomes the cached file `path` if the block succeeds."""
    require_writable(path)
    with atomic_file(path) as draft:
        yield draft


def build_once(folder: Path, build: Callable[[], object]) -> None:
    """Call `build` unless `folder` exists. A parallel job that wants the same folder waits."""
    if not folder.is_dir():
        require_writable(folder)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                build()


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
