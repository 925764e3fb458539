"""netCDF's attribute conventions, by which a variable marks its missing values and packs its numbers."""

from typing import Any

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.formats.arrays import as_text

# The library's NC_FILL_ constants. Those of bytes are left out, since the conventions let a byte take every value.
DEFAULT_FILLS = {
    "i2": -32767,
    "u2": 65535,
    "i4": -2147483647,
    "u4": 4294967295,
    "i8": -9223372036854775806,
    "u8": 18446744073709551614,
    "f4": np.float32(9.969209968386869e36),
    "f8": 9.969209968386869e36,
}


def first_dimension(dataset: Any) -> int | None:
    """Return the number that netCDF gives the dimension of a variable's rows."""
    numbers = _numbers(dataset.attrs, "_Netcdf4Coordinates")
    return int(numbers[0]) if numbers.size else None


def unpacked_dataset(dataset: Any, notes: list[Note]) -> np.ndarray:
    """In an HDF5 file that netCDF did not write, an integer such as 65535 is a reading like any other."""
    fill = DEFAULT_FILLS.get(dataset.dtype.str[1:])
    is_fill = dataset.fillvalue == fill or "_NCProperties" in dataset.file.attrs or dataset.dtype.kind == "f"
    return unpacked(as_text(dataset.name).lstrip("/"), dataset[()], dataset.attrs, fill if is_fill else None, notes)


def unpacked(name: str, stored: np.ndarray, attributes: Any, default_fill: Any, notes: list[Note]) -> np.ndarray:
    """Return a variable's numbers, scaled, with NaN for those that are missing or outside the valid range."""
    values = stored.view(_meant_type(stored.dtype, attributes))
    fills = _numbers(attributes, "_FillValue")
    if not fills.size and values.dtype == stored.dtype and default_fill is not None:
        fills = np.array([default_fill])
    missing = np.zeros(values.shape, bool)
    for mark in (*fills, *_numbers(attributes, "missing_value")):
        missing |= values == _as_stored(mark, values.dtype)
    scale, offset = _numbers(attributes, "scale_factor"), _numbers(attributes, "add_offset")
    scaled = values.astype(float) * scale[0] if scale.size else values
    scaled = scaled.astype(float) + offset[0] if offset.size else scaled
    invalid = np.zeros(values.shape, bool)
    for limits, is_beyond in zip(_valid_range(attributes), (np.less, np.greater), strict=True):
        for limit in limits:
            # Against the conventions, some files give the limits of packed integers as unpacked numbers.
            is_unpacked = limits.dtype.kind == "f" and values.dtype.kind != "f"
            invalid |= is_beyond(scaled, limit) if is_unpacked else is_beyond(values, _as_stored(limit, values.dtype))
    if count := np.count_nonzero(invalid & ~missing):
        notes.append(Note.info("outside_valid_range", name=name, count=count))
    missing |= invalid
    return np.where(missing, np.nan, scaled) if missing.any() else scaled


def _meant_type(stored: np.dtype, attributes: Any) -> np.dtype:
    """Integers are unsigned where `_Unsigned` says so, or where bytes or shorts are valid beyond their signed range."""
    if stored.kind == "f":
        return stored
    kind = {"true": "u", "false": "i"}.get(as_text(attributes.get("_Unsigned")).lower(), stored.kind)
    highest = _valid_range(attributes)[1]
    if stored.itemsize <= 2 and highest.size and highest.dtype.kind in "iu":
        kind = "u" if np.iinfo(stored).max < int(highest[0]) < 256**stored.itemsize else kind
    return np.dtype(stored.str.replace(stored.kind, kind))


def _valid_range(attributes: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the lowest and the highest valid value, each in an array that is empty if there is no such limit."""
    if (both := _numbers(attributes, "valid_range")).size == 2:
        return both[:1], both[1:]
    return _numbers(attributes, "valid_min")[:1], _numbers(attributes, "valid_max")[:1]


def _as_stored(number: np.generic, dtype: np.dtype) -> Any:
    """Return an attribute's number as the variable would hold it: rounded to its precision, or without a sign."""
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return dtype.type(number)
    if number.dtype.kind in "iu" and number.dtype.itemsize == dtype.itemsize:
        return number.astype(dtype)
    return number.item()


def _numbers(attributes: Any, name: str) -> np.ndarray:
    """Return an attribute's numbers, of which there are none if it is absent or holds anything else."""
    numbers = np.ravel(attributes.get(name, ()))
    return numbers if numbers.dtype.kind in "iuf" else np.empty(0)
