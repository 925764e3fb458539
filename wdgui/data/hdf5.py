"""What all HDF5 files share: telling a session from a table, and reaching members safely.

h5py is imported only when a file is used, so that the window comes up without it.
"""

import math
from pathlib import Path
from typing import Any

from wdgui.files import is_hdf5

TABLE_FORMAT = "wdgui table"  # the root's `format` in a table that we wrote
MOST_BYTES = 16_000_000_000  # declared by one dataset
READ_ERRORS = (OSError, KeyError, ValueError, TypeError, AttributeError, RuntimeError)  # from h5py, on a bad file


class Damaged(Exception):
    """The file does not hold what it should."""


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


def is_elsewhere(dataset: Any) -> bool:
    return bool(dataset.is_virtual or dataset.external)


def unpacked_bytes(dataset: Any) -> int:
    """A chunk is unpacked whole, and may be larger than its dataset."""
    return int(max(dataset.size or 0, math.prod(dataset.chunks or (0,))) * dataset.dtype.itemsize)


def format_of(path: str | Path) -> str:
    """Return the root's `format`; "" if there is none, or the file is not readable HDF5."""
    if not is_hdf5(path):
        return ""
    import h5py

    try:
        with h5py.File(path, "r", locking=False) as file:
            return str(file.attrs.get("format", ""))
    except READ_ERRORS:
        return ""


def holds_runs(path: str | Path) -> bool:
    """Tell whether a file is a session, or another record of wdgui's that is not a table."""
    kind = format_of(path)
    return kind.startswith("wdgui ") and kind != TABLE_FORMAT
