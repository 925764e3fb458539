"""Bruker OPUS, through brukeropus. Each block of data is a table, and the last result is the one that is meant."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from brukeropus import read_opus

from wdgui.tables.readers.formats.arrays import Array
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import PER_CENTIMETRE, Quantity, curves
from wdgui.tables.readers.formats.store import Store

AXES = {"WN": ("wavenumber", PER_CENTIMETRE), "MI": ("wavelength", "µm"), "MIN": ("time", "min"), "PNT": ("point", "")}
SAMPLE, SPECTRUM = 1, 1  # a block's origin and kind
RESULTS = {4, 5, 6, 10, 11, 12, 15, 16, 17, 18, 19}  # the kinds from absorbance to the results of arithmetic
FLOATS = 1


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    _check_blocks(Bytes(path))
    file = read_opus(str(path))
    blocks = list(file.iter_all_data())  # the latest comes first
    meant = max(blocks, key=_merit, default=None)
    arrays, taken = [], set()
    for block in blocks:
        group = block.label if block.label not in taken else f"{block.label} ({block.key})"
        taken.add(group)
        arrays += [replace(array, rank=block is meant) for array in _arrays(block, group)]
    when = {"measured": meant.params.datetime or ""} if meant else {}
    yield Store(path, arrays, header={key.upper(): value for key, value in file.params.items()} | when)


def _check_blocks(file: Bytes) -> None:
    """The library passes over the blocks that a truncated file lacks."""
    directory, room = file.numbers(12, "2i")
    for _, words, start in file.array(directory, "i4", 3 * room).reshape(-1, 3).tolist():
        if start <= 0:
            break
        file.require(start, 4 * words)


def _merit(block: Any) -> tuple[bool, bool, bool]:
    """Prefer a result, such as absorbance, to the sample's own spectrum, and that to the rest."""
    _, origin, _, kind, *_ = block.block.type
    return kind in RESULTS, origin == SAMPLE, kind == SPECTRUM


def _arrays(block: Any, group: str) -> Iterator[Array]:
    settings = dict(block.params.items())
    if settings.get("dpf", FLOATS) != FLOATS:  # the library would take them for floats
        yield Array(group, block.label, problem="stored as integers")
        return
    axis = Quantity(*AXES.get(settings.get("dxu", ""), ("x", "")), block.x)
    beside = [Quantity("time", "s", settings["srt"])] if block.y.ndim > 1 and "srt" in settings else []
    yield from curves(axis, Quantity(block.label, "", np.atleast_2d(block.y)), beside, group)
