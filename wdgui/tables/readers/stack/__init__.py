"""Several files, or a folder's, as one table: `listing` finds them, `reading` reads them and `joining` stacks them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wdgui.settings import ReadingSettings
from wdgui.tables.readers.stack.joining import join_tables
from wdgui.tables.readers.stack.listing import Skipped, example_file, list_files
from wdgui.tables.readers.stack.reading import ReadFile, StackReader
from wdgui.tables.table import ProgressCallback, Table


def read_stack(
    paths: Sequence[Path], reading: ReadingSettings, read: ReadFile, watch: ProgressCallback, together: bool = True
) -> Table:
    """Unless files that are alike are parsed `together`, each is given to `read`."""
    first = paths[0].resolve().name if paths[0].name in ("", "..") else paths[0].name
    source = first + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
    skipped = Skipped()
    files = list_files(paths, reading.leave_out, skipped)
    reading = with_landmarks(paths, reading)
    tables = StackReader(source, reading, read, skipped, watch, len(files)).tables(files, together)
    return replace(join_tables(source, tables, skipped), reading=reading)


def with_landmarks(paths: Sequence[Path], reading: ReadingSettings) -> ReadingSettings:
    from wdgui.tables.readers.formats import format_of
    from wdgui.tables.readers.text.blocks import TextSpan
    from wdgui.tables.readers.text.picking import picked

    if not reading.lines or " " in reading.lines or format_of(example := example_file(paths, reading.leave_out)):
        return reading
    return picked(TextSpan.of_file(example), reading)[1]
