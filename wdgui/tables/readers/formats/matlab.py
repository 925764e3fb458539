"""MATLAB 5 to 7, through pymatreader, and 7.3, which is HDF5 with its dimensions reversed."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from wdgui.tables.hdf5 import is_elsewhere, opened_to_read
from wdgui.tables.readers.formats.arrays import NOT_PLAIN, TOP, Array, Unusable, as_text, regular, within
from wdgui.tables.readers.formats.hdf5 import ELSEWHERE, datasets, problem_of, unpacked_bytes
from wdgui.tables.readers.formats.matlab_elements import HEADER_BYTES, check_elements
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_unpacked

OBJECT = "a MATLAB object, such as a table or a string, or a sparse matrix"


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    if header.endswith(b"\x02IM"):
        with opened_to_read(path) as hdf5:
            yield Store(path, (_stored(path, *found) for found in datasets(hdf5, path, ("#refs#", "#subsystem#"))))
    else:
        check_elements(path, "<" if header.endswith(b"IM") else ">")
        yield Store(path, _loaded(TOP, _variables(path)))


def _variables(path: Path) -> dict[str, Any]:
    from pymatreader import read_mat, whosmat

    with warnings.catch_warnings(action="ignore"):  # about objects, which get a note instead
        nested = [shape for _, shape, kind in whosmat(path) if kind in ("cell", "struct")]
        check_unpacked(path, VALUE_BYTES * sum(map(math.prod, nested)))
        return {name: value for name, value in read_mat(path).items() if not name.startswith("__")}


def _loaded(group: str, variables: dict[str, Any]) -> Iterator[Array]:
    for label, value in variables.items():
        if label == "None" or value is None or hasattr(value, "toarray"):
            yield Array(group, label, problem=OBJECT)
        elif isinstance(value, dict):
            yield from _loaded(within(group, label), value)
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield from _loaded(within(group, label), {str(number): item for number, item in enumerate(value, 1)})
        elif isinstance(value, list):
            yield from _cells(group, label, value)
        else:
            yield Array(group, label, np.shape(value), partial(np.asarray, value))


def _cells(group: str, label: str, cells: list[Any]) -> Iterator[Array]:
    """A cell array, or a field of a struct array, has a row for each cell, or else an array in each."""
    with suppress(Unusable, ValueError):
        values = regular(["" if isinstance(cell, np.ndarray) and not cell.size else cell for cell in cells])
        shape = values.shape[:1] if values.size == len(values) else values.shape
        yield Array(group, label, shape, lambda: values)
        return
    if any(np.ndim(cell) for cell in cells if isinstance(cell, np.ndarray)):
        yield from _loaded(within(group, label), {str(number): cell for number, cell in enumerate(cells, 1)})
    else:
        yield Array(group, label, problem=NOT_PLAIN)


def _stored(path: Path, name: str, group: h5py.Group, label: str, dataset: h5py.Dataset | None) -> Array:
    if dataset is None:
        return Array(name, label, problem=ELSEWHERE)
    if "MATLAB_sparse" in group.attrs or "MATLAB_object_decode" in dataset.attrs:
        return Array(name, label, problem=OBJECT)
    if "MATLAB_empty" in dataset.attrs:
        return Array(name, label, (0,))
    lengths = dataset.shape[1:] if _is_text(dataset) else dataset.shape
    shape = tuple(length for length in reversed(lengths) if length != 1)
    load = partial(_referred, path, dataset) if h5py.check_ref_dtype(dataset.dtype) else partial(_values, dataset)
    return Array(name, label, shape, load, problem=problem_of(dataset), stored=unpacked_bytes(dataset))


def _is_text(dataset: h5py.Dataset) -> bool:
    return as_text(dataset.attrs.get("MATLAB_class")) == "char"


def _values(dataset: h5py.Dataset) -> np.ndarray:
    values = dataset[()].T
    if _is_text(dataset):
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in values], object)
    if values.dtype.names == ("real", "imag"):
        return values["real"] + 1j * values["imag"]
    if values.dtype.kind not in "biuf":
        raise Unusable(NOT_PLAIN)
    return values


def _referred(path: Path, references: h5py.Dataset) -> list[Any]:
    cells, unpacked = [], 0
    for reference in references[()].T.ravel():
        cell = references.file[reference]
        if not isinstance(cell, h5py.Dataset) or is_elsewhere(cell) or "MATLAB_object_decode" in cell.attrs:
            raise Unusable(NOT_PLAIN)
        unpacked += max(unpacked_bytes(cell), VALUE_BYTES * cell.size)
        check_unpacked(path, unpacked)
        cells.append(
            "" if "MATLAB_empty" in cell.attrs else " ".join(_values(cell)) if _is_text(cell) else _values(cell)
        )
    return cells
