"""ROOT's trees and RNTuples. A branch with as many values in every entry is a waveform."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import awkward
import numpy as np
import uproot

from wdgui.tables.readers.formats.arrays import NOT_PLAIN, TOP, UNEVEN, Array, Unusable, typed
from wdgui.tables.readers.formats.store import Store

TREES = ("TTree", "TNtuple", "TNtupleD")


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    # Given a name, the library would read a colon in it as an object's path or as an address.
    with path.open("rb") as stream, uproot.open(stream, array_cache=None, use_threads=False) as file:
        if path.stat().st_size < file.file.fEND:
            raise ValueError("it is shorter than its header says")
        yield Store(path, _arrays(file))


def _arrays(file: Any) -> Iterator[Array]:
    for name, kind in file.classnames(cycle=False).items():
        if kind in TREES:
            for branch in file[name].itervalues(recursive=True):
                yield from () if branch.branches else _branch(name, branch)
        elif kind.endswith("RNTuple"):
            yield from _fields(name, file[name])
        elif not kind.startswith("TDirectory"):
            group, _, label = name.rpartition("/")
            yield Array(group or TOP, label, problem="not a tree")


def _branch(tree: str, branch: Any) -> Iterator[Array]:
    kind, rows, stored = branch.interpretation, branch.num_entries, branch.uncompressed_bytes
    if isinstance(kind, uproot.interpretation.numerical.Numerical):
        dtype, load = kind.to_dtype, partial(branch.array, library="np")
        if not dtype.names:
            yield from typed(Array(tree, branch.name, (rows, *dtype.shape), load, stored=stored), dtype.base)
            return
        # A list of leaves belongs beside the other branches, not in a table of its own.
        for leaf in typed(Array(TOP, branch.name, (rows,), cache(load)), dtype):
            yield Array(tree, f"{branch.name}.{leaf.label}", leaf.shape, leaf.load, stored=stored // len(dtype.names))
    elif isinstance(kind, uproot.AsStrings | uproot.AsJagged):
        yield Array(tree, branch.name, (rows,), lambda: _values(branch.array()), stored=stored)
    else:
        yield Array(tree, branch.name, problem=NOT_PLAIN)


def _fields(name: str, tuples: Any) -> Iterator[Array]:
    for key in tuples.keys(recursive=False):
        yield Array(name, key, (tuples.num_entries,), partial(lambda field: _values(field.array()), tuples[key]))


def _has_union(kind: Any) -> bool:
    return isinstance(kind, awkward.types.UnionType) or (hasattr(kind, "content") and _has_union(kind.content))


def _values(values: awkward.Array) -> np.ndarray:
    if values.fields or _has_union(values.type):
        raise Unusable(NOT_PLAIN)
    if values.ndim == 1 and awkward.drop_none(values).type.content.parameter("__array__") == "string":
        return np.array([text or "" for text in values.to_list()], object)
    if isinstance(values.type.content, awkward.types.OptionType) and values.ndim == 1:
        values = awkward.fill_none(values, np.nan)
    try:
        regular = awkward.to_numpy(values, allow_missing=False)
    except ValueError as error:
        raise Unusable(UNEVEN) from error
    if not regular.size or regular.ndim > 2:
        raise Unusable(NOT_PLAIN if regular.size else "empty")
    return regular
