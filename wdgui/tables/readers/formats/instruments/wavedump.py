"""CAEN WaveDump's binary events: six 32-bit words, of which the first is the event's size, and then its samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.formats.arrays import TOP, Array
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.table import ProgressCallback, Table
from wdgui.words import listed

HEADER_BYTES = 24
LARGEST_SAMPLE = 2**14 - 1
JUDGED_BYTES = 2**20
BYTE, WORD, FLOAT = np.dtype("u1"), np.dtype("<u2"), np.dtype("<f4")
TITLES = {BYTE: "8-bit", WORD: "16-bit", FLOAT: "floating-point"}
# Between the lowest and the highest bytes of supposed samples that are really 8-bit ones in turn:
LIKE_HISTOGRAMS = 0.3  # the total variation distance, at most
LIKE_SPREADS = 0.6  # the ratio of the standard deviations, at least
LIKE_MEANS = 4  # counts, at most, by which two converters that sample in turn differ


class Events(Store):
    """It has a table for each type that the samples may be of. Among several, the user has to select."""

    def table(self, reading: ReadingSettings, watch: ProgressCallback) -> Table:
        if len(self.tables) > 1 and not reading.select:
            choices = listed(list(self.tables))
            raise UserError(f"{self.path.name} does not show its samples' type; select from {choices}.", "select")
        return super().table(reading, watch)


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    size = int(np.fromfile(path, "<u4", 1)[0])
    count, rest = divmod(path.stat().st_size, size)
    if not count or (count == 1 and rest >= 4 and np.fromfile(path, "<u4", 1, offset=size)[0] != size):
        raise _not_events(path, "it does not hold whole events")
    event = np.dtype([("header", "<u4", 6), ("samples", "u1", size - HEADER_BYTES)])
    first = _bytes(path, event, min(count, JUDGED_BYTES // size + 1))
    if not (types := _likely_types(first)):
        raise _not_events(path, "its samples are not 8-bit, 16-bit or floating-point numbers")
    arrays = []
    for dtype in types:
        shape = (count, _samples(first, dtype).shape[1])
        arrays.append(
            Array(TITLES[dtype] if types[1:] else TOP, "sample", shape, partial(_load, path, event, count, dtype))
        )
    notes = [Note.info("wavedump")]
    if rest:
        notes.append(Note.info("event_cut", number=count + 1))
    yield Events(path, arrays, notes)


def _bytes(path: Path, event: np.dtype, count: int) -> np.ndarray:
    """Return the bytes of the first events' samples, [events, bytes]."""
    events = np.fromfile(path, event, count)
    if (odd := np.flatnonzero(events["header"][:, 0] != event.itemsize)).size:
        raise _not_events(path, f"event {odd[0] + 1:,} is not of the size of the first")
    return events["samples"]


def _load(path: Path, event: np.dtype, count: int, dtype: np.dtype) -> np.ndarray:
    raw = _bytes(path, event, count)
    if not _could_be(raw, dtype):
        raise _not_events(path, f"its later samples are not {TITLES[dtype]} numbers, as the first are")
    return _samples(raw, dtype)


def _samples(raw: np.ndarray, dtype: np.dtype) -> np.ndarray:
    has_longer_header = dtype == FLOAT and raw.shape[1] % 32 == 8 and raw.view("<u4")[:, :2].max() < 2**16
    return raw.view(dtype)[:, 2 if has_longer_header else 0 :]


def _could_be(raw: np.ndarray, dtype: np.dtype) -> bool:
    """Whole samples have 14 bits at most, and the 742 family writes such counts as floats."""
    if raw.shape[1] % dtype.itemsize or not (samples := _samples(raw, dtype)).size:
        return False
    return bool((np.abs(samples) <= LARGEST_SAMPLE).all() and (dtype != FLOAT or np.abs(samples).mean() > 1))


def _likely_types(raw: np.ndarray) -> list[np.dtype]:
    """The header does not give the samples' type, and 8-bit ones may pass for wider ones.

    A wide sample's highest byte varies less than its lowest, and about another level. Those of 8-bit samples are alike.
    """
    wide = [dtype for dtype in (WORD, FLOAT) if _could_be(raw, dtype)][:1]
    width = wide[0].itemsize if wide else WORD.itemsize
    low, high = raw[:, ::width], raw[:, width - 1 :: width]
    low_counts, high_counts = (np.bincount(each.ravel(), minlength=256) for each in (low, high))
    signs_of_bytes = [
        np.abs(low_counts - high_counts).sum() / (2 * low.size) <= LIKE_HISTOGRAMS,
        high.std() >= LIKE_SPREADS * low.std() and abs(high.mean() - low.mean()) <= LIKE_MEANS,
    ]
    if not any(signs_of_bytes):
        return wide
    return [BYTE] if all(signs_of_bytes) and raw.min() < raw.max() else [BYTE, *wide]


def _not_events(path: Path, reason: str) -> UserError:
    return UserError(f"{path.name} is a binary file that begins like WaveDump's, but {reason}; export it as text.")
