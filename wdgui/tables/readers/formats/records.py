"""Python's own values, as JSON and Parquet give them, turned into arrays."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.arrays import NOT_PLAIN, UNEVEN, Array, held, within
from wdgui.tables.readers.size_checks import check_table

Fields = dict[str, list[Any]]  # each with a cell for each record, which is None where the record lacks it
NUMBERS, NOTHING = {int, float, bool, Decimal}, type(None)


def fields_of(records: Sequence[Any], source: str) -> Fields:
    """A record within a record gives fields named as `outer.inner`."""
    records = [record or {} for record in records]
    keys = dict.fromkeys(key for record in records for key in record)
    check_table(source, 10 * len(keys) * len(records), len(keys))  # a cell costs as much as ten numbers
    return flattened({key: [record.get(key) for record in records] for key in keys}, source)


def flattened(fields: Fields, source: str) -> Fields:
    flat: Fields = {}
    for key, cells in fields.items():
        inner = {key: cells}
        if _types(cells) == {dict}:
            inner = {f"{key}.{name}": each for name, each in fields_of(cells, source).items()}
        if twice := flat.keys() & inner.keys():
            raise ValueError(f'two fields would be called "{min(twice)}"')
        flat |= inner
    return flat


def tables_of(group: str, fields: Fields, source: str) -> Iterator[Array]:
    """Yield the records' table. A list of records in each gives another, with the outer fields repeated."""
    nested = {key: cells for key, cells in fields.items() if _types(cells) == {list} and _holds_records(cells)}
    outer = {key: cells for key, cells in fields.items() if key not in nested}
    yield from (array_of(group, key, cells) for key, cells in outer.items())
    for key, cells in nested.items():
        owners = [row for row, records in enumerate(cells) for _ in records or ()]
        inner = fields_of([record for records in cells for record in records or ()], source)
        check_table(source, 10 * len(owners) * len(outer), 0)
        repeated = {name: [each[row] for row in owners] for name, each in outer.items()}
        inner = {f"{key}.{name}" if name in outer else name: each for name, each in inner.items()}
        yield from tables_of(within(group, key), repeated | inner, source)


def array_of(group: str, label: str, cells: list[Any]) -> Array:
    """Cells that are lists of numbers, all of one length, are a waveform."""
    types = _types(cells)
    if types <= NUMBERS:
        return held(group, label, _numbers(cells))
    if not types & {list, dict, tuple}:
        return held(group, label, np.array([_text(cell) for cell in cells], object))
    if types != {list} or not all(_types(cell or ()) <= NUMBERS for cell in cells):
        return Array(group, label, problem=NOT_PLAIN)
    lengths = {len(cell) for cell in cells if cell}
    if len(lengths) != 1:
        return Array(group, label, problem=UNEVEN if lengths else "empty")
    gap = [None] * lengths.pop()
    check_table(label, 10 * len(cells) * len(gap), len(gap))
    return held(group, label, _numbers([each for cell in cells for each in cell or gap]).reshape(len(cells), -1))


def _types(cells: Sequence[Any]) -> set[type]:
    return set(map(type, cells)) - {NOTHING}


def _holds_records(cells: list[Any]) -> bool:
    return set().union(*(_types(cell) for cell in cells if cell)) == {dict}


def _numbers(cells: list[Any]) -> np.ndarray:
    """Whole numbers stay whole, since a time in nanoseconds has more digits than a float."""
    values = np.array(cells)
    return values if values.dtype.kind in "bif" else np.array(cells, float)


def _text(cell: object) -> str:
    return "" if cell is None else decoded(cell) if isinstance(cell, bytes) else str(cell)
