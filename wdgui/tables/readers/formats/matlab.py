"""MATLAB 5 to 7, through pymatreader, and 7.3, which is HDF5 with its dimensions reversed."""

import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np

from wdgui.files import start_of
from wdgui.tables.hdf5 import is_elsewhere, opened_to_read
from wdgui.tables.readers.formats.arrays import NOT_PLAIN, TOP, Array, Unusable, as_text, held, regular, within
from wdgui.tables.readers.formats.hdf5 import ELSEWHERE, datasets, problem_of, unpacked_bytes
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_unpacked

HEADER_BYTES, BYTES_AT_ONCE = 128, 2**16
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
PLAIN_CLASSES, COMPLEX = range(4, 16), 0x800
OBJECT = "a MATLAB object, such as a table or a string, or a sparse matrix"


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    header = start_of(path)[:HEADER_BYTES]
    if header.endswith(b"\x02IM"):
        with opened_to_read(path) as hdf5:
            yield Store(path, (_stored(path, *found) for found in datasets(hdf5, path, ("#refs#", "#subsystem#"))))
    else:
        _check_elements(path, "<" if header.endswith(b"IM") else ">")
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
        yield held(group, label, values.reshape(shape))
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


def _check_elements(path: Path, order: str) -> None:
    """Measure the compressed variables, and follow the others' tags: SciPy crashes on a wrong one."""
    unpacked, length = 0, path.stat().st_size
    with path.open("rb") as file:
        file.seek(HEADER_BYTES)
        while tag := file.read(8):
            kind, size = struct.unpack(order + "2I", tag)
            if (end := file.tell() + size) > length:
                raise ValueError("it ends within a variable")
            if kind == MATRIX:
                _check_matrix(file, end, order)
            unpacker = zlib.decompressobj()
            while kind == COMPRESSED and (packed := file.read(min(BYTES_AT_ONCE, end - file.tell()))):
                unpacked += len(unpacker.decompress(packed))
                check_unpacked(path, unpacked)
            file.seek(end)


def _check_matrix(file: IO[bytes], end: int, order: str) -> None:
    """An array of numbers or text is its flags, shape, name, values and, if it is complex, imaginary parts."""
    if file.tell() == end:
        return
    flags, parts = struct.unpack(order + "4I", file.read(16))[2], 1
    is_plain = flags & 0xFF in PLAIN_CLASSES
    while file.tell() + 8 <= end:
        kind, size = struct.unpack(order + "2I", file.read(8))
        if kind >> 16:  # up to four bytes lie within the tag
            kind, size = kind & 0xFFFF, 0
        following = file.tell() + size
        if kind == MATRIX and not is_plain:
            _check_matrix(file, following, order)
        elif kind not in PLAIN_TYPES:
            raise ValueError("a variable is of no known type")
        file.seek(following + -size % 8)
        parts += 1
    if is_plain and parts < 4 + bool(flags & COMPLEX):
        raise ValueError("a variable lacks its values")
