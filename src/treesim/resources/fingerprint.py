"""The one definition of "the same inputs", for caches, checkpoints, journals and resumed runs."""

import ast
import dataclasses
import hashlib
import inspect
import json
import re
import sys
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import numpy as np

from treesim.resources.cache import cache_dir, file_sha256
from treesim.runtime.atomic import atomic_file

# These move values about and shape none.
_PLUMBING = ("treesim.resources", "treesim.runtime", "treesim.errors")
_QUICKLY_HASHED = 1_000_000  # bytes
_OUR_IMPORT = re.compile(r"from (treesim[\w.]*) import (\([^)]*|.*)")


def fingerprint(value: object) -> str:
    """A short hash, the same in every process and for any order of keys.

    A path stands for its file's contents, a dataclass for its fields, and a class or function
    for its code. Saved models and runs record such hashes, so those of plain data never change.
    """
    text = json.dumps(value, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def remembered_sha256(path: Path) -> str:
    """The file's SHA-256. Gigabytes are slow to hash, so it is kept until the file changes."""
    status = (file := path.resolve()).stat()
    if status.st_size < _QUICKLY_HASHED:
        return file_sha256(file)
    stamp = [str(file), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    note = cache_dir("vectors", "hashes") / fingerprint(stamp)
    if note.is_file():
        return note.read_text()
    sha256 = file_sha256(file)
    with suppress(OSError), atomic_file(note) as draft:  # the note only saves time
        draft.write_text(sha256)
    return sha256


def _plain(value: object) -> object:
    if inspect.isclass(value) or inspect.isroutine(value):
        return _code(value.__module__ or "builtins")
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.init]
    if isinstance(value, np.ndarray | np.generic):
        contents = np.ascontiguousarray(value).data  # no copy, for an array that lies on disk
        return [value.dtype.str, value.shape, hashlib.sha256(contents).hexdigest()]
    if isinstance(value, Path):
        return file_sha256(value)
    if isinstance(value, Mapping | Set):
        return dict(value) if isinstance(value, Mapping) else sorted(value)
    raise TypeError(f"A {type(value).__name__} has no fingerprint. Give plain data or an array.")


def _code(module: str) -> dict[str, str]:
    """The module's code, and that of what it imports from treesim or from the user's own files.

    Of any other library, only the module itself counts.
    """
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    if not file.is_file():
        return {}
    root = file.parents[module.count(".") + (file.name == "__init__.py")]
    ours = module.startswith("treesim.")
    found: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name in found or name == "treesim" or name.startswith(_PLUMBING):
            continue
        stem = root.joinpath(*name.split("."))
        if path := next(
            filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None
        ):
            package = name if path.name == "__init__.py" else name.rpartition(".")[0]
            found[name], imports = _read_ours(path) if ours else _read(path.read_bytes(), package)
            waiting += [it for it in imports if ours or not _is_library(root, it)]
    return found


def _is_library(root: Path, module: str) -> bool:
    if root.name.endswith("-packages") or root == Path(ast.__file__).parent:
        return True
    return module.partition(".")[0] in _installed_in(root)


@cache
def _installed_in(root: Path) -> set[str]:
    """What `pip install --target` put beside the user's files."""
    records = (it.read_text("utf-8") for it in root.glob("*.dist-info/RECORD"))
    return {name for record in records for name in re.findall(r"(?m)^\w+", record)}


@cache
def _read_ours(path: Path) -> tuple[str, list[str]]:
    """Parsing a hundred modules would take a second, and ours are written in one style."""
    source, imports = path.read_text("utf-8"), []
    for module, names in _OUR_IMPORT.findall(source):
        imports += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    return fingerprint([source, _word_lists(path.parent)]), imports


@cache
def _word_lists(folder: Path) -> str:
    return fingerprint(sorted([*folder.glob("*.tsv"), *folder.glob("*.json")]))


@cache
def _read(source: bytes, package: str) -> tuple[str, list[str]]:
    """Without comments or layout."""
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return fingerprint(ast.unparse(tree)), imports
