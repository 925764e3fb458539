"""Teledyne LeCroy's binary waveforms (.trc), by the template LECROY_2_3. Each segment of a sequence is a row."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import Quantity, sweeps
from wdgui.tables.readers.formats.signatures import not_read
from wdgui.tables.readers.formats.store import Store

TEMPLATES = ("LECROY_2_2", "LECROY_2_3", "LECROY_2_4")
COUPLINGS = dict(enumerate(("DC 50 Ω", "ground", "DC 1 MΩ", "ground", "AC 1 MΩ")))


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file = Bytes(path)
    top = file.raw.index(b"WAVEDESC")
    file.order = "<" if file.number(top + 34, "B") else ">"
    if (template := file.text(top + 16, 16)) not in TEMPLATES:
        raise not_read(path, f"a LeCroy waveform of the template {template}")
    descriptor, remark, _, triggers, interleaving, _, first_array, second_array = file.numbers(top + 36, "8i")
    if second_array:
        raise not_read(path, "a LeCroy waveform of two arrays, such as extrema or a complex spectrum")
    sample = np.dtype("i2" if file.number(top + 32, "h") else "i1")
    counts = file.array(top + descriptor + remark + triggers + interleaving, sample, first_array // sample.itemsize)
    gain, offset = file.numbers(top + 156, "2f")
    interval, start = file.numbers(top + 176, "fd")
    times = file.array(top + descriptor + remark, "f8", triggers // 8) if triggers else np.array([0, start])
    values = (gain * counts - offset).reshape(len(times) // 2, -1)
    first_valid, last_valid, first_point, sparsing = file.numbers(top + 124, "4i")
    axis = interval * (first_point + max(sparsing, 1) * np.arange(values.shape[1]))
    if len(values) == 1:  # the oscilloscope pads a waveform that does not fill the screen
        axis, values = axis[first_valid : last_valid + 1], values[:, first_valid : last_valid + 1]
    along = Quantity.in_unit(file.text(top + 244, 48), axis, "x")
    measured = Quantity.in_unit(file.text(top + 196, 48), values, "signal")
    yield Store(path, sweeps(along, measured, times[1::2], times[::2]), header=_settings(file, top))


def _settings(file: Bytes, top: int) -> dict[str, object]:
    second, minute, hour, day, month, year = file.numbers(top + 296, "d4Bh")
    return {
        "instrument": file.text(top + 76, 16),
        "label": file.text(top + 96, 16),
        "channel": file.number(top + 344, "h") + 1,
        "triggered": f"{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:09.6f}",
        "sweeps": file.number(top + 148, "i"),
        "vertical gain": np.float32(file.number(top + 156, "f")),
        "vertical offset": np.float32(file.number(top + 160, "f")),
        "sample interval": np.float32(file.number(top + 176, "f")),
        "coupling": COUPLINGS.get(file.number(top + 326, "h"), ""),
        "probe attenuation": np.float32(file.number(top + 328, "f")),
    }
