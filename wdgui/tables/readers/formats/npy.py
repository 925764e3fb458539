"""NumPy's .npy and .npz. Pickled objects are never loaded."""

import io
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from wdgui.files import start_of
from wdgui.tables.readers.formats.arrays import TOP, Array, typed
from wdgui.tables.readers.formats.store import Store

PICKLED = "pickled, which could run code"
LONGEST_HEADER = 500_000  # characters; the library's own limit refuses records of a few hundred fields


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    if start_of(path).startswith(npy.MAGIC_PREFIX):
        yield Store(path, _arrays("", lambda: path.open("rb"), path.stat().st_size))
        return
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        each = (_arrays(m.filename.removesuffix(".npy"), partial(archive.open, m), m.file_size) for m in members)
        yield Store(path, (array for arrays in each for array in arrays))


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    version = npy.read_magic(file)
    if version == (1, 0):
        return npy.read_array_header_1_0(file, LONGEST_HEADER)
    if version == (3, 0):  # It is version 2 in UTF-8, and the library has no public reader for its header alone.
        length = min(int.from_bytes(file.read(4), "little"), LONGEST_HEADER)
        escaped = file.read(length).decode().encode("ascii", "backslashreplace")
        file = io.BytesIO(len(escaped).to_bytes(4, "little") + escaped)
    return npy.read_array_header_2_0(file, LONGEST_HEADER)


def _arrays(name: str, open_file: Callable[[], IO[bytes]], size: int) -> Iterator[Array]:
    with open_file() as file:
        shape, _, dtype = _header(file)
    if not dtype.hasobject and math.prod(shape) * dtype.itemsize > size:
        raise ValueError("it declares more values than it holds")

    def load() -> object:
        with open_file() as file:
            return npy.read_array(file, allow_pickle=False, max_header_size=LONGEST_HEADER)

    # Not the file's name, so that the columns of two files are called the same.
    group, _, label = (name or ("records" if dtype.names else "sample" if shape[1:] else "value")).rpartition("/")
    problem = PICKLED if dtype.hasobject else ""
    array = Array(group or TOP, label, shape, cache(load) if dtype.names else load, problem=problem, stored=size)
    return typed(array, dtype)
