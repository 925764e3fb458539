"""What all HDF5 files share: opening one that is in use, telling a session from a table, and reaching members safely.

h5py is imported only when a file is used, so that the window comes up without it.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Any

from wdgui.files import HDF5_SIGNATURE, is_hdf5, start_of

TABLE_FORMAT = "wdgui table"  # the root's `format` in a table that we wrote
MOST_BYTES = 16_000_000_000  # declared by one dataset
READ_ERRORS = (OSError, KeyError, ValueError, TypeError, AttributeError, RuntimeError)  # from h5py, on a bad file


class Damaged(Exception):
    """The file does not hold what it should."""


class Writer(Enum):
    """Who has a file open to write it, or left it so in a crash."""

    NONE = auto()
    SINGLE = auto()
    SWMR = auto()  # a single writer that keeps the file readable for others


def writer_of(path: str | Path) -> Writer:
    """Return what the consistency flags say. Only a superblock of version 3 keeps them reliably."""
    superblock = start_of(path).partition(HDF5_SIGNATURE)[2]
    if len(superblock) < 4 or superblock[0] < 3 or not superblock[3] & 0b101:
        return Writer.NONE
    return Writer.SWMR if superblock[3] & 0b100 else Writer.SINGLE


def is_locked(path: str | Path) -> bool:
    """Tell whether another program holds the library's lock for writing."""
    import h5py

    try:
        h5py.File(path, "r").close()
    except READ_ERRORS as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def opened_to_read(path: str | Path) -> Iterator[Any]:
    """Give a file, whoever else has it open. It is first tried without a lock, which would stop a writer."""
    import h5py

    with ExitStack() as stack:
        file = None
        with suppress(OSError):
            file = h5py.File(path, "r", locking=False, swmr=writer_of(path) is Writer.SWMR)
        if file is None:
            with suppress(OSError):  # If this process has it open, the library insists on the same locking.
                file = h5py.File(path, "r")
        if file is None:  # Given a stream, the library does not heed a writer's flags.
            file = h5py.File(stack.enter_context(Path(path).open("rb")), "r")
        yield stack.enter_context(file)


def member(group: Any, name: str) -> Any:
    """Return a member that lies in this very file."""
    import h5py

    if not isinstance(link := group.get(name, getlink=True), h5py.HardLink):
        raise Damaged(f"{group.name.rstrip('/')}/{name} is {'missing' if link is None else 'only a link'}")
    found = group[name]
    if isinstance(found, h5py.Dataset) and (
        is_elsewhere(found) or (found.size or 0) * found.dtype.itemsize > MOST_BYTES
    ):
        raise Damaged(f"{found.name} lies outside the file, or is too large")
    return found


def subgroup(group: Any, name: str) -> Any:
    import h5py

    if not isinstance(found := member(group, name), h5py.Group):
        raise Damaged(f"{found.name} is no group")
    return found


def is_elsewhere(dataset: Any) -> bool:
    return bool(dataset.is_virtual or dataset.external)


def unpacked_bytes(dataset: Any) -> int:
    """A chunk is unpacked whole, and may be larger than its dataset."""
    return int(max(dataset.size or 0, math.prod(dataset.chunks or (0,))) * dataset.dtype.itemsize)


def format_of(path: str | Path) -> str:
    """Return the root's `format`; "" if there is none, or the file is not readable HDF5."""
    if not is_hdf5(path):
        return ""
    try:
        with opened_to_read(path) as file:
            return str(file.attrs.get("format", ""))
    except READ_ERRORS:
        return ""


def holds_runs(path: str | Path) -> bool:
    """Tell whether a file is a session, or another record of wdgui's that is not a table."""
    kind = format_of(path)
    return kind.startswith("wdgui ") and kind != TABLE_FORMAT
