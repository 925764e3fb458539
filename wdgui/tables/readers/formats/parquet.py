"""Parquet, through arro3. A list of one length in all rows is a waveform, and a struct's fields are columns."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from arro3.core import ChunkedArray, DataType, Table, list_flatten, list_offsets
from arro3.io import read_parquet

from wdgui.errors import UserError
from wdgui.tables.readers.formats.arrays import TOP, Array, held
from wdgui.tables.readers.formats.records import flattened, tables_of
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_table, check_unpacked

SIGNATURE = b"PAR1"
ROWS_AT_ONCE = 8192
NOT_A_TIME = np.iinfo(np.int64).min


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    table = _loaded(path)
    columns = zip(table.column_names, table.columns, strict=True)
    yield Store(path, (array for name, column in columns for array in _arrays(name, column, path.name)))


def _loaded(path: Path) -> Table:
    """The library does not tell a file's declared sizes, so they are judged as it unpacks a few rows at a time."""
    with path.open("rb") as file:
        file.seek(-len(SIGNATURE), os.SEEK_END)
        if file.read() != SIGNATURE:
            raise ValueError("it lacks the footer that describes its columns")
    reader = read_parquet(path, batch_size=ROWS_AT_ONCE)
    schema, batches, values, size = reader.schema, [], 0, 0
    check_table(path.name, 0, len(schema))
    for batch in reader:
        values, size = values + batch.num_rows * batch.num_columns, size + batch.nbytes
        check_table(path.name, values, 0)
        check_unpacked(path, max(size, VALUE_BYTES * values))
        batches.append(batch)
    if not batches:
        raise UserError(f"{path.name} has no rows of data.")
    return Table.from_batches(batches)


def _arrays(name: str, column: ChunkedArray, source: str) -> Iterator[Array]:
    if DataType.is_dictionary(column.type):
        column = column.cast(column.type.value_type)  # type: ignore[arg-type]
    if DataType.is_date(column.type):
        column = column.cast(DataType.timestamp("s"))
    kind = column.type
    name = "index" if name == "__index_level_0__" else name  # as pandas stores an index without a name
    if DataType.is_timestamp(kind) or DataType.is_duration(kind):
        ticks = [NOT_A_TIME if tick is None else tick for tick in column.cast(DataType.int64()).to_pylist()]
        letter = "M" if DataType.is_timestamp(kind) else "m"
        yield held(TOP, name, np.array(ticks, np.int64).view(f"{letter}8[{kind.time_unit}]"))
    elif (numbers := _complete_numbers(column)) is not None:
        yield held(TOP, name, numbers)
    else:
        column = column.cast(DataType.float64()) if DataType.is_floating(kind) or DataType.is_decimal(kind) else column
        yield from tables_of(TOP, flattened({name: list(column.to_pylist())}, source), source)


def _complete_numbers(column: ChunkedArray) -> np.ndarray | None:
    """Return numbers without gaps, or lists of them of one length. This is far quicker than by Python's objects."""
    kind = column.type
    if column.null_count:
        return None
    if DataType.is_integer(kind) or DataType.is_floating(kind):
        return column.to_numpy()
    if kind.value_type is None or DataType.is_map(kind):
        return None
    lists = column.cast(DataType.large_list(kind.value_field)).combine_chunks()
    values = _complete_numbers(ChunkedArray(list_flatten(lists)))
    if values is None or values.ndim > 1 or not values.size or np.ptp(np.diff(list_offsets(lists).to_numpy())):
        return None
    return values.reshape(len(column), -1)
