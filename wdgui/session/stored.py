"""A record's fields as they are stored, before they have types."""

from collections.abc import Iterator, MutableMapping
from typing import Any

import h5py
import numpy as np

from wdgui.limits import check_memory, unpackable
from wdgui.tables.hdf5 import Damaged, member, unpacked_bytes

TIME_UNITS = "microseconds since 1970-01-01"
MOST_DEFLATION = 1100  # gzip reaches 1032, where another program has repacked the session


class Stored(MutableMapping[str, Any]):
    """An HDF5 group as a mapping to single values, arrays and other such mappings.

    A member is read only when it is asked for. A migration's changes stay in memory, and never reach the file.
    """

    def __init__(self, group: h5py.Group | None = None, /, **values: Any) -> None:
        self._group = group
        self._values: dict[str, Any] = {}
        self._unread = dict.fromkeys(() if group is None else (*group, *group.attrs))
        self.name = "" if group is None else group.name
        self.update(values)

    def path(self, name: str) -> str:
        return f"{self.name.rstrip('/')}/{name}"

    def __getitem__(self, name: str) -> Any:
        if name in self._unread:
            self[name] = self._read(name)
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._unread.pop(name, None)
        self._values[name] = Stored(**value) if isinstance(value, dict) else value

    def __delitem__(self, name: str) -> None:
        del (self._unread if name in self._unread else self._values)[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values or name in self._unread

    def __iter__(self) -> Iterator[str]:
        return iter([*self._values, *self._unread])

    def __len__(self) -> int:
        return len(self._values) + len(self._unread)

    def _read(self, name: str) -> Any:
        assert self._group is not None
        if name in self._group.attrs:
            value = self._group.attrs[name]
            return value if np.isscalar(value) else None
        node = member(self._group, name)
        if h5py.h5g.get_objinfo(node.id).nlink != 1:  # or a small file could hold it a million times
            return None
        if isinstance(node, h5py.Group):
            return Stored(node)
        return _read_array(node) if isinstance(node, h5py.Dataset) and node.shape is not None else None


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
