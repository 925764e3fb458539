"""Values that are probably not measurements: sentinels, outliers and clipped pulses. Nothing is removed here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.columns.codes import Channel, blanked, columns_of, limits, value_ranges
from wdgui.notes import Note, first_and_count
from wdgui.settings.rows import rows_as_text
from wdgui.tables.table import Column, ProgressCallback, Table, ignore_progress
from wdgui.tables.waveforms import Waveform

FEWEST_ROWS = 12
SAMPLE = 20_000  # rows from which a column's middle and spread are taken
GAP = 3  # an extreme value lies this many times further from the median than any ordinary one
MOST_EXTREME = 0.02  # a larger share of the rows is a population of its own
TAIL = 20  # ordinary values from which the weight of a tail is judged
SURPRISE = 8  # the tail makes such a gap once in e^8 times
FLAT = 3  # samples in a row


@dataclass(frozen=True, eq=False)
class Suspect:
    """`rows` count from 0. It is left out by calling the number `missing` no reading, or else by excluding them.

    A `code` is evident: it counts as missing unless the user calls it measured.
    """

    note: Note
    rows: np.ndarray
    missing: float | None = None
    code: float | None = None

    @property
    def exclude(self) -> str:
        """Return the text for DatasetSettings.exclude; "" where `missing` does the job."""
        return rows_as_text(self.rows) if self.missing is None else ""

    @property
    def flag(self) -> str:
        if self.missing is None:
            return f"--exclude {self.exclude}"
        return f"--missing={self.missing!r}".removesuffix(".0")


def suspects(table: Table, watch: ProgressCallback = ignore_progress) -> tuple[Suspect, ...]:
    """Return the sentinels, and then the clipped pulses and extreme values among what remains."""
    channels = value_ranges(table)
    holders: dict[tuple[float, bool], list[Channel]] = {}
    found: list[Suspect] = []
    with np.errstate(all="ignore"):
        for done, (channel, value_range) in enumerate(channels.items()):
            watch(done / len(channels))
            codes = value_range.evident + value_range.doubtful
            for code in codes:
                holders.setdefault((code, code in value_range.evident), []).append(channel)
            arrays = [blanked(column.values, (*codes, np.inf, -np.inf)) for column in columns_of(channel)]
            found += _in_waveform(channel, arrays) if isinstance(channel, Waveform) else _in_column(channel, arrays[0])
    return (*(_sentinel(table, *kind, holding) for kind, holding in holders.items()), *_merged(found))


def _merged(found: list[Suspect]) -> Iterator[Suspect]:
    """Make one of the suspects that name the same rows, as a glitch in every channel does."""
    alike: dict[bytes, list[Suspect]] = {}
    for suspect in found:
        alike.setdefault(suspect.rows.tobytes(), []).append(suspect)
    for first, *others in alike.values():
        yield Suspect(replace(first.note, values=first.note.values | {"likewise": len(others)}), first.rows)


def digits(value: float) -> str:
    """Write a whole number in full, and any other to the seven digits that a 32-bit float keeps."""
    return f"{value:.0f}" if 1e7 <= abs(value) < 1e15 else f"{value:.7g}"


def _sentinel(table: Table, code: float, evident: bool, channels: list[Channel]) -> Suspect:
    columns = {column for channel in channels for column in columns_of(channel)}
    marked = np.zeros(len(table), bool)
    for column in columns:
        marked |= column.values == code
    rows = np.flatnonzero(marked)
    names = [channel.name for channel in channels]
    # A missing number holds for the whole table, so it cannot serve where another column really measured it.
    measured = any((c.values == code).any() for c in table.columns if c.kind == "number" and c not in columns)
    note = Note.info("sentinel", number=digits(code), names=names, evident=evident, **first_and_count(rows + 1))
    return Suspect(note, rows, None if measured else code, code if evident else None)


def _extreme(values: np.ndarray) -> np.ndarray:
    """Return the rows of the few values that lie beyond a gap which the column's own tail does not explain."""
    none = np.empty(0, int)
    sample = values[:: len(values) // SAMPLE | 1].astype(float)
    sample = np.sort(sample[np.isfinite(sample)])
    if len(sample) < FEWEST_ROWS:
        return none
    low, middle, high = (sample[round(share * (len(sample) - 1))] for share in (0.1, 0.5, 0.9))
    distances = np.abs(values - middle)
    most = max(1, min(3, len(sample) // FEWEST_ROWS), int(MOST_EXTREME * np.count_nonzero(np.isfinite(values))))
    if np.count_nonzero(distances > np.fmax.reduce(distances) / GAP) > most:  # so no gap lies among the furthest
        return none
    levels, counts = np.unique(distances[distances > np.median(np.abs(sample - middle))], return_counts=True)
    levels, beyond = levels[::-1], np.cumsum(counts[::-1])
    steps = np.log(levels[:-1] / levels[1:])
    even = high - middle < 2 * (middle - low) < 4 * (high - middle)
    for gap in np.flatnonzero((steps > np.log(GAP)) & (beyond[:-1] <= most))[::-1]:
        # In a tail as heavy as a power law, each step times its rank is exponential with one mean (Hill, 1975).
        tail = (steps[gap + 1 : gap + 1 + TAIL] * (beyond[gap + 1 : -1][:TAIL] - beyond[gap])).tolist()
        compact = even and levels[gap + 1] < 1.75 * (high - low)
        if compact or (len(tail) >= 4 and steps[gap] * min(gap + 1, 2) > SURPRISE * np.mean(tail)):
            return np.flatnonzero(distances >= levels[gap])
    return none


def _in_column(column: Column, values: np.ndarray) -> Iterator[Suspect]:
    if len(rows := _extreme(values)):
        low, high = limits([np.delete(values, rows)])
        worst = max(limits([values[rows]]), key=lambda value: abs(value - low))
        rest = (low, high)
        note = Note.info(
            "outliers", name=column.name, worst=worst, unit=column.unit, rest=rest, **first_and_count(rows + 1)
        )
        yield Suspect(note, rows)


def _in_waveform(waveform: Waveform, arrays: list[np.ndarray]) -> Iterator[Suspect]:
    level = np.array([values[:: len(values) // 200 + 1] for values in arrays], float)
    if not np.isfinite(level).any():
        return
    baseline, (low, high) = np.median(level[np.isfinite(level)]), limits(arrays)
    for further, limit, sign in ((np.fmax, high, 1), (np.fmin, low, -1)):
        peaks = arrays[0].astype(float)
        for values in arrays[1:]:
            further(peaks, values, out=peaks)
        at_limit = np.flatnonzero(peaks == limit)
        # A limit beside the baseline is a floor, such as no counts; one that every row reaches is a normalisation.
        if abs(limit - baseline) > (high - low) / 4 and len(at_limit) <= max(1, 0.9 * len(peaks)):
            rows = at_limit[_flat_topped(sign * np.array([values[at_limit] for values in arrays], float))]
            if len(rows):
                yield Suspect(Note.info("clipped", name=waveform.name, limit=limit, **first_and_count(rows + 1)), rows)
        if len(rows := _extreme(peaks)):
            ordinary = np.nanmax(sign * np.delete(peaks, rows))
            outside = sum(sign * values[rows].astype(float) > ordinary for values in arrays)
            if len(rows := rows[outside == 1]):  # more samples than one make a pulse
                worst = further.reduce(peaks[rows])
                yield Suspect(Note.info("spikes", name=waveform.name, worst=worst, **first_and_count(rows + 1)), rows)


def _flat_topped(curves: np.ndarray) -> np.ndarray:
    """Mark the curves of [samples, rows] that stay at their top for longer than rounding a smooth peak would."""
    top = curves == np.nanmax(curves, axis=0)
    held = np.logical_and.reduce([top[start : len(top) - FLAT + 1 + start] for start in range(FLAT)]).any(axis=0)
    below = np.where(top, np.nan, curves)
    return held & (top.sum(axis=0) >= 1.5 * (below == np.fmax.reduce(below)).sum(axis=0) + 1)
