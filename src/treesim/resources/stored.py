"""Reading what any release stored: a folder's listing, its checksums, and its migrations."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treesim.errors import TreesimError
from treesim.resources.fingerprint import fingerprint

Contents = dict[str, Any]


def _complete_model(model: Contents) -> Contents:
    """Format 1 gained these keys one by one. A model that lacks one did without the feature."""
    absent = dict.fromkeys(["cutoff", "version", "spread"])
    return (
        absent | {"pipeline": "large", "rewrite": False, "by_sentence": False, "code": {}} | model
    )


def _complete_networks(networks: Contents) -> Contents:
    return {"aligner": ["vectors", False], "curves": {}} | networks


def _add_points(model: Contents) -> Contents:
    """A checker that knew only whole references borrows the shipped judge of points like it."""
    if "checker" not in model:
        return model
    heavy = any("model" in needed for needed in model["resources"].values())
    added = {"rules": True, "points": "best-points" if heavy else "fast-points"}
    added["taught"] = model["name"].endswith("-adapted") or not model["version"]
    return model | {"checker": model["checker"] | added | {"leniency": None, "credit": None}}


def _add_whole_text(index: Contents) -> Contents:
    """Only a memory goes on comparing whole texts. Other rows are encoded again where need be."""
    return index | {"whole_text": "languages" in index}


# Each takes a kind of file from the format that it names to the next. Only ever append.
MIGRATIONS: list[tuple[str, int, Callable[[Contents], Contents]]] = [
    ("model", 1, _complete_model),
    ("networks", 1, _complete_networks),
    ("model", 2, _add_points),
    ("index", 1, _add_whole_text),
]


def current_format(kind: str) -> int:
    return max((old + 1 for own, old, _ in MIGRATIONS if own == kind), default=1)


def migrated(kind: str, contents: Contents) -> Contents:
    """`contents` as this release would have written them. The first files named no format."""
    for own, old, migrate in MIGRATIONS:
        if (own, old) == (kind, contents.get("format", 1)):
            contents = migrate(contents) | {"format": old + 1}
    return contents


@dataclass(frozen=True)
class Listing:
    """The file KIND.json, which describes a folder and holds the checksums of its other files."""

    kind: str
    error: type[TreesimError]
    remedy: str

    def sealed(self, contents: Mapping[str, Any]) -> Contents:
        """What to write: `contents`, with their format and a digest of both."""
        whole = {"format": current_format(self.kind), **contents}
        return whole | {"digest": fingerprint(whole)}

    def read(self, folder: Path) -> Contents:
        """Its contents in the current format, once they are found unchanged."""
        path, latest = folder / f"{self.kind}.json", current_format(self.kind)
        try:
            contents = json.loads(path.read_bytes())
            newer = contents["format"] > latest
        except (ValueError, KeyError, TypeError) as error:
            raise self.error(f"{path} is damaged ({error}). {self.remedy}") from error
        if newer:
            raise self.error(
                f"{folder} has {self.kind} format {contents['format']}, and this treesim reads up "
                f"to {latest}. Upgrade treesim."
            )
        if (digest := contents.pop("digest", None)) != fingerprint(contents):
            raise self.error(f"{path} has changed since it was saved. {self.remedy}")
        return migrated(self.kind, contents) | {"digest": digest}

    def checked(self, folder: Path, name: str, sha256: str, remedy: str = "") -> bytes:
        """A file that it lists."""
        remedy = remedy or self.remedy
        try:
            data = (folder / name).read_bytes()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            raise self.error(f"The {self.kind} {folder} lacks its file {name}. {remedy}") from None
        if hashlib.sha256(data).hexdigest() != sha256:
            raise self.error(f"{folder / name} does not match its checksum. {remedy}")
        return data
