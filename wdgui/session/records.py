"""Dataclasses to HDF5 and back, guided by their annotations. The file never says what to construct.

A number or a string is an attribute; an array, or a tuple of numbers or strings, is a dataset; a dataclass, a
dict or a tuple of dataclasses is a group. None is absent, and a field that is absent takes its default.
"""

import re
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import h5py
import numpy as np

from wdgui.data.hdf5 import Damaged, member
from wdgui.data.table import Table

TIME_UNITS = "microseconds since 1970-01-01"
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

_hints = cache(get_type_hints)


def storable(text: str) -> str:
    """Replace what HDF5's UTF-8 cannot hold: NUL, and the stray bytes of a file name in another encoding."""
    return UNSTORABLE.sub("\ufffd", text)


def write_fields(group: h5py.Group, record: Any, tables: dict[Table, str]) -> None:
    """Write a dataclass. A table is written as its key in `tables`."""
    for field in fields(record):
        _write(group, field.name, getattr(record, field.name), tables)


def read_fields(group: h5py.Group, kind: Any, tables: dict[str, Table]) -> Any:
    values = {}
    for field in fields(kind):
        hint = _hints(kind)[field.name]
        optional = isinstance(hint, UnionType)
        if field.name in group.attrs or group.get(field.name, getlink=True) is not None:
            hint = next(part for part in get_args(hint) if part is not NoneType) if optional else hint
            values[field.name] = _read(group, field.name, hint, tables)
        elif optional:
            values[field.name] = None
        elif field.default is MISSING and field.default_factory is MISSING:
            raise Damaged(f"{group.name}/{field.name} is missing")
    return kind(**values)


def _write(group: h5py.Group, name: str, value: Any, tables: dict[Table, str]) -> None:
    if isinstance(value, Table):
        group.attrs[name] = tables[value]
    elif is_dataclass(value):
        write_fields(group.create_group(name), value, tables)
    elif isinstance(value, dict) or (isinstance(value, tuple) and any(map(is_dataclass, value))):
        inner = group.create_group(name)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _write(inner, str(key), item, tables)
    elif isinstance(value, np.ndarray | tuple):
        _write_array(group, name, np.asarray(value))
    elif value is not None:
        group.attrs[name] = storable(value) if isinstance(value, str) else value


def _write_array(group: h5py.Group, name: str, array: np.ndarray) -> None:
    if array.dtype.kind in "OU":  # HDF5 has no checksum for text; a table's is its key
        group.create_dataset(
            name, data=np.array([storable(text) for text in array.tolist()], object), dtype=h5py.string_dtype()
        )
    elif array.dtype.kind == "M":
        _write_array(group, name, array.astype("datetime64[us]").view(np.int64))
        group[name].attrs["units"] = TIME_UNITS
    else:
        group.create_dataset(name, data=array, **({"fletcher32": True, "chunks": True} if array.size else {}))


def _read(group: h5py.Group, name: str, hint: Any, tables: dict[str, Table]) -> Any:
    if hint is Table:
        return tables[group.attrs[name]]
    if hint in (str, int, float, bool):
        return hint(group.attrs[name])
    node = member(group, name)
    if is_dataclass(hint):
        return read_fields(node, hint, tables)
    if get_origin(hint) is dict:
        return {key: _read(node, key, get_args(hint)[1], tables) for key in [*node, *node.attrs]}
    if isinstance(node, h5py.Group):
        return tuple(_read(node, str(index), get_args(hint)[0], tables) for index in range(len(node)))
    array = node.asstr()[()] if h5py.check_string_dtype(node.dtype) else node[()]
    if node.attrs.get("units") == TIME_UNITS:
        array = array.view("datetime64[us]")
    return tuple(array.tolist()) if get_origin(hint) is tuple else array
