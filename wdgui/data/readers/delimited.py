"""Reading a file of delimited text."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from wdgui.data.readers.body import Body, find_body
from wdgui.data.readers.cells import ALSO_LABELS, MISSING
from wdgui.data.readers.columns import TableBuilder
from wdgui.data.readers.layout import Layout, find_layout
from wdgui.data.readers.rows import line_list
from wdgui.data.readers.text import read_text
from wdgui.data.readers.units import unit_in_cell
from wdgui.data.table import Table, Watch, unwatched
from wdgui.errors import UserError
from wdgui.settings import ReadingSettings

AUTOMATIC = ReadingSettings()
CELLS_AT_ONCE = 500_000
FEWEST_ROWS_AT_ONCE = 2000
# pandas matches these exactly. Other spellings make a column text, which TableBuilder then reads more slowly.
COMMON_MISSING = sorted(({*MISSING, *map(str.upper, MISSING), "NaN"}) - ALSO_LABELS)


def read_delimited(path: Path, reading: ReadingSettings = AUTOMATIC, watch: Watch = unwatched) -> Table:
    try:
        return parse(read_text(path), path.name, reading, watch)
    except MemoryError as error:
        raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error


def parse(text: str, source: str, reading: ReadingSettings = AUTOMATIC, watch: Watch = unwatched) -> Table:
    layout = find_layout(text, source)
    body = find_body(layout.dialect.delimit(text), layout, source)
    del text  # as large as the file, and pandas is about to need the room
    names, units = names_and_units(layout)
    builder = TableBuilder(source, "line", body.lines, layout.decimal, layout_notes(layout) + body.notes)
    table = builder.build(parse_body(body, layout), names, units)
    if not table.columns:
        raise UserError(f"{source} has no names or values.")
    return without_unlabelled_totals(table, int(body.lines[-1]))


def parse_body(body: Body, layout: Layout) -> list[pd.Series]:
    """Parse in parts, which is twice as fast. A column whose parts differ in kind is read again as text."""
    with body.data:
        parts = parse_parts(body, layout)
        by_column = zip(*(part.dtypes for part in parts), strict=True)
        kinds = {index: {dtype.kind for dtype in dtypes} for index, dtypes in enumerate(by_column)}
        mixed = [index for index, found in kinds.items() if len(found) > 1 and found != {"i", "f"}]
        texts = parse_parts(body, layout, as_text=mixed) if mixed else []
    return [pd.concat([part[index] for part in (texts if index in mixed else parts)]) for index in kinds]


def parse_parts(body: Body, layout: Layout, as_text: list[int] | None = None) -> list[pd.DataFrame]:
    separator = layout.dialect.separator
    body.data.seek(0)
    with pd.read_csv(
        body.data,
        engine="c",
        header=None,
        sep=separator,
        decimal="," if layout.decimal == "," and separator != "," else ".",
        skipinitialspace=True,
        skip_blank_lines=False,
        na_values=COMMON_MISSING,
        keep_default_na=False,
        usecols=as_text,
        dtype=str if as_text else None,
        chunksize=max(CELLS_AT_ONCE // layout.shape.width, FEWEST_ROWS_AT_ONCE),
        low_memory=False,
    ) as parts:
        return list(parts)


def names_and_units(layout: Layout) -> tuple[list[str], list[str]]:
    width = layout.shape.width
    rows = [(row.cells + [""] * width)[:width] for row in (layout.header.rows if layout.header else ())]
    names, units, *_ = [*rows, [""] * width, [""] * width]
    return names, [unit_in_cell(cell) for cell in units]


def layout_notes(layout: Layout) -> list[str]:
    notes = []
    above, header = layout.above, layout.header
    if above:
        lines = line_list([row.line for row in above])
        notes.append(f'Skipped {lines} above the table: "{above[0].excerpt}"{" …" if above[1:] else "."}')
    if header is None:
        notes.append("Found no header, so the columns are named by their position.")
    elif layout.shape.values(header.names):
        notes.append(f"Took line {header.names.line} as the header, though it holds numbers.")
    if header and header.below:
        notes.append(f"Took line {header.below[0].line} as the units.")
    if header and header.below[1:]:
        notes.append(f"Skipped {line_list([row.line for row in header.below[1:]])} below the units.")
    if layout.decimal == ",":
        notes.append("Read commas in numbers as decimal marks.")
    return notes


def without_unlabelled_totals(table: Table, last_line: int) -> Table:
    """Drop a last row that lacks its first cell and holds nothing but the sums of the rows above it."""
    if len(table) < 5 or list(np.flatnonzero(table.columns[0].missing)) != [len(table) - 1]:
        return table
    filled = [column for column in table.columns if not column.missing[-1]]
    are_sums = all(
        column.kind == "number" and np.isclose(np.nansum(column.values[:-1]), column.values[-1], atol=0)
        for column in filled
    )
    if not are_sums or not any(column.values[-1] for column in filled):
        return table
    columns = tuple(replace(column, values=column.values[:-1]) for column in table.columns)
    return Table(table.source, columns, (*table.notes, f"Skipped line {last_line}, which holds totals."))
