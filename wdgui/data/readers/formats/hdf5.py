"""HDF5: plain datasets, compound ones and NeXus. Nothing outside the file is ever read."""

import posixpath
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from wdgui.data.hdf5 import Damaged, holds_runs, member, unpacked_bytes
from wdgui.data.readers.formats.arrays import NOT_PLAIN, TOP, Array, as_text, typed, within
from wdgui.data.readers.formats.pandas_store import with_named_columns
from wdgui.data.readers.formats.store import Store
from wdgui.data.readers.size_checks import check_members
from wdgui.errors import UserError

ELSEWHERE = "a link, outside the file or too large"
NEVER_WRITTEN = "declared but never written"


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    if holds_runs(path):
        raise UserError(f"{path.name} is a wdgui session, not a table; give the data file instead.")
    with h5py.File(path, "r", locking=False) as file:
        yield Store(path, with_named_columns(_arrays(file, path), file))


def datasets(file: h5py.File, path: Path, leave: tuple[str, ...] = ()) -> Iterator[tuple[str, Any, str, Any]]:
    """Yield each dataset's group by name and itself, its label, and the dataset, or None if it may not be read."""
    waiting, seen, count = deque([(TOP, file["/"])]), {file["/"].id}, 0
    while waiting:
        name, group = waiting.popleft()
        count += len(group)
        check_members(path, count)
        for key in (key for key in group if key not in leave):
            found = _member(group, key)
            if found is None or isinstance(found, h5py.Dataset):
                yield name, group, as_text(key), found
            elif isinstance(found, h5py.Group) and found.id not in seen:  # links can form a ring
                seen.add(found.id)
                waiting.append((within(name, as_text(key)), found))


def problem_of(dataset: h5py.Dataset) -> str:
    return NEVER_WRITTEN if dataset.size and not dataset.id.get_storage_size() else ""


def _member(group: h5py.Group, key: str) -> Any:
    """Follow a soft link step by step, since its path may lead through a link to another file."""
    with suppress(Damaged):
        link = group.get(key, getlink=True)
        if not isinstance(link, h5py.SoftLink):
            return member(group, key)
        found = group.file
        for step in filter(None, posixpath.normpath(posixpath.join(group.name, link.path)).split("/")):
            if not isinstance(found, h5py.Group):
                return None
            found = member(found, step)
        return found
    return None


def _arrays(file: h5py.File, path: Path) -> Iterator[Array]:
    default = _default_group(file)
    for name, group, label, dataset in datasets(file, path):
        if dataset is None:
            yield Array(name, label, problem=ELSEWHERE)
            continue
        rank = 0
        if as_text(group.attrs.get("NX_class")) == "NXdata":
            is_signal = as_text(group.attrs.get("signal")) == label or "signal" in dataset.attrs
            rank = 1 + is_signal + 2 * (group == default)
        yield from _arrays_of(dataset, name, label, rank)


def _arrays_of(dataset: h5py.Dataset, group: str, label: str, rank: int) -> Iterator[Array]:
    units = (as_text(dataset.attrs.get(key)) for key in ("units", "unit", "Units", "Unit"))
    dtype, shape, stored = dataset.dtype, dataset.shape or (), unpacked_bytes(dataset)
    problem = NOT_PLAIN if h5py.check_ref_dtype(dtype) else problem_of(dataset)
    if dtype.names:
        yield from typed(Array(group, label, shape, cache(lambda: dataset[()]), "", problem, rank, stored), dtype)
    else:
        unit = next(filter(None, units), "")
        array = Array(group, label, shape + dtype.shape, lambda: _values(dataset), unit, problem, rank, stored)
        yield from typed(array, dtype.base)


def _values(dataset: h5py.Dataset) -> np.ndarray:
    """Apply the attributes by which netCDF marks missing values and packs numbers."""
    values, attributes = dataset[()], dataset.attrs
    if values.dtype.kind not in "iuf":
        return values
    marks = [mark for key in ("_FillValue", "missing_value") for mark in np.ravel(attributes.get(key, ()))]
    if marks and (missing := np.isin(values, marks)).any():
        values = np.where(missing, np.nan, values)
    if "scale_factor" in attributes or "add_offset" in attributes:
        scale, offset = (float(np.ravel(attributes.get(*each))[0]) for each in (("scale_factor", 1), ("add_offset", 0)))
        values = values.astype(float) * scale + offset
    return values


def _default_group(file: h5py.File) -> Any:
    """Return where NeXus's `default` attributes lead: from the top to an entry, and from there to its data."""
    found = file["/"]
    for _ in range(3):
        key = as_text(found.attrs.get("default"))
        if not key or "/" in key or not isinstance(below := _member(found, key), h5py.Group):
            break
        found = below
    return found
