"""Reading tables from files and from Python objects.

    file ─▶ text ─▶ layout ─▶ body ─▶ pandas ─▶ columns ─▶ Table

The modules that need pandas are imported on first use, so that the window does not wait for them.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wdgui.data.readers.entry import Entry
from wdgui.data.table import Table, Watch, unwatched
from wdgui.files import is_hdf5
from wdgui.settings import ReadingSettings

__all__ = ["Entry", "as_table", "contents", "read", "read_pasted"]

Paths = str | Path | Sequence[str | Path]
AS_FOUND = ReadingSettings()


def read(paths: Paths, reading: ReadingSettings = AS_FOUND, watch: Watch = unwatched) -> Table:
    """Return the table in a file, or those of several files or a folder stacked, or say why there is none."""
    given = (str(paths),) if isinstance(paths, str | Path) else tuple(map(str, paths))
    if is_hdf5(given[0]):
        from wdgui.data.readers.hdf5 import read_hdf5

        return replace(read_hdf5(Path(given[0])), paths=given, reading=reading)
    from wdgui.data.readers.delimited import read_delimited

    return replace(read_delimited(Path(given[0]), reading, watch), paths=given, reading=reading)


def contents(path: str | Path) -> tuple[Entry, ...]:
    """Return what can be selected in a file, which is nothing in a text file."""
    return ()


def read_pasted(text: str, reading: ReadingSettings = AS_FOUND) -> Table:
    from wdgui.data.readers.delimited import parse

    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
    return replace(parse(text + "\n", "the pasted table", reading, unwatched), reading=reading)


def as_table(data: object) -> Table:
    """Return a Table, given one, a path, a pandas DataFrame or a mapping of names to values."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | Path):
        return read(data)
    from wdgui.data.readers.frames import read_frame

    return read_frame(data)
