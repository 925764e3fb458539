"""Reading tables from files and from Python objects.

    a text file ─▶ text/ ─────┐
    another file ─▶ formats/ ─┼─▶ values/ ─▶ Table ─▶ stack
    a Python object ─▶ frames ┘

The modules that need pandas or a format's library are imported on first use, so that the window does not wait.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.settings import ReadingSettings
from wdgui.tables.stamps import with_time_stamps
from wdgui.tables.table import Entry, ProgressCallback, Table, ignore_progress

__all__ = ["Entry", "are_paths", "as_table", "contents", "read", "read_like", "read_pasted"]

Paths = str | Path | Sequence[str | Path]
AS_FOUND = ReadingSettings()


def read(paths: Paths, reading: ReadingSettings = AS_FOUND, watch: ProgressCallback = ignore_progress) -> Table:
    """Return the table in a file, or those of several files or a folder stacked, or say why there is none."""
    given = _each(paths)
    if not given or not all(given):
        raise UserError("No file is given to read.")
    if given[1:] or is_a_folder(given[0]):
        from wdgui.tables.readers.stack import read_stack

        table = read_stack([Path(path) for path in given], reading, _read_file, watch)
    else:
        table = _read_file(Path(given[0]), reading, watch)
    reading = replace(reading, lines=table.reading.lines or reading.lines)
    return replace(with_time_stamps(table), paths=given, reading=reading)


def read_like(
    paths: Paths,
    earlier: ReadingSettings,
    reading: ReadingSettings = AS_FOUND,
    watch: ProgressCallback = ignore_progress,
) -> Table:
    """Read rows to test or predict on. `earlier`, the training table's reading, settles only what is left open."""
    from wdgui.tables.readers.text.picking import carried

    reading = carried(earlier, reading)
    if earlier.select and not reading.select:
        try:
            return read_like(paths, earlier, replace(reading, select=earlier.select), watch)
        except UserError as error:
            if error.setting != "select":
                raise
    settled = replace(
        reading,
        decimal=earlier.decimal if reading.decimal == "auto" else reading.decimal,
        dates=earlier.dates if reading.dates == "auto" else reading.dates,
    )
    table = read(paths, reading, watch)
    for setting in ("decimal", "dates"):
        faults = sum(bool(column.fault) for column in table.columns)
        if faults and getattr(settled, setting) != getattr(reading, setting):
            other = read(paths, replace(table.reading, **{setting: getattr(settled, setting)}), watch)
            table = other if sum(bool(column.fault) for column in other.columns) < faults else table
    return table


def contents(path: str | Path) -> tuple[Entry, ...]:
    """Return what can be selected in a file, which is nothing in a folder or in a text with one table."""
    from wdgui.tables.readers.formats import format_of
    from wdgui.tables.readers.text.blocks import TextSpan
    from wdgui.tables.readers.text.delimited import tables_in

    if known := format_of(Path(path)):
        with known.opened(Path(path)) as container:
            return container.entries()
    with suppress(UserError):  # which is for `read` to say
        return tables_in(TextSpan.of_file(Path(path)).start(), Path(path).name)
    return ()


def read_pasted(text: str, reading: ReadingSettings = AS_FOUND) -> Table:
    from wdgui.tables.readers.text.delimited import parse

    if not text.strip():
        raise UserError("There is no text to paste; copy a table first.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ").removesuffix("\n")
    return with_time_stamps(parse(text + "\n", "the pasted table", reading))


def as_table(data: object, like: ReadingSettings = AS_FOUND) -> Table:
    """Return a Table, given one, a path or several, a pandas DataFrame or a mapping of names to values."""
    if are_paths(data):
        return read_like(data, like)
    if isinstance(data, Table):
        return data
    from wdgui.tables.readers.frames import read_frame

    return with_time_stamps(read_frame(data))


def are_paths(data: object) -> TypeGuard[Paths]:
    items = data if isinstance(data, list | tuple) and data else [data]
    return all(isinstance(item, str | PathLike) for item in items)


def _each(paths: Paths) -> tuple[str, ...]:
    return (str(paths),) if isinstance(paths, str | PathLike) else tuple(map(str, paths))


def _read_file(path: Path, reading: ReadingSettings, watch: ProgressCallback) -> Table:
    from wdgui.tables.readers.formats import format_of
    from wdgui.tables.readers.text.delimited import read_delimited

    if known := format_of(path):
        with known.opened(path) as container:
            return container.table(reading, watch)
    return read_delimited(path, reading, watch)
