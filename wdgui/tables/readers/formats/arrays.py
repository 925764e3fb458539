"""An array in a file, whatever the format, and the columns that it gives."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.decoding import all_decoded, decoded
from wdgui.tables.readers.frames import column_of
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.table import Column
from wdgui.tables.waveforms import sample_names
from wdgui.words import shortened

TOP = "/"  # the group of what is in no other
VALUES_AT_ONCE = 500_000
LEVEL_SHARE = 0.9
NOT_PLAIN = "neither numbers, times nor text"
SINGLE = "a single value"
UNEVEN = "not of one length in all rows"


class Unusable(Exception):
    """An array turned out, when it was loaded, to make no columns. The message is as `Array.problem`."""


@dataclass(frozen=True, eq=False)
class Array:
    """`load` gives the values, and `problem` says why there are none, to follow "Skipped what is".

    `rank` is higher where the file itself points to the array, and `stored` counts the bytes that `load` unpacks.
    """

    group: str
    label: str
    shape: tuple[int, ...] = ()
    load: Callable[[], Any] = tuple
    unit: str | None = ""  # None if not even a unit in its name holds
    problem: str = ""
    rank: int = 0
    stored: int = 0
    records: str = ""  # the array that this is a field of, which is loaded whole
    notes: tuple[Note, ...] = ()
    places: tuple[str, ...] = ()  # of a waveform's samples on its axis, for the columns' names

    @property
    def name(self) -> str:
        return within(self.group, self.label)

    @property
    def rows(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return math.prod(self.shape[1:])

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def obstacle(self) -> str:
        if self.problem:
            return self.problem
        if not self.shape:
            return SINGLE
        if not self.size:
            return "empty"
        return "in more than two dimensions" if sum(length > 1 for length in self.shape[1:]) > 1 else ""


def held(group: str, label: str, values: np.ndarray, unit: str = "") -> Array:
    """Return an array that is loaded already."""
    return Array(group, label, values.shape, lambda: values, unit)


def within(group: str, label: str) -> str:
    return label if group == TOP else f"{group}/{label}"


def part_of(load: Callable[[], Any], index: Any) -> Any:
    return load()[index]


def typed(array: Array, dtype: np.dtype) -> Iterator[Array]:
    """Yield the array or, if it holds records, each field as an array in a group of the array's name."""
    if not dtype.names:
        yield array if array.problem or dtype.kind in "biufcMmSUO" else replace(array, problem=NOT_PLAIN)
        return
    for name in dtype.names:
        load = partial(part_of, array.load, name)
        field = replace(array, group=array.name, label=name, shape=array.shape + dtype[name].shape, load=load)
        yield from typed(replace(field, records=array.records or array.name), dtype[name].base)


def levelled(lengths: dict[str, int]) -> dict[str, int]:
    """Cut those lengths that are near the longest to the shortest of them: a writer adds to each array in turn."""
    most = max(lengths.values(), default=0)
    near = {name: length for name, length in lengths.items() if length >= min(LEVEL_SHARE * most, most - 1)}
    return lengths | dict.fromkeys(near, min(near.values(), default=0))


def with_rows(array: Array, rows: int) -> Array:
    """Return the array's first rows or, if it has too few, its numbers with missing values after them."""

    def load() -> np.ndarray:
        values = array.load()[:rows]
        lacking = rows - len(values)
        return np.concatenate([values, np.full((lacking, *values.shape[1:]), np.nan)]) if lacking else values

    return array if rows == array.rows else replace(array, shape=(rows, *array.shape[1:]), load=load)


def columns_of(array: Array, name: str, source: str) -> list[Column]:
    """Return one column, or one for each sample. Complex numbers give their real and imaginary parts."""
    values = regular(array.load()).reshape(array.rows, -1)
    unit = "" if array.unit is None else shortened(array.unit) or unit_in_name(name)
    parts = {f"{name}_real": values.real, f"{name}_imag": values.imag} if values.dtype.kind == "c" else {name: values}
    columns = []
    for stem, part in parts.items():
        names = sample_names(stem, part.shape[1]) if part.shape[1] > 1 else (stem,)
        names = tuple(f"{stem}_{place}" for place in array.places) or names
        if part.dtype.kind in "biuf":
            columns += [Column(label, numbers, unit) for label, numbers in zip(names, _numbers(part), strict=True)]
        else:
            found = [column_of(label, _decoded(cells), source) for label, cells in zip(names, part.T, strict=True)]
            columns += [replace(column, unit=column.unit or unit) for column in found]
    return columns


def regular(values: Any) -> np.ndarray:
    """Return an array of plain values, given one or a sequence that has a value or a vector for each row."""
    if isinstance(values, np.ndarray) and values.dtype.kind != "O":
        return values
    items = list(values.ravel() if isinstance(values, np.ndarray) else values)
    if all(isinstance(item, str | bytes) for item in items):
        return np.array(items, object)
    rows = [np.asarray(item) for item in items]
    if any(row.dtype.kind not in "biufc" or row.squeeze().ndim > 1 for row in rows):
        raise Unusable(NOT_PLAIN)
    if len({row.size for row in rows}) > 1:
        raise Unusable(UNEVEN)
    if not rows[0].size:
        raise Unusable("empty")
    return np.stack([row.ravel() for row in rows])


def as_text(value: object) -> str:
    """Return a name, label or unit that a file holds as text or as bytes, perhaps in an array of one."""
    return decoded(_as_bytes(value))


def _as_bytes(value: object) -> bytes:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, str):
        return value.encode(errors="surrogateescape")
    return value if isinstance(value, bytes) else b""


def _decoded(cells: np.ndarray) -> np.ndarray:
    return cells if cells.dtype.kind in "Mm" else np.array(all_decoded(map(_as_bytes, cells)), object)


def _numbers(values: np.ndarray) -> np.ndarray:
    """Return [columns, rows], as 64-bit numbers with NaN for infinities."""
    rows, width = values.shape
    whole = values.dtype.kind != "f" and int(values.max()) < 2**63
    numbers = np.empty((width, rows), np.int64 if whole else float)
    step = max(1, VALUES_AT_ONCE // width)
    for start in range(0, rows, step):
        block = numbers[:, start : start + step]
        with np.errstate(invalid="ignore", over="ignore"):
            block[:] = values[start : start + step].T
        if not whole:
            block[np.isinf(block)] = np.nan
    return numbers
