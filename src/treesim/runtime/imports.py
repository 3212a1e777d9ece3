"""Keeping libraries from importing others that they can use and we do not need.

spaCy imports torch if it finds it, and XGBoost scikit-learn, which together take seconds. Hiding
them switches off those libraries' features for the whole process, so only a command does it.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_process_is_ours = False


def claim_process() -> None:
    global _process_is_ours
    _process_is_ours = True


@contextmanager
def without(library: str) -> Iterator[None]:
    """Within the block, `library` seems not to be installed, unless it is loaded already."""
    if not _process_is_ours or library in sys.modules:
        yield
        return
    sys.modules[library] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[library]


@contextmanager
def no_collections() -> Iterator[None]:
    """For a short command, whose garbage collector would only walk over what it imports."""
    gc.disable()
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.enable()


def import_onnxruntime() -> Any:
    # ONNX Runtime reports its use to its makers, unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime
