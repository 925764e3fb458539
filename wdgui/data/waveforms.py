"""Finding the columns of a table that are the samples of one waveform."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from wdgui.data.table import Column, Table

FEWEST_SAMPLES = 16  # x1 … x10 are more often separate quantities
NUMBERED = re.compile(r"(.*?)([0-9]{1,9})([^0-9]*)")


@dataclass(frozen=True, eq=False)
class Waveform:
    """Neighbouring columns of numbers in one unit, whose names differ only by counting up from `first`."""

    name: str
    first: int
    columns: tuple[Column, ...]

    @property
    def numbers(self) -> np.ndarray:
        return self.first + np.arange(len(self.columns))

    @property
    def unit(self) -> str:
        return self.columns[0].unit

    def curves(self, rows: np.ndarray | slice) -> np.ndarray:
        """Return [rows, samples]."""
        return np.array([column.values[rows] for column in self.columns]).T


def sample_names(name: str, count: int) -> tuple[str, ...]:
    """Name the columns of a two-dimensional array."""
    return tuple(f"{name}_{number}" for number in range(count))


def waveforms(table: Table) -> tuple[Waveform, ...]:
    def series(place: int) -> tuple[str, str, str, int] | None:
        """Return what all columns of a waveform have in common."""
        column = table.columns[place]
        match = NUMBERED.fullmatch(column.name) if column.kind == "number" else None
        return (match[1], match[3], column.unit, int(match[2]) - place) if match else None

    found = []
    for shared, run in groupby(range(len(table.columns)), series):
        if shared and len(places := list(run)) >= FEWEST_SAMPLES:
            name = shared[0].rstrip(" _-.[(") or "value"
            found.append(Waveform(name, shared[3] + places[0], table.columns[places[0] : places[-1] + 1]))
    return tuple(found)
