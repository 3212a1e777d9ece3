"""How messages and faults reach the terminal."""

import io
import logging
import os
import re
import sys
import traceback
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from treesim.errors import TreesimError
from treesim.runtime.components import OWN_MODULES

_UNSEEN = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Joiners and direction marks are ordinary spelling in Persian, Hebrew, Hindi and emoji.
_SPELLING = "\u200c\u200d\u200e\u200f\u061c"
# torch has an exception only for its own allocator. CUDA, cuBLAS, cuDNN and MPS just say so.
_FULL_GPU = re.compile(r"(CUDA|HIP|XPU|MPS)\b.*out of memory|CU\w+_ALLOC(ATION)?_FAILED", re.I)


def inert(text: str) -> str:
    """The text on one line, with control codes and direction overrides spelled out."""
    if text.isprintable():
        return text
    return "".join(
        ascii(mark)[1:-1]
        if unicodedata.category(mark) in _UNSEEN and mark not in _SPELLING
        else mark
        for mark in text
    )


def inert_lines(text: str) -> str:
    """The same, with line breaks kept."""
    return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warns = record.levelno >= logging.WARNING and not getattr(record, "notice", False)
        prefix = "WARNING: " if warns else ""
        # On a terminal, this first clears any progress bar from the line.
        start = "\r\x1b[K" if sys.stderr.isatty() else ""
        print(start + prefix + inert_lines(record.getMessage()), file=sys.stderr, flush=True)


def show_messages() -> None:
    """Send treesim's progress notes and warnings to standard error."""
    logger = logging.getLogger("treesim")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Messages()]
    logger.propagate = False


def prepare_streams() -> None:
    """Make printing safe. A character that the console's encoding lacks is shown as its escape."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by whoever started us, as some schedulers do
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turn a fault that the user can mend into one message and a non-zero exit."""
    prepare_streams()
    try:
        yield
        sys.stdout.flush()
    except TreesimError as error:
        raise SystemExit(f"error: {inert_lines(str(error))}") from None
    except BrokenPipeError:
        # The reader has seen enough.
        _settle_output()
        raise SystemExit(141) from None
    except OSError as error:
        _settle_output()
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise SystemExit(
            f"error: {inert(cause)}. Check the path, its permissions and free space."
        ) from None
    except Exception as error:
        if not (isinstance(error, RuntimeError) and _FULL_GPU.search(str(error))):
            _exit_if_own(error)
            raise
        raise SystemExit(
            "error: The GPU ran out of memory. Stop other programs that use it, or choose another "
            "device with --device. In training, set trainer.devices=[1] or trainer=cpu, or lower "
            f"the network's batch_size. torch said: {inert(str(error).splitlines()[0]):.300}"
        ) from None
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        raise SystemExit(130) from None


def _exit_if_own(error: Exception) -> None:
    """A fault in the user's class needs its traceback, but not the hundred calls that led to it."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").split(".")[0] not in OWN_MODULES:
        frames = frames.tb_next
    if frames:
        cause = inert(f"{type(error).__name__}: {error}".splitlines()[0])
        place = f"{Path(frames.tb_frame.f_code.co_filename).name}, line {frames.tb_lineno}"
        calls = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        raise SystemExit(
            f"error: Your code failed at {inert(place)}, with {cause}\n{inert_lines(calls)}"
        ) from None


def _settle_output() -> None:
    """Drop output that cannot be written, or Python would complain as it tries again on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
