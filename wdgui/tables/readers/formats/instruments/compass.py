"""CAEN CoMPASS's binary list of events, from version 2 on. The columns are named as in its CSV files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.formats.arrays import TOP, held
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.store import Store

HEADER_BYTES = 2
OPTIONAL = (("ENERGY", "u2"), ("CALIB_ENERGY", "f8"), ("ENERGYSHORT", "u2"))  # by their bits in the header
HAS_WAVEFORM = 0b1000


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file = Bytes(path)
    fields: list[Any] = [("BOARD", "u2"), ("CHANNEL", "u2"), ("TIMETAG", "u8")]
    fields += [field for bit, field in enumerate(OPTIONAL) if file.raw[0] >> bit & 1]
    fields += [("FLAGS", "u4")]
    if has_waveform := file.raw[0] & HAS_WAVEFORM:
        length = file.number(HEADER_BYTES + np.dtype(fields).itemsize + 1, "I")
        file.require(HEADER_BYTES, 2 * length)
        fields += [("PROBE_CODE", "u1"), ("length", "u4"), ("SAMPLES", "u2", (length,))]
    count, rest = divmod(len(file.raw) - HEADER_BYTES, np.dtype(fields).itemsize)
    events = file.array(HEADER_BYTES, fields, max(count, 1))
    if has_waveform and (odd := np.flatnonzero(events["length"] != length)).size:
        raise UserError(
            f"{path.name}: event {odd[0] + 1:,} has {events['length'][odd[0]]:,} samples and the first {length:,}; "
            "save each channel to a file of its own, or use one record length."
        )
    columns = {name: events[name] for name, *_ in fields if name != "length"}
    codes, places = np.unique(columns["FLAGS"], return_inverse=True)
    columns["FLAGS"] = np.array([hex(code) for code in codes], object)[places]  # they are labels, not amounts
    arrays = [held(TOP, name, values, "ps" if name == "TIMETAG" else "") for name, values in columns.items()]
    yield Store(path, arrays, [Note.info("event_cut", number=count + 1)] if rest else [])
