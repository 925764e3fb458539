"""Reading tables from files and from Python objects.

    file ─▶ text ─▶ layout ─▶ body ─▶ pandas ─▶ columns ─▶ Table

The modules that need pandas are imported on first use, so that the window does not wait for them.
"""

from pathlib import Path

from wdgui.data.table import Table
from wdgui.files import is_hdf5


def read(path: str | Path) -> Table:
    """Return the table in a delimited text or plain HDF5 file, or raise a UserError that says why there is none."""
    if is_hdf5(path):
        from wdgui.data.readers.hdf5 import read_hdf5

        return read_hdf5(Path(path))
    from wdgui.data.readers.delimited import read_delimited

    return read_delimited(Path(path))


def as_table(data: object) -> Table:
    """Return a Table, given one, a path, a pandas DataFrame or a mapping of names to values."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | Path):
        return read(data)
    from wdgui.data.readers.frames import read_frame

    return read_frame(data)
