"""Write beside the destination and rename into place, so that no one reads half a result."""

import errno
import glob
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield an empty file with the suffix of `path`. It replaces `path` if the block succeeds."""
    destination = Path(path).resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    draft = _sibling(destination, "draft")
    try:
        draft.touch()
        ordinary_mode = stat.S_IMODE(draft.stat().st_mode)
        yield draft
        # Some libraries swap in a temporary file of their own, which only its owner can read.
        draft.chmod(ordinary_mode)
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty folder. It replaces the folder at `path` if the block succeeds."""
    destination = Path(path).resolve()
    draft = _sibling(destination, "draft")
    try:
        draft.mkdir(parents=True)
        yield draft
        _share_like_folder(draft)
        _replace_folder(draft, destination)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(path: Path) -> None:
    """Delete what a killed writer of `path` left. Call this only when no other can be at work."""
    path = path.resolve()
    for draft in path.parent.glob(f".draft-{'?' * 12}-{glob.escape(path.name)}"):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _sibling(path: Path, role: str) -> Path:
    # Not `random`: processes that share a seed must not share a name.
    return path.with_name(f".{role}-{secrets.token_hex(6)}-{path.name}")


def _share_like_folder(folder: Path) -> None:
    """Let whoever may read `folder` read its files, whichever library wrote them."""
    ordinary_mode = folder.stat().st_mode & 0o666
    for file in folder.rglob("*"):
        if file.is_file() and not file.is_symlink():
            file.chmod(stat.S_IMODE(file.stat().st_mode) | ordinary_mode)


def _replace_folder(draft: Path, destination: Path) -> None:
    """A rename cannot replace a full folder, so the old one steps aside until the new is in."""
    displaced: list[Path] = []
    try:
        # This repeats only when another process puts its own folder in the gap.
        while not _rename_if_free(draft, destination):
            displaced.append(_sibling(destination, "previous"))
            with suppress(FileNotFoundError):
                destination.rename(displaced[-1])
    finally:
        for folder in displaced:
            if folder.exists() and not _rename_if_free(folder, destination):
                shutil.rmtree(folder, ignore_errors=True)


def _rename_if_free(source: Path, destination: Path) -> bool:
    try:
        source.rename(destination)
    except OSError as error:
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
            return False
        raise
    return True
