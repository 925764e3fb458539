"""Putting curves on one axis, with a row for each curve."""

from dataclasses import replace

import numpy as np

from wdgui.data.choosing.quantities import conversion, unit_of
from wdgui.data.columns.codes import without_codes
from wdgui.data.columns.series import TIME_NAME
from wdgui.data.recipe.curves import Curves, runs_one_way
from wdgui.data.recipe.names import MOST_LISTED
from wdgui.errors import UserError
from wdgui.limits import MOST_COLUMNS
from wdgui.notes import Note
from wdgui.tables.table import AxisPoint, Column, ProgressCallback, Table
from wdgui.tables.waveforms import Waveform
from wdgui.words import listed

SAME = 1e-3  # of a step: positions that differ by less are the same
SHORT_SHARE, SHORT_STEPS = 0.05, 3  # by which a curve may end early, so that all are cut to it
HELD_SHARE, HELD_STEPS = 0.005, 1  # by which a new curve may end before the training axis, and is continued level
COARSEST = 2.5  # times the usual step
BLOCK_VALUES = 100_000
PREFIXES = ("", "m", "µ", "n", "p")


def as_rows(table: Table, curves: Curves, trained: tuple[Waveform, ...], watch: ProgressCallback) -> Table:
    """Return a row for each curve, on the usual axis or the `trained` one. A curve that does not fit stays empty."""
    samples, notes = _samples(table.source, curves, trained, watch) if curves.channels else ([], [])
    note = Note.info("curves_as_rows", count=len(curves.lengths), each="column" if curves.are_columns else "file")
    words_kept = curves.are_columns and curves.facts
    earlier = (each for each in table.notes if each.code not in ("stacked", "stray_words" if words_kept else ""))
    return replace(
        table,
        columns=(*curves.labels, *((*samples, *curves.facts) if curves.are_columns else (*curves.facts, *samples))),
        notes=(note, *earlier, *curves.notes, *notes),
        stacked_by=table.stacked_by if curves.are_columns else "",
        files=(),
    )


def _samples(
    source: str, curves: Curves, trained: tuple[Waveform, ...], watch: ProgressCallback
) -> tuple[list[Column], list[Note]]:
    if curves.lengths.max() * len(curves.channels) > MOST_COLUMNS:
        raise UserError(f"A curve of {source} would give over {MOST_COLUMNS:,} columns, the limit.", "row_per")
    axis = _in_its_unit(source, curves, trained)
    wanted = trained[0].numbers if trained else _usual_axis(source, curves, axis)
    same = _same_as(wanted, axis.values, curves)
    fits, wanted = _fitting(wanted, axis.values, curves, same, may_cut=not trained)
    unfit = curves.labels[-1].values[~fits].tolist()
    span = (wanted[0], wanted[-1], axis.unit, len(wanted))
    if not fits.any() or (not trained and 2 * len(unfit) > len(fits)):
        whose, unit = "training" if trained else "usual", f" {axis.unit}".rstrip()
        raise UserError(
            f"{listed(unfit, 3)} of {source} cannot be put on the {whose} axis, of {len(wanted):,} points from "
            f"{wanted[0]:.6g} to {wanted[-1]:.6g}{unit}; record the curves over that range, as finely.",
            "row_per",
        )
    moved = fits & ~same
    same &= curves.lengths == len(wanted)  # which may have been cut
    notes = [Note.info("curves_resampled", count=moved.sum(), axis=span)] if moved.any() else []
    notes += [Note.warning("curves_unfit", names=unfit[:MOST_LISTED], count=len(unfit), axis=span)] if unfit else []
    columns = []
    texts, axis_name = _spelled(wanted), axis.bare_name if curves.axis else ""
    for channel in curves.channels:
        name = channel.bare_name
        # Interpolation would turn a code for no reading into numbers that no one knows for codes.
        readings = without_codes(Table(source, (channel,))).columns[0] if moved.any() else channel
        values = _on_axis(wanted, axis.values, readings.values, curves, same, fits, watch)
        prefix = "" if curves.are_columns else name
        for text, position, row in zip(texts, wanted.tolist(), values, strict=True):
            point = AxisPoint(name, position, axis_name, axis.unit)
            columns.append(Column(f"{prefix} {text} {axis.unit}".strip(), row, channel.unit, point=point))
    return columns, notes


def _in_its_unit(source: str, curves: Curves, trained: tuple[Waveform, ...]) -> Column:
    """Return the axis as numbers, in the trained unit or a handy one. Clock times count from each curve's start."""
    axis, starts = curves.axis, curves.starts
    if axis is None:
        if trained and trained[0].axis_name:
            raise UserError(f'{source} has no axis "{trained[0].axis_name}" that only rises or falls.', "row_per")
        return Column("", np.arange(curves.lengths.sum(), dtype=float) - np.repeat(starts, curves.lengths))
    if axis.kind == "time":
        elapsed = axis.values - np.repeat(axis.values[starts], curves.lengths)
        axis = Column(axis.name, elapsed / np.timedelta64(1, "s"), "s")
    values, name, unit = axis.values.astype(float, copy=False), axis.bare_name, axis.unit
    factor = 1.0
    if trained:
        unit = trained[0].axis_unit
        if (found := conversion(unit_of(axis), unit_of(Column("", values, unit)))) is None:
            raise UserError(f"The axis of {source} is in {axis.unit}, but the training axis is in {unit}.", "row_per")
        factor = found
    firsts, span = values[starts], np.nanmedian(np.abs(values[starts + curves.lengths - 1] - values[starts]))
    if unit in ("s", "m") and not trained and 0 < span < 1:
        power = min(int(np.ceil(-np.log10(span) / 3)), len(PREFIXES) - 1)
        factor, unit = 1000.0**power, PREFIXES[power] + unit
    is_clock = TIME_NAME.search(name) or axis.unit == "s"
    usual = trained[0].numbers[0] / factor if trained else np.nanmedian(firsts)
    if is_clock and (usual == 0 or not trained) and np.nanmedian(np.abs(firsts - usual)) > span:
        values = values - np.repeat(firsts, curves.lengths)
    return Column(name, values if factor == 1 else values * factor, unit)


def _usual_axis(source: str, curves: Curves, axis: Column) -> np.ndarray:
    """Return the axis of the curve that has the median length and, among those, the median lower end."""
    lengths, starts = curves.lengths, curves.starts
    alike = np.flatnonzero(lengths == np.sort(lengths)[len(lengths) // 2])
    lowest = np.fmin(axis.values[starts[alike]], axis.values[starts[alike] + lengths[alike] - 1])
    alike = alike[np.argsort(lowest, kind="stable")]
    for curve in np.roll(alike, -(len(alike) // 2)):
        if runs_one_way(values := axis.values[starts[curve] : starts[curve] + lengths[curve]]):
            return values[np.isfinite(values)]
    raise UserError(f"The curves of {source} have no axis in common; take one row per line.", "row_per")


def _same_as(wanted: np.ndarray, axis: np.ndarray, curves: Curves) -> np.ndarray:
    """Mark the curves that are on the wanted axis already."""
    same, tolerance = curves.lengths == len(wanted), SAME * np.abs(np.diff(wanted)).min()
    starts = curves.starts
    for block in _blocks(np.flatnonzero(same), len(wanted)):
        same[block] = np.abs(_gathered(axis, starts[block], len(wanted)) - wanted).max(axis=1) <= tolerance
    return same


def _blocks(curves: np.ndarray, length: int) -> list[np.ndarray]:
    """Part the curves' numbers, so that each part's values stay in the processor's cache."""
    return np.array_split(curves, min(1 + len(curves) * length // BLOCK_VALUES, len(curves))) if len(curves) else []


def _gathered(values: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    """Return [curves, length]."""
    return np.lib.stride_tricks.sliding_window_view(values, length)[starts]


def _fitting(
    wanted: np.ndarray, axis: np.ndarray, curves: Curves, same: np.ndarray, may_cut: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Mark the curves that cover the wanted axis finely enough, and return the part of it that they all reach."""
    low, high = wanted.min(), wanted.max()
    step = (high - low) / (len(wanted) - 1)
    share, steps = (SHORT_SHARE, SHORT_STEPS) if may_cut else (HELD_SHARE, HELD_STEPS)
    margin = min(max(share * (high - low), steps * step), (high - low) / 4)
    fits, starts, reached = same.copy(), curves.starts, [low, high]
    for curve in np.flatnonzero(~same):
        own = axis[starts[curve] : starts[curve] + curves.lengths[curve]]
        if runs_one_way(own):
            first, last, count = np.nanmin(own), np.nanmax(own), np.count_nonzero((own >= low) & (own <= high))
            fits[curve] = first <= low + margin and last >= high - margin and count * COARSEST >= len(wanted)
            reached = [max(reached[0], first), min(reached[1], last)] if fits[curve] else reached
    kept = (wanted >= reached[0] - SAME * step) & (wanted <= reached[1] + SAME * step)
    return fits, wanted[kept] if may_cut and kept.sum() > 1 else wanted


def _on_axis(
    wanted: np.ndarray,
    axis: np.ndarray,
    channel: np.ndarray,
    curves: Curves,
    same: np.ndarray,
    fits: np.ndarray,
    watch: ProgressCallback,
) -> np.ndarray:
    """Return [samples, curves], by linear interpolation where a curve's axis is another."""
    values, starts = np.empty((len(wanted), len(same))), curves.starts
    for block in _blocks(np.arange(len(same)), len(wanted)):
        watch(block[0] / len(same))
        rows = np.full((len(block), len(wanted)), np.nan)
        if same[block].any():
            rows[same[block]] = _gathered(channel, starts[block[same[block]]], len(wanted))
        for row in np.flatnonzero(fits[block] & ~same[block]):
            own = slice(starts[block[row]], starts[block[row]] + curves.lengths[block[row]])
            known = np.isfinite(axis[own])
            x, y = axis[own][known], channel[own][known]
            rows[row] = np.interp(wanted, x, y) if x[0] < x[-1] else np.interp(wanted, x[::-1], y[::-1])
        values[:, block[0] : block[-1] + 1] = rows.T
    return values


def _spelled(positions: np.ndarray) -> list[str]:
    """Write each position with as few digits as keep it within a hundredth of a step."""
    decimals = int(np.ceil(-np.log10(np.abs(np.diff(positions)).min() / 50)))
    return [f"{round(position, decimals) + 0.0:.15g}" for position in positions.tolist()]
