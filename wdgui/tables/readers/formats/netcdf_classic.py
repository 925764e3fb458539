"""Classic netCDF, through SciPy. The variables along one dimension are a table, and the attributes are the header."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import netcdf_file

from wdgui.notes import Note
from wdgui.tables.readers.formats.arrays import Array, as_text, held
from wdgui.tables.readers.formats.curves import places
from wdgui.tables.readers.formats.netcdf import DEFAULT_FILLS, unpacked
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import check_unpacked


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    check_unpacked(path, path.stat().st_size)  # nothing in it is compressed, and all is loaded at once
    notes: list[Note] = []
    with netcdf_file(path, mmap=False) as file:
        header = {name: as_text(value) or value for name, value in file._attributes.items() if np.size(value) == 1}
        arrays = []
        for name, variable in file.variables.items():
            values = _plain(variable.data)
            if values.ndim:
                arrays.append(_array(name, values, file.variables, notes))
            else:
                header[name] = as_text(values) if values.dtype.kind == "S" else f"{values} {_unit(variable)}"
        yield Store(path, arrays, notes, header)


def _plain(stored: np.ndarray) -> np.ndarray:
    """Text is stored as characters along the last dimension."""
    if stored.dtype.kind != "S" or not (stored.ndim and stored.size):
        return stored
    return np.ascontiguousarray(stored).view(f"S{stored.shape[-1]}")[..., 0]


def _array(name: str, values: np.ndarray, variables: dict[str, Any], notes: list[Note]) -> Array:
    variable = variables[name]
    array = held(variable.dimensions[0], name, values, _unit(variable))
    if values.dtype.kind == "S":
        return array
    fill = DEFAULT_FILLS.get(values.dtype.str[1:])
    array = replace(array, load=partial(unpacked, name, values, variable._attributes, fill, notes))
    axis = variables.get(variable.dimensions[-1]) if values.ndim == 2 else None
    if axis is not None and axis.shape == values.shape[1:] and axis.data.dtype.kind in "iuf":
        unit = "" if any(map(str.isdecimal, _unit(axis))) else _unit(axis)
        return replace(array, places=places(unpacked("", axis.data, axis._attributes, None, []), unit))
    return array


def _unit(variable: Any) -> str:
    return as_text(variable._attributes.get("units"))
