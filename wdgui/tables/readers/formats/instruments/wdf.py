"""Renishaw WiRE's Raman spectra (.wdf): a chain of blocks, each with a name and a size."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import PER_CENTIMETRE, Quantity, curves
from wdgui.tables.readers.formats.store import Store

BLOCK_HEADER_BYTES = 16
UNITS = {1: PER_CENTIMETRE, 2: PER_CENTIMETRE, 3: "nm", 4: "eV", 5: "µm", 6: "counts", 7: "electrons", 8: "mm", 9: "m"}
UNITS |= {10: "K", 11: "Pa", 12: "s", 13: "ms", 14: "h", 15: "d", 16: "px", 19: "°", 20: "rad", 21: "°C", 22: "°F"}
AXES = {1: "Raman shift", 2: "wavenumber", 3: "wavelength", 4: "energy"}  # by the unit
TIME, BOOKKEEPING = 11, (16, 17)  # types of what is recorded with each spectrum; the last are checksums and flags
TICKS_A_SECOND = 1e7


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file = Bytes(path)
    blocks = _blocks(file)
    points, capacity, count, accumulations = file.numbers(60, "I2QI")
    if not (count and {"DATA", "XLST"} <= set(blocks)):
        raise ValueError("it holds no spectrum")
    counts_unit, laser = file.numbers(152, "If")
    axis_unit = file.number(blocks["XLST"] + 4, "I")
    axis = Quantity(AXES.get(axis_unit, "x"), UNITS.get(axis_unit, ""), file.array(blocks["XLST"] + 8, "f4", points))
    spectra = file.array(blocks["DATA"], "f4", count * points).reshape(count, points)
    origins = list(_origins(file, blocks["ORGN"], capacity, count)) if "ORGN" in blocks else []
    header = {
        "title": file.text(240, 160),
        "user": file.text(208, 32),
        "accumulations": accumulations,
        "laser wavelength": f"{1e7 / laser:.2f} nm" if laser else "",
    }
    arrays = curves(axis, Quantity("intensity", UNITS.get(counts_unit, ""), spectra), origins)
    yield Store(path, arrays, [Note.info("unfinished_file")] if count < capacity else [], header)


def _blocks(file: Bytes) -> dict[str, int]:
    """Return where the content of the first block of each name begins."""
    found: dict[str, int] = {}
    start = 0
    while start < len(file.raw):
        name, _, size = file.numbers(start, "4sIQ")
        if size < BLOCK_HEADER_BYTES:
            raise ValueError("a block has no size")
        file.require(start, size)
        found.setdefault(name.decode("latin-1"), start + BLOCK_HEADER_BYTES)
        start += size
    return found


def _origins(file: Bytes, block: int, capacity: int, count: int) -> Iterator[Quantity]:
    """Yield what was recorded with each spectrum, such as the stage's position and the time since the first."""
    for number in range(file.number(block, "I")):
        start = block + 4 + number * (24 + 8 * capacity)
        kind, _, unit = file.numbers(start, "2HI")
        name = file.text(start + 8, 16)
        if kind == TIME:
            ticks = file.array(start + 24, np.int64, count)
            yield Quantity(name, "s", (ticks - ticks[0]) / TICKS_A_SECOND)
        elif kind not in BOOKKEEPING:
            yield Quantity(name, UNITS.get(unit, ""), file.array(start + 24, "f8", count))
