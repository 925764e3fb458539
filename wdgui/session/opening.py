"""Opening a session to read, and saying what is wrong with one that does not open."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wdgui.errors import UserError
from wdgui.files import exists, has_session_mark, is_hdf5
from wdgui.session.migrations import FORMAT_VERSION
from wdgui.session.parts import is_in_parts, joined_parts
from wdgui.tables.hdf5 import READ_ERRORS, Damaged, format_of, holds_runs

FORMAT = "wdgui session"
SUPERBLOCK_BYTES = 48


def is_session(path: str | Path) -> bool:
    """Tell whether a file is a record of wdgui's, or what is left of a session."""
    return holds_runs(path) or is_in_parts(path) or (has_session_mark(path) and not format_of(path))


@contextmanager
def opened(path: str | Path) -> Iterator[Any]:
    """Open a session to read, and turn whatever is wrong with the file into a message."""
    import h5py

    if not (is_hdf5(path) or is_in_parts(path)):
        raise UserError(f"{path} is not a wdgui session." if exists(path) else f"{path} does not exist.")
    try:
        source = io.BytesIO(joined_parts(Path(path))) if is_in_parts(path) else path
        with h5py.File(source, "r", locking=False) as file:
            if str(file.attrs.get("format")) != FORMAT:
                raise UserError(f"{path} is an HDF5 file but not a wdgui session.")
            if file.attrs["format_version"] > FORMAT_VERSION:
                raise UserError(f"{path} was saved by a newer wdgui than this one. Update wdgui to open it.")
            yield file
    except (Damaged, *READ_ERRORS) as error:
        size = Path(path).stat().st_size
        if size < SUPERBLOCK_BYTES or "truncated file" in str(error):  # HDF5 compares with the size that it recorded
            raise UserError(f"{path} is truncated: it ends early, after {size:,} bytes. Copy it again.") from error
        raise UserError(f"{path} is a damaged session ({error}). Use a backup of it.") from error
