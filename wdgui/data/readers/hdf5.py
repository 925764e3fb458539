"""Reading a plain HDF5 table: numeric datasets of one or two dimensions and of equal length, in the root."""

from collections import Counter
from pathlib import Path

import h5py
import numpy as np

from wdgui.data.hdf5 import READ_ERRORS, Damaged, holds_runs, member
from wdgui.data.readers.rows import shortened
from wdgui.data.table import Column, Table
from wdgui.data.waveforms import sample_names
from wdgui.errors import UserError

MOST_VALUES, MOST_COLUMNS = 250_000_000, 100_000
VALUES_AT_ONCE = 500_000


def read_hdf5(path: Path) -> Table:
    if holds_runs(path):
        raise UserError(f"{path.name} is a wdgui session, not a table; give the data file instead.")
    try:
        with h5py.File(path, "r", locking=False) as file:
            datasets, notes = _datasets(file, path.name)
            _check_sizes(datasets, path.name)
            columns = tuple(column for name, dataset in datasets.items() for column in _columns(name, dataset))
    except Damaged as error:
        raise _not_plain(path.name, shortened(str(error), 120)) from error
    except READ_ERRORS as error:
        raise UserError(f"{path.name} is a damaged, truncated or unreadable HDF5 file ({error}).") from error
    except MemoryError as error:
        raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise UserError(f'{path.name} has two columns that would be called "{name}"; rename one of their datasets.')
    return Table(path.name, columns, notes)


def _datasets(file: h5py.File, source: str) -> tuple[dict[str, h5py.Dataset], tuple[str, ...]]:
    """Return the datasets by name, waveforms first so that the last column is a likely target, and notes."""
    arrays, single = {}, []
    for key in file:
        found, name = member(file, key), shortened(str(key), 200)
        if not isinstance(found, h5py.Dataset):
            raise _not_plain(source, f'"{name}" is a group')
        if not found.shape:
            single.append(f'"{name}"')
        elif found.dtype.kind not in "biuf":
            raise _not_plain(source, f'"{name}" does not hold plain numbers')
        elif found.ndim > 2:
            raise _not_plain(source, f'"{name}" has {found.ndim} dimensions')
        elif not name or name in arrays:
            raise _not_plain(source, f'"{name}" is not a name of its own')
        else:
            arrays[name] = found
    notes = (f"Skipped what has no value for each row: {', '.join(single)}.",) if single else ()
    return dict(sorted(arrays.items(), key=lambda item: item[1].shape[1:] in ((), (1,)))), notes


def _check_sizes(datasets: dict[str, h5py.Dataset], source: str) -> None:
    """Judge the sizes that the file declares, before anything is read."""
    if not any(dataset.size for dataset in datasets.values()):
        raise UserError(f"{source} has no rows of data.")
    first, rows = next((name, len(dataset)) for name, dataset in datasets.items() if dataset.size)
    for name, dataset in datasets.items():
        if len(dataset) != rows:
            raise _not_plain(source, f'"{first}" has {rows:,} rows but "{name}" has {len(dataset):,}')
    values = sum(dataset.size for dataset in datasets.values())
    if values > MOST_VALUES or values > MOST_COLUMNS * rows:
        limit = f"{MOST_VALUES:,} values or {MOST_COLUMNS:,} columns"
        raise UserError(f"{source} is over the limit of {limit}; save a part of it.")
    for name, dataset in datasets.items():
        if not dataset.id.get_storage_size():
            raise _not_plain(source, f'nothing was ever written to "{name}"')


def _columns(name: str, dataset: h5py.Dataset) -> list[Column]:
    rows, width = len(dataset), dataset.size // len(dataset)
    values = np.empty((width, rows), np.int64 if np.can_cast(dataset.dtype, np.int64) else float)
    chunk = dataset.chunks[0] if dataset.chunks else 1
    step = chunk * max(1, VALUES_AT_ONCE // (chunk * width))  # whole chunks, so that each is unpacked once
    for start in range(0, rows, step):
        block = dataset[start : start + step].reshape(-1, width)
        values[:, start : start + step] = block.T
    for column in values if values.dtype.kind == "f" else ():
        column[np.isinf(column)] = np.nan
    unit = dataset.attrs.get("units", "")
    unit = unit.decode(errors="replace") if isinstance(unit, bytes) else unit if isinstance(unit, str) else ""
    names = sample_names(name, width) if width > 1 else (name,)
    return [Column(name, column, shortened(unit)) for name, column in zip(names, values, strict=True)]


def _not_plain(source: str, reason: str) -> UserError:
    return UserError(
        f"{source} is not a plain HDF5 table, because {reason}; "
        "keep only numeric datasets of one or two dimensions and of equal length, in the root."
    )
