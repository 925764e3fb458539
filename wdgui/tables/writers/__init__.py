"""Writing tables, each in the format that its file's name promises."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from wdgui.files import check_not_hdf5, check_output, check_suffix
from wdgui.tables.table import ProgressCallback, Table, ignore_progress
from wdgui.tables.writers.csv_file import SEPARATORS, writing_csv
from wdgui.tables.writers.workbook import WORKBOOK_SUFFIX, check_workbook_place, writing_workbook

TABLE_SUFFIXES = (*SEPARATORS, WORKBOOK_SUFFIX)


class TableWriter(Protocol):
    def write(self, table: Table, watch: ProgressCallback = ignore_progress) -> None:
        """Add a piece of the table. All pieces have the same columns."""


def check_table_place(path: str | Path) -> None:
    """Refuse a name that promises a format which is not written, and a file that a table must not replace."""
    check_output(path)
    check_not_hdf5(path)
    check_suffix(path, TABLE_SUFFIXES)
    if _is_workbook(path):
        check_workbook_place(path)


def writing_table(path: str | Path, plain_wholes: bool = False) -> AbstractContextManager[TableWriter]:
    """Give a writer whose file appears at `path` once it is complete. With `plain_wholes`, text has 2 for 2.0."""
    check_table_place(path)
    return writing_workbook(path) if _is_workbook(path) else writing_csv(path, plain_wholes)


def write_table(
    table: Table, path: str | Path, watch: ProgressCallback = ignore_progress, plain_wholes: bool = False
) -> None:
    with writing_table(path, plain_wholes) as writer:
        writer.write(table, watch)


def _is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() == WORKBOOK_SUFFIX
