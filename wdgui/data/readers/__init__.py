"""Reading tables from files and from Python objects.

    file ─▶ text ─▶ layout ─▶ body ─▶ pandas ─▶ columns ─▶ Table

The modules that need pandas are imported on first use, so that the window does not wait for them.
"""

from pathlib import Path

from wdgui.data.table import Table


def read(path: str | Path) -> Table:
    """Return the table in a delimited text file, or raise a UserError that says why there is none."""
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
