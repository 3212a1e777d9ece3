"""An index's folder. Each file is named by its checksum, and `index.json` lists those in use.

A save adds its files beside the earlier ones, and then replaces `index.json` in one step.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from treesim.errors import DataError
from treesim.resources.stored import Listing
from treesim.runtime.atomic import atomic_file
from treesim.runtime.locks import exclusive

CONTENTS = "index.json"
_LOCK = ".lock"
_PART = re.compile(r"(\.draft-\w+-)?(rows|vectors|graph)-[0-9a-f]{16}\.\w+|\.draft-\w+-index\.json")
_REMEDY = "Restore the folder from a copy, or build the index again from your file."
_LISTING = Listing("index", DataError, _REMEDY)


def is_index(path: str | Path) -> bool:
    return os.path.isdir(Path(path).expanduser())  # noqa: PTH112


def check_replaceable(folder: Path) -> None:
    if folder.is_file():
        raise DataError(f"{folder} is a file. An index is a folder, so choose another name.")
    names = sorted(path.name for path in folder.glob("*"))
    own = (_LOCK, ".DS_Store", *[CONTENTS] * any(map(_PART.fullmatch, names)))
    if others := [name for name in names if name not in own and not _PART.fullmatch(name)]:
        raise DataError(
            f"{folder} holds {others[0]}, which is not part of an index. Move it elsewhere, or "
            "name another folder."
        )


def digest_in(folder: Path) -> str | None:
    """What names the index that the folder holds now."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads((folder / CONTENTS).read_bytes())["digest"]
    return None


@contextmanager
def writing(folder: Path, wait: bool = False) -> Iterator[None]:
    check_replaceable(folder)
    then = "Waiting for it to finish." if wait else "Try again when it has finished."
    with exclusive(folder / _LOCK, f"Another job is writing the index {folder}. {then}", wait):
        yield


def write(folder: Path, contents: Mapping[str, Any], parts: Mapping[str, bytes]) -> str:
    """`parts` are keyed by names such as rows.jsonl. Call this inside `writing`."""
    files, earlier = {}, set(folder.glob("*"))
    kept = sorted(path for path in earlier if not path.name.startswith("."))
    try:
        for part, data in parts.items():
            role, suffix = part.split(".")
            checksum = hashlib.sha256(data).hexdigest()
            files[role] = {"name": f"{role}-{checksum[:16]}.{suffix}", "sha256": checksum}
            replaced = [path for path in kept if path.name.startswith(role)]
            _put(folder / files[role]["name"], data, replaced or kept)
        whole = _LISTING.sealed({**contents, "files": files})
        _put(folder / CONTENTS, f"{json.dumps(whole, indent=1)}\n".encode(), kept)
    except OSError:  # a full disk gets its space back
        _remove(set(folder.glob("*")) - earlier)
        raise
    _remove(set(folder.glob("*")) - {folder / each["name"] for each in files.values()})
    return whole["digest"]


def read_contents(folder: Path) -> dict[str, Any]:
    if not (folder / CONTENTS).is_file():
        cause = f"it has no {CONTENTS}" if folder.exists() else "there is no such folder"
        raise DataError(
            f"{folder} is not an index: {cause}. Build one with treesim index FILE -o FOLDER."
        )
    return _LISTING.read(folder)


def read(folder: Path, *roles: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The contents, and those of the files with these roles that the index has."""
    while True:
        contents = read_contents(folder)
        wanted = {role: file for role, file in contents["files"].items() if role in roles}
        try:
            return contents, {role: _checked(folder, role, **file) for role, file in wanted.items()}
        except DataError:
            if digest_in(folder) == contents["digest"]:  # else a save has just replaced the files
                raise


def read_renewed(folder: Path, digest: str) -> bytes:
    """What `write_renewed` left for this state of the index. Empty if it is missing or damaged."""
    with suppress(OSError):
        checksum, _, data = _renewed(folder, digest).read_bytes().partition(b"\n")
        if checksum.decode(errors="replace") == hashlib.sha256(data).hexdigest():
            return data
    return b""


def write_renewed(folder: Path, digest: str, data: bytes) -> bool:
    """Keep vectors that a reader had to make, if it may write. The index itself does not change.

    No lock is needed. `index.json` does not list the file, so the next save deletes it.
    """
    path = _renewed(folder, digest)
    try:
        sealed = hashlib.sha256(data).hexdigest().encode() + b"\n" + data
        _put(path, sealed, sorted(folder.glob("[!.]*")))
    except OSError:
        return False
    if digest_in(folder) != digest:  # that save is over, and may have removed rows
        _remove({path})
    return True


def _renewed(folder: Path, digest: str) -> Path:
    return folder / f"vectors-{digest}.renewed"


def _checked(folder: Path, role: str, name: str, sha256: str) -> bytes:
    rebuild = f"Rebuild the index from its texts: treesim index {folder} -o {folder}"
    return _LISTING.checked(folder, Path(name).name, sha256, _REMEDY if role == "rows" else rebuild)


def _put(path: Path, data: bytes, like: list[Path]) -> None:
    with atomic_file(path, like) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _remove(paths: set[Path]) -> None:
    for path in paths:
        if _PART.fullmatch(path.name):
            with suppress(OSError):  # on Windows, a reader has it open
                path.unlink()
