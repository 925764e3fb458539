"""Writing a table as plain CSV."""

import csv
import re
from pathlib import Path

import numpy as np

from wdgui.data.readers.cells import NUMBER
from wdgui.data.readers.units import unit_in_name
from wdgui.data.table import Column, Table, Watch, unwatched
from wdgui.errors import UserError
from wdgui.files import is_hdf5, replacing

CELLS_AT_ONCE = 100_000
# Where commas are decimal marks, a spreadsheet starts a new cell at a semicolon, even inside our quotes.
CELL_START = r"(^|[;\t\r\n])"
FORMULA = r"(?=['\"\s]*[=+\-@＝＋－＠])"


def write_csv(table: Table, path: str | Path, watch: Watch = unwatched) -> None:
    """Write UTF-8 with commas, one header row, ISO times, and nothing where a value is missing."""
    if is_hdf5(path):
        raise UserError(
            f"{path} is a session or another HDF5 file, which a table must not replace; choose another name."
        )
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(guarded(heading(column)) for column in table.columns)
        columns = [with_coarsest_times(column.values) for column in table.columns]
        step = max(CELLS_AT_ONCE // len(columns), 20)
        for start in range(0, len(table), step):
            watch(start / len(table))
            rows = zip(*(spelled(values[start : start + step]) for values in columns), strict=True)
            # A row with nothing in it would be skipped by whoever reads the file.
            writer.writerows(row if any(row) else ("NaN", *row[1:]) for row in rows)


def heading(column: Column) -> str:
    if column.unit and unit_in_name(column.name) != column.unit:
        return f"{column.name} [{column.unit}]"
    return column.name


def with_coarsest_times(values: np.ndarray) -> np.ndarray:
    """Drop the fractions of a second, or the time of day, if the whole column has none."""
    if values.dtype.kind == "M":
        for unit in ("D", "s", "ms"):
            coarse = values.astype(f"datetime64[{unit}]")
            if np.array_equal(coarse, values, equal_nan=True):
                return coarse
    return values


def spelled(values: np.ndarray) -> list[str]:
    if values.dtype.kind == "O":
        return [guarded(text) for text in values]
    if values.dtype == float and np.isfinite(values).all():
        return list(map(repr, values.tolist()))  # the same text, sooner
    return np.where(np.isfinite(values), values.astype(str), "").tolist()


def guarded(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could take what follows for a formula."""
    return text if NUMBER["."].fullmatch(text) else re.sub(CELL_START + FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    """Undo `guarded`."""
    return re.sub(CELL_START + "'" + FORMULA, r"\1", text) if "'" in text else text
