"""HDF5: plain datasets, compound ones and NeXus. Nothing outside the file is ever read."""

import logging
import posixpath
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import h5py

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.hdf5 import (
    READ_ERRORS,
    Damaged,
    Writer,
    holds_runs,
    is_locked,
    member,
    opened_to_read,
    unpacked_bytes,
    writer_of,
)
from wdgui.tables.readers.formats import netcdf
from wdgui.tables.readers.formats.arrays import NOT_PLAIN, TOP, Array, as_text, levelled, typed, with_rows, within
from wdgui.tables.readers.formats.pandas_store import with_named_columns
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import check_members
from wdgui.words import shortened

ELSEWHERE = "a link, outside the file or too large"
RARE_FILTERS = {32013: "ZFP", 32017: "SZ", 32018: "FCIDECOMP", 32024: "SZ3", 32028: "SPERR", 32033: "HTJ2K"}
NEVER_WRITTEN = "declared but never written"


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    if holds_runs(path):
        raise UserError(f"{path.name} is a wdgui session, not a table; give the data file instead.")
    writer = writer_of(path)
    in_use = f"{path.name} is open for writing in another program, or was left so by a crash"
    notes = []
    if writer is Writer.SWMR:
        notes.append(Note.info("still_written"))
    elif writer is Writer.SINGLE:
        notes.append(Note.warning("file_open_for_writing", source=path.name))
    try:
        with opened_to_read(path) as file:
            yield Store(path, with_named_columns(_arrays(file, path, writer, notes), file), notes)
    except READ_ERRORS as error:
        if writer is not Writer.NONE or is_locked(path):
            raise UserError(f"{in_use}, and is not whole on the disk; close or flush it there.") from error
        raise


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
    if dataset.size and not dataset.id.get_storage_size():
        return NEVER_WRITTEN
    creation = dataset.id.get_create_plist()
    for number, _, _, name in map(creation.get_filter, range(creation.get_nfilters())):
        if not (h5py.h5z.filter_avail(number) or _registers(number)):
            title = RARE_FILTERS.get(number) or shortened(as_text(name)) or number
            return f"compressed with a filter that wdgui lacks ({title})"
    return ""


def _registers(number: int) -> bool:
    """Importing hdf5plugin registers its filters. It would log each one that the executable leaves out."""
    logging.getLogger("hdf5plugin").setLevel(logging.CRITICAL)
    import hdf5plugin  # noqa: F401

    return bool(h5py.h5z.filter_avail(number))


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


def _arrays(file: h5py.File, path: Path, writer: Writer, notes: list[Note]) -> Iterator[Array]:
    default = _default_group(file)
    for name, found in groupby(datasets(file, path), key=lambda each: each[0]):
        members = list(found)
        lengths = _shared_lengths({label: dataset for _, _, label, dataset in members if dataset is not None}, writer)
        for _, group, label, dataset in members:
            if dataset is None:
                yield Array(name, label, problem=ELSEWHERE)
                continue
            rank = 0
            if as_text(group.attrs.get("NX_class")) == "NXdata":
                is_signal = as_text(group.attrs.get("signal")) == label or "signal" in dataset.attrs
                rank = 1 + is_signal + 2 * (group == default)
            for array in _arrays_of(dataset, name, label, rank, notes):
                yield with_rows(array, lengths[label]) if label in lengths else array


def _shared_lengths(members: dict[str, h5py.Dataset], writer: Writer) -> dict[str, int]:
    """Return, by label, the number of rows of those datasets that grow together and may not be level."""
    growing = {label: each for label, each in members.items() if each.shape and each.maxshape[0] is None and len(each)}
    dimensions = {label: netcdf.first_dimension(dataset) for label, dataset in growing.items()}
    if any(dimension is not None for dimension in dimensions.values()):  # what netCDF has not written is missing
        longest = {dimensions[label]: len(growing[label]) for label in sorted(growing, key=lambda k: len(growing[k]))}
        numeric = (label for label in growing if growing[label].dtype.kind in "iuf" and dimensions[label] is not None)
        return {label: longest[dimensions[label]] for label in numeric}
    return {} if writer is Writer.NONE else levelled({label: len(dataset) for label, dataset in growing.items()})


def _arrays_of(dataset: h5py.Dataset, group: str, label: str, rank: int, notes: list[Note]) -> Iterator[Array]:
    units = (as_text(dataset.attrs.get(key)) for key in ("units", "unit", "Units", "Unit"))
    dtype, shape, stored = dataset.dtype, dataset.shape or (), unpacked_bytes(dataset)
    problem = NOT_PLAIN if h5py.check_ref_dtype(dtype) else problem_of(dataset)
    if dtype.names:
        yield from typed(Array(group, label, shape, cache(lambda: dataset[()]), "", problem, rank, stored), dtype)
    else:
        unit = next(filter(None, units), "")
        load = partial(netcdf.unpacked_dataset, dataset, notes) if dtype.base.kind in "iuf" else lambda: dataset[()]
        yield from typed(Array(group, label, shape + dtype.shape, load, unit, problem, rank, stored), dtype.base)


def _default_group(file: h5py.File) -> Any:
    """Return where NeXus's `default` attributes lead: from the top to an entry, and from there to its data."""
    found = file["/"]
    for _ in range(3):
        key = as_text(found.attrs.get("default"))
        if not key or "/" in key or not isinstance(below := _member(found, key), h5py.Group):
            break
        found = below
    return found
