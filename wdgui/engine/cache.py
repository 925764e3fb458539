"""Compiled loops, kept on disk: loading one takes a tenth of the time of compiling it.

XLA sees only a folder in memory. A file gets there from the disk if it matches the checksum in its name, and is deleted
otherwise. So a damaged, read-only or full cache costs a compilation and nothing else.
"""

import itertools
import os
import platform
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import tensorflow as tf
from platformdirs import user_cache_path

from wdgui.engine.tf_runtime import XLA_FOLDER, digest, traced

MOST_BYTES = 200_000_000

_copying = Lock()  # functions may compile side by side, and none must meet a file that is half written


class CachedFunction:
    """A function of flat tensors. `what` is all that tells it from others, in any process."""

    def __init__(self, function: Callable[..., Any], specs: list[Any], what: object, use_xla: bool) -> None:
        self._key = digest((what, tf.__version__))
        self._trace = partial(traced, function, specs, self._key, use_xla)
        self._call: Callable[..., Any] | None = None
        self._compiling = Lock()

    def __call__(self, *arrays: Any) -> Any:
        """The first call goes alone, so that the other devices find the function compiled."""
        with self._compiling:
            if self._call is None:
                call = self._trace()
                with _copying:
                    _load(self._key)
                    known = _in_memory()
                result = call(*arrays)
                self._call = call
                with _copying:  # another function's file may be among the new ones, and is then kept twice
                    for name in _in_memory() - known:
                        _store(self._key, name)
                return result
        return self._call(*arrays)


@cache
def folder() -> Path:
    """Return this machine's part of the cache: the files hold machine code, and a home may serve several machines."""
    root = Path(os.environ.get("WDGUI_CACHE") or user_cache_path("wdgui", appauthor=False)) / "compiled"
    with suppress(OSError):  # another process may be pruning too
        _prune(root)
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    return root / digest((platform.node(), platform.machine(), processor, os.environ.get("XLA_FLAGS")))


def _prune(root: Path) -> None:
    files = sorted(((path.stat(), path) for path in root.glob("*/*.pb")), key=lambda each: -each[0].st_mtime)
    for total, (_, path) in zip(itertools.accumulate(stat.st_size for stat, _ in files), files, strict=True):
        if total > MOST_BYTES:
            path.unlink()


def _in_memory() -> set[str]:
    return {path.rpartition("/")[2] for path in tf.io.gfile.glob(f"{XLA_FOLDER}/*.pb")}


def _place(key: str, name: str, code: bytes) -> Path:
    return folder() / f"{key}-{zlib.crc32(code):08x}-{name}"


def _load(key: str) -> None:
    with suppress(OSError):
        for path in list(folder().glob(f"{key}-*.pb")):
            name, code = path.name.split("-", 2)[-1], b""
            with suppress(OSError):
                code = path.read_bytes()
            if path != _place(key, name, code):
                path.unlink()
            elif name not in _in_memory():
                with tf.io.gfile.GFile(f"{XLA_FOLDER}/{name}", "wb") as file:
                    file.write(code)


def _store(key: str, name: str) -> None:
    with tf.io.gfile.GFile(f"{XLA_FOLDER}/{name}", "rb") as file:
        code = file.read()
    path = _place(key, name, code)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(code)
    except OSError:
        with suppress(OSError):  # a part of a file would only take room on a full disk
            path.unlink()
