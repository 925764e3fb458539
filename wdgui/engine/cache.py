"""Compiled loops, kept on disk: loading one takes a tenth of the time of compiling it."""

import hashlib
import itertools
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

import numpy as np
from platformdirs import user_cache_path

MOST_BYTES = 200_000_000

_tracing = Lock()
_counters: dict[int, Iterator[int]] = {}  # a loop that is traced again must not repeat its names


def flag(compiler_flags: str) -> str:
    """Return the flag that turns XLA's cache on, or "" if there is no room for one. Call it before TensorFlow loads."""
    # The files hold machine code, and a home folder may serve several machines.
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    key = _digest((platform.node(), platform.machine(), processor, compiler_flags))
    root = Path(os.environ.get("WDGUI_CACHE") or user_cache_path("wdgui", appauthor=False)) / "compiled"
    try:
        (root / key).mkdir(mode=0o700, parents=True, exist_ok=True)
        _prune(root)
    except OSError:
        return ""
    escaped = (root / key).as_posix().replace("\\", "\\\\").replace('"', '\\"')
    return f'--tf_xla_persistent_cache_directory="{escaped}"'


def _prune(root: Path) -> None:
    with suppress(FileNotFoundError):  # another process is pruning too
        files = sorted(((path.stat(), path) for path in root.glob("*/*.pb")), key=lambda each: -each[0].st_mtime)
        for total, (_, path) in zip(itertools.accumulate(stat.st_size for stat, _ in files), files, strict=True):
            if total > MOST_BYTES:
                path.unlink()


@contextmanager
def named_after(what: object) -> Iterator[None]:
    """Trace with names that follow from `what`.

    TensorFlow numbers the functions that it traces as they come, and the names are part of the cache's key. So a loop
    would be found again only after the very same history.
    """
    import tensorflow as tf
    from tensorflow.python.framework import ops

    first = int(_digest((what, tf.__version__)), 16) << 16
    with _tracing:
        counting, ops.uid = ops.uid, _counters.setdefault(first, itertools.count(first)).__next__
        try:
            yield
        finally:
            ops.uid = counting


def _digest(what: object) -> str:
    return hashlib.sha256(repr(what).encode()).hexdigest()[:12]
