"""Spectra and waveforms as arrays: one curve runs down the rows beside its axis, and of many each is a row."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wdgui.tables.readers.formats.arrays import TOP, Array, held

PER_CENTIMETRE = "cm⁻¹"  # a digit in a unit would be taken for the number in a column's name
PREFIXES = ("", "m", "µ", "n", "p", "f")
OF_SYMBOL = {"V": "voltage", "A": "current", "s": "time", "Hz": "frequency"}


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str
    unit: str
    values: np.ndarray

    @classmethod
    def in_unit(cls, unit: str, values: np.ndarray, otherwise: str) -> "Quantity":
        """An oscilloscope gives only the unit, which then has to name the quantity."""
        unit = "s" if unit == "S" else unit
        return cls(OF_SYMBOL.get(unit, otherwise), unit, values)

    def array(self, group: str = TOP) -> Array:
        return held(group, self.name, self.values, self.unit)


def curves(axis: Quantity, measured: Quantity, beside: Sequence[Quantity] = (), group: str = TOP) -> Iterator[Array]:
    """`measured` is [curves, points], and what is `beside` them has a value for each curve."""
    if measured.values.shape[1] != len(axis.values):
        raise ValueError(f"it has {measured.values.shape[1]:,} values for {len(axis.values):,} points")
    if len(measured.values) == 1:
        yield axis.array(group)
        yield replace(measured, values=measured.values[0]).array(group)
    else:
        yield replace(measured.array(group), places=places(axis.values, axis.unit))
        yield from (quantity.array(group) for quantity in beside)


def sweeps(axis: Quantity, measured: Quantity, starts: np.ndarray, triggers: np.ndarray) -> Iterator[Array]:
    """An oscilloscope's `axis` counts from the first sample, and `starts` says how long after its trigger that came.

    That differs by a part of a sample from sweep to sweep, so it is kept out of the columns' names.
    """
    if len(measured.values) == 1:
        axis = replace(axis, values=axis.values + starts[0])
    beside = Quantity("trigger_time", "s", triggers - triggers[0]), Quantity("start", axis.unit, starts)
    return curves(axis, measured, beside)


def places(axis: np.ndarray, unit: str) -> tuple[str, ...]:
    """Spell each point of an axis, to a hundredth of the smallest step. An axis with no such step gives none."""
    axis = axis.astype(float)
    if len(axis) < 2 or not np.isfinite(axis).all() or not (step := np.diff(np.sort(axis)).min()):
        return ()
    if unit == "s":
        thousands = int(np.clip(math.ceil(-math.log10(step) / 3 - 0.7), 0, len(PREFIXES) - 1))
        axis, step, unit = axis * 1000**thousands, step * 1000**thousands, PREFIXES[thousands] + unit
    decimals = max(0, 2 - math.floor(math.log10(1.01 * step)))
    numbers = (np.format_float_positional(value + 0.0, decimals, trim="-") for value in axis.round(decimals))
    return tuple(f"{number} {unit}".strip() for number in numbers)
