"""Standard output and error, whether they lead to a terminal, a pipe or a file."""

import errno
import io
import os
import sys


def prepare_streams() -> None:
    """Write UTF-8 to a pipe or a file, for which Windows would take a code page that has no λ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_decided = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_decided else "utf-8", errors="replace")  # not every terminal has λ


def flush_output() -> None:
    if sys.stdout:  # a windowed program has none
        sys.stdout.flush()


def is_closed_pipe(error: Exception) -> bool:
    """Tell whether the reader of the output has gone, as under `| head`.

    Windows says EINVAL, as it does of many other faults, so another write has to confirm it.
    """
    if isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Python's last flush must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
