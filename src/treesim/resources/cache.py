"""Where cached files live, and the hashes that name and check them."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_dir

from treesim.errors import ResourceError


def cache_dir(*parts: str) -> Path:
    """A folder of the cache, created if need be. `TREESIM_CACHE` moves the whole cache."""
    root = Path(os.environ.get("TREESIM_CACHE") or user_cache_dir("treesim"))
    folder = root.expanduser().absolute().joinpath(*parts)
    remedy = "Set TREESIM_CACHE to a folder that you can write to."
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ResourceError(
            f"Cannot create the cache folder {folder}: {error.strerror}. {remedy}"
        ) from error
    if not os.access(folder, os.W_OK):
        raise ResourceError(f"The cache folder {folder} is read-only. {remedy}")
    return folder


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
