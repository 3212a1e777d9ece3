"""How messages and faults reach the terminal."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from treesim.errors import TreesimError


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "WARNING: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def show_messages() -> None:
    """Send treesim's progress notes and warnings to standard error."""
    logger = logging.getLogger("treesim")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Messages()]
    logger.propagate = False


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turn a fault that the user can mend into one message and a non-zero exit."""
    try:
        yield
    except TreesimError as error:
        raise SystemExit(f"error: {error}") from None
    except BrokenPipeError:
        # The reader has seen enough. Python would complain as it flushes the output on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise SystemExit(
            f"error: {cause}. Check the path, its permissions and free space."
        ) from None
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        raise SystemExit(130) from None
