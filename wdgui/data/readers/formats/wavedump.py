"""CAEN WaveDump's binary events: six 32-bit words, of which the first is the event's size, and then its samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from wdgui.data.readers.formats.arrays import TOP, Array
from wdgui.data.readers.formats.store import Store
from wdgui.errors import UserError

HEADER_BYTES = 24
LARGEST_SAMPLE = 2**14 - 1


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    size = int(np.fromfile(path, "<u4", 1)[0])
    count, rest = divmod(path.stat().st_size, size)
    if not count or (count == 1 and rest >= 4 and np.fromfile(path, "<u4", 1, offset=size)[0] != size):
        raise _not_events(path, "it does not hold whole events")
    event = np.dtype([("header", "<u4", 6), ("samples", "u1", size - HEADER_BYTES)])
    samples = _samples_of(path, np.fromfile(path, event, 1)["samples"])
    notes = ["Read as CAEN WaveDump events, one in each row, without their headers."]
    if rest:
        notes.append(f"Skipped event {count + 1:,}, which is cut short.")
    yield Store(path, [Array(TOP, "sample", (count, samples.shape[1]), partial(_load, path, event, count))], notes)


def _load(path: Path, event: np.dtype, count: int) -> np.ndarray:
    events = np.fromfile(path, event, count)
    if (odd := np.flatnonzero(events["header"][:, 0] != event.itemsize)).size:
        raise _not_events(path, f"event {odd[0] + 1:,} is not of the size of the first")
    return _samples_of(path, events["samples"])


def _samples_of(path: Path, raw: np.ndarray) -> np.ndarray:
    """The header does not give the samples' type. Whole ones have 14 bits at most; the 742 family writes floats."""
    if (whole := raw.view("<u2")).max() <= LARGEST_SAMPLE:
        return whole
    if raw.shape[1] % 4 == 0:
        has_longer_header = raw.shape[1] % 32 == 8 and raw.view("<u4")[:, :2].max() < 2**16
        floats = raw.view("<f4")[:, 2 * has_longer_header :]
        if (np.abs(floats) <= LARGEST_SAMPLE).all() and np.abs(floats).mean() > 1:
            return floats
    raise _not_events(path, "its samples are neither 16-bit nor floating-point numbers")


def _not_events(path: Path, reason: str) -> UserError:
    return UserError(f"{path.name} is a binary file that begins like WaveDump's, but {reason}; export it as text.")
