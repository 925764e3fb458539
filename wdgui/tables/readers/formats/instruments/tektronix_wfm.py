"""Tektronix's reference waveforms (.wfm), versions 1 to 3 of manual 077-0220. Each FastFrame frame is a row."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import Quantity, sweeps
from wdgui.tables.readers.formats.signatures import not_read
from wdgui.tables.readers.formats.store import Store

# Where the vertical scale, the horizontal scale and the first frame's trigger are described, by version
PLACES = {"001": (166, 478, 766), "002": (168, 480, 768), "003": (168, 488, 784)}
SAMPLE_TYPES = ("i2", "i4", "u4", "u8", "f4", "f8", "u1", "i1")
TRIGGER = np.dtype([("point", "u4"), ("phase", "f8"), ("fraction", "f8"), ("second", "i4")])
CURVE_INFORMATION_BYTES = 30
VECTOR = 2


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file = Bytes(path)
    file.order = "<" if file.raw[0] == 0x0F else ">"
    vertical, horizontal, trigger = PLACES[file.text(7, 3)]
    buffer, frames = file.number(16, "i"), file.number(72, "I") + 1
    sample_type, storage = file.numbers(vertical + 72, "2i")
    # A frame has samples before and after its record, for interpolation on the screen.
    first, last, _, frame_bytes = file.numbers(trigger + TRIGGER.itemsize + 14, "4I")
    sample = np.dtype(SAMPLE_TYPES[sample_type])
    is_iq = b"IQ_centerFrequency" in file.raw[buffer + frames * frame_bytes :]
    if file.numbers(114, "2Ii") != (1, 1, VECTOR) or storage or is_iq:
        raise not_read(path, "a Tektronix waveform of digital, IQ, envelope or histogram data")
    counts = file.array(buffer, sample, frames * frame_bytes // sample.itemsize).reshape(frames, -1)
    counts = counts[:, first // sample.itemsize : last // sample.itemsize]
    later = file.array(trigger + TRIGGER.itemsize + CURVE_INFORMATION_BYTES, TRIGGER, frames - 1)
    triggers = np.concatenate([file.array(trigger, TRIGGER, 1), later])
    scale, offset = file.numbers(vertical, "2d")
    interval, start = file.numbers(horizontal, "2d")
    axis = Quantity.in_unit(file.text(horizontal + 20, 20), interval * np.arange(counts.shape[1]), "x")
    measured = Quantity.in_unit(file.text(vertical + 20, 20), scale * counts.astype(float) + offset, "signal")
    seconds = triggers["second"] - triggers["second"][0] + triggers["fraction"]
    header = {
        "label": file.text(40, 32),
        "triggered": datetime.fromtimestamp(max(triggers["second"][0], 0), UTC) if triggers["second"][0] else "",
        "vertical scale": scale,
        "vertical offset": offset,
        "sample interval": interval,
    }
    yield Store(path, sweeps(axis, measured, start + interval * triggers["phase"], seconds), header=header)
