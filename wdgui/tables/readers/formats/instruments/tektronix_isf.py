"""Tektronix's internal save format (.isf): the answer to WAVFrm?, which is a preamble and then a block of samples."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.arrays import Array
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import Quantity
from wdgui.tables.readers.formats.signatures import not_read
from wdgui.tables.readers.formats.store import Store

BLOCK = re.compile(rb":CURVE? +#([1-9])")
SETTING = re.compile(r'(\w+) +("[^"]*"|[^;]*);')
KINDS = {"RI": "i", "RP": "u", "FP": "f"}


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file, end = Bytes(path), 0
    arrays: list[Array] = []
    headers: list[dict[str, str]] = []
    while block := BLOCK.search(file.raw, end):  # an envelope may follow the curve itself
        preamble = SETTING.findall(decoded(file.raw[end : block.start()]) + ";")
        headers.append({key: value.strip('"') for key, value in preamble})
        start = block.end() + int(block[1])
        end = start + int(file.text(block.end(), int(block[1])))
        for quantity in _curve(file, start, end, headers[-1]):
            arrays.append(quantity.array(f"curve {len(headers)}") if headers[1:] else replace(quantity.array(), rank=1))
    if not headers:
        raise not_read(path, "a Tektronix preamble without a binary curve")
    yield Store(path, arrays, header=headers[0])


def _curve(file: Bytes, start: int, end: int, header: dict[str, str]) -> list[Quantity]:
    def setting(short: str) -> str:
        """A key is spelled in full or by its first letters."""
        if found := [value for key, value in header.items() if key.startswith(short)]:
            return found[-1]
        raise ValueError(f"its preamble lacks {short}")

    file.order = ">" if setting("BYT_O") == "MSB" else "<"
    sample = np.dtype(KINDS[setting("BN_F")] + setting("BYT_N"))
    counts = file.array(start, sample, (end - start) // sample.itemsize)
    values = (counts.astype(float) - float(setting("YOF"))) * float(setting("YMU")) + float(setting("YZE"))
    times = float(setting("XZE")) + float(setting("XIN")) * (np.arange(len(values)) - float(setting("PT_O")))
    measured = [Quantity.in_unit(setting("YUN"), values, "signal")]
    if setting("PT_F") == "ENV":  # pairs of the lowest and the highest value
        times, name, unit = times[::2], measured[0].name, measured[0].unit
        measured = [Quantity(f"{name}_min", unit, values[::2]), Quantity(f"{name}_max", unit, values[1::2])]
    return [Quantity.in_unit(setting("XUN"), times, "x"), *measured]
