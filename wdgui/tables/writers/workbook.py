"""Writing a table as an Excel workbook of one sheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from wdgui.errors import UserError
from wdgui.files import replacing, start_of
from wdgui.tables.table import ProgressCallback, Table, ignore_progress
from wdgui.tables.writers.csv_file import CELLS_AT_ONCE, heading, with_coarsest_times

WORKBOOK_SUFFIX = ".xlsx"
MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's own
LARGEST_WHOLE = 10**15  # Excel keeps 15 digits
FIRST_TIME, LAST_TIME = np.datetime64("1900-03-01"), np.datetime64("9999-12-31")  # that Excel counts rightly
TIME_FORMATS = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss", "ms": "yyyy-mm-dd hh:mm:ss.000"}
COLUMN_WIDTH, TIME_WIDTH = 12, 23  # in characters; a time that does not fit is shown as ###
SIGNATURES = (b"PK", b"\xd0\xcf\x11\xe0")  # a zip archive, and the container of an old or encrypted workbook
AUTHOR = "wdgui"
# Any program that saves the workbook again changes the last author, or the time of modification.
AS_WE_LEFT_IT = re.compile(rf"lastModifiedBy>{AUTHOR}<.*:created[^>]*>([^<]+)<.*:modified[^>]*>\1<".encode())


def check_workbook_place(path: str | Path) -> None:
    """A workbook may hold any number of sheets of a user's work, so only our own untouched output is replaced."""
    if not start_of(path).startswith(SIGNATURES):
        return
    with suppress(BadZipFile, KeyError, OSError), ZipFile(path) as archive, archive.open("docProps/core.xml") as core:
        if AS_WE_LEFT_IT.search(core.read(2000)):
            return
    raise UserError(f"{path} is a workbook saved by another program, and its sheets would be lost. Choose a new name.")


@contextmanager
def writing_workbook(path: str | Path) -> Iterator["SheetWriter"]:
    """Give a writer whose file appears at `path` once it is complete. Rows wait on the disk, not in memory."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with replacing(path) as temporary, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(temporary, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"author": AUTHOR, "created": datetime.combine(datetime.now(UTC), time())})
        writer = SheetWriter(book, path)
        try:
            yield writer
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError
        finally:
            with suppress(OSError):
                writer.sheet.row_data_fh.close()


class SheetWriter:
    """Numbers and times become cells of their kind, or text where Excel would change them. Text is never a formula."""

    def __init__(self, book: Any, path: str | Path) -> None:
        self.sheet, self._path, self._rows = book.add_worksheet(), path, 0
        self._time_formats = {unit: book.add_format({"num_format": text}) for unit, text in TIME_FORMATS.items()}

    def write(self, table: Table, watch: ProgressCallback = ignore_progress) -> None:
        if not self._rows:
            self._write_header(table)
        self._require(self._rows + len(table) <= MOST_ROWS, f"{MOST_ROWS - 1:,} rows")
        columns = [with_coarsest_times(column.values) for column in table.columns]
        styles = [self._time_formats.get(_time_unit(values)) for values in columns]
        step = max(CELLS_AT_ONCE // len(columns), 20)
        for start in range(0, len(table), step):
            watch(start / len(table))
            for row in zip(*(_cells(values[start : start + step]) for values in columns), strict=True):
                for place, cell in enumerate(row):
                    self._write_cell(place, cell, styles[place])
                self._rows += 1

    def _write_header(self, table: Table) -> None:
        self._require(len(table.columns) <= MOST_COLUMNS, f"{MOST_COLUMNS:,} columns")
        for place, column in enumerate(table.columns):
            self.sheet.set_column(place, place, TIME_WIDTH if column.kind == "time" else COLUMN_WIDTH)
            self._write_text(place, heading(column))
        self.sheet.freeze_panes(1, 0)
        self._rows = 1

    def _write_cell(self, place: int, cell: Any, time_format: Any) -> None:
        if isinstance(cell, str):
            self._write_text(place, cell)
        elif isinstance(cell, datetime):
            self.sheet.write_datetime(self._rows, place, cell, time_format)
        elif cell is not None:
            self.sheet.write_number(self._rows, place, cell)

    def _write_text(self, place: int, text: str) -> None:
        self._require(len(text) <= MOST_CHARACTERS, f"{MOST_CHARACTERS:,} characters in a cell")
        text = text.encode(errors="replace").decode()
        if text.startswith("<r>"):  # XlsxWriter would take it for its own markup, and not escape it
            self.sheet.write_rich_string(self._rows, place, text[0], text[1], text[2:])
        elif text:
            self.sheet.write_string(self._rows, place, text)

    def _require(self, fits: bool, limit: str) -> None:
        if not fits:
            raise UserError(f"{self._path} cannot hold this table: a sheet takes at most {limit}. Write a .csv file.")


def _time_unit(values: np.ndarray) -> str:
    return np.datetime_data(values.dtype)[0] if values.dtype.kind == "M" else ""


def _cells(values: np.ndarray) -> list[Any]:
    """Return Python's numbers, times and texts, with None where a value is missing."""
    if values.dtype.kind == "O":
        return values.tolist()
    if values.dtype.kind == "M":
        fits = (values >= FIRST_TIME) & (values < LAST_TIME) & (_time_unit(values) in TIME_FORMATS)
        cells = np.where(fits, values.astype("M8[us]").astype(object), values.astype(str))
    elif values.dtype.kind == "f":  # by way of its text, float32's 0.1 stays 0.1
        cells = (values if values.dtype == float else values.astype(str).astype(float)).astype(object)
    else:
        cells = np.array([each if abs(each) < LARGEST_WHOLE else str(each) for each in values.tolist()], object)
    cells[~np.isfinite(values)] = None
    return cells.tolist()
