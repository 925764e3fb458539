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

from wdgui.data.hdf5 import Damaged, member, unpacked_bytes
from wdgui.data.table import Table
from wdgui.errors import UserError
from wdgui.limits import check_memory, unpackable
from wdgui.session.consistency import check

TIME_UNITS = "microseconds since 1970-01-01"
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
KINDS = {str: "OU", int: "iu", float: "iuf", bool: "biu"}  # of the arrays that may hold each type
MOST_DEFLATION = 1100  # gzip reaches 1032, where another program has repacked the session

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
    try:
        record = kind(**values)
        check(record)
    except UserError as error:  # a setting out of its range
        raise Damaged(f"{group.name}: {str(error).removesuffix('.')}") from error
    return record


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
        return tables[_read(group, name, str, tables)]
    if hint in KINDS:
        value = group.attrs[name]
        _expect(np.isscalar(value) and np.asarray(value).dtype.kind in KINDS[hint], group, name)
        return storable(value) if hint is str else hint(value)
    node = member(group, name)
    inner = get_args(hint)[0] if get_origin(hint) is tuple else None
    _expect(h5py.h5g.get_objinfo(node.id).nlink == 1, group, name)  # or a small file could hold it a million times
    if is_dataclass(hint) or get_origin(hint) is dict:
        _expect(isinstance(node, h5py.Group), group, name)
        if is_dataclass(hint):
            return read_fields(node, hint, tables)
        return {key: _read(node, key, get_args(hint)[1], tables) for key in [*node, *node.attrs]}
    if is_dataclass(inner) and isinstance(node, h5py.Group):
        return tuple(_read(node, str(index), inner, tables) for index in range(len(node)))
    _expect(isinstance(node, h5py.Dataset) and node.shape is not None, group, name)
    array = _read_array(node)
    if inner is None:
        return array
    _expect(array.ndim == 1 and (not array.size or array.dtype.kind in KINDS.get(inner, "")), group, name)
    return tuple(array.tolist())


def _expect(holds: bool, group: h5py.Group, name: str) -> None:
    if not holds:
        raise Damaged(f"{group.name.rstrip('/')}/{name} is of the wrong kind")


def _read_array(dataset: h5py.Dataset) -> np.ndarray:
    declared, stored = dataset.size * dataset.dtype.itemsize, dataset.id.get_storage_size()
    if declared > stored * (MOST_DEFLATION if dataset.compression else 1):
        raise Damaged(f"{dataset.name} declares {declared:,} bytes but holds {stored:,}")
    if unpacked_bytes(dataset) > (limit := unpackable(h5py.h5i.get_file_id(dataset.id).get_filesize())):
        raise Damaged(f"{dataset.name} unpacks to over the limit of {limit / 1e6:,.0f} MB")
    check_memory(declared, f"The session's {dataset.name}", "close other programs")
    if h5py.check_string_dtype(dataset.dtype):
        return np.asarray(dataset.asstr()[()], object)
    if dataset.dtype.kind not in "biuf" or dataset.dtype.itemsize > 8:
        raise Damaged(f"{dataset.name} holds neither numbers nor text")
    array = np.asarray(dataset[()])
    return array.view("datetime64[us]") if dataset.attrs.get("units") == TIME_UNITS else array
