"""One column of a table against another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from wdgui.data.codes import is_sentinel
from wdgui.data.table import Column
from wdgui.plots.cloud import Cloud
from wdgui.plots.plot import BLUE, GREY, RED, Plot, Shown, with_unit
from wdgui.run.history import History

MOST_POINTS = 20_000
MOST_MARKED = 1000  # excluded rows, and suspects that thinning must not hide
MOST_LABELS, LONGEST_LABEL = 12, 14
CHARACTERS_ACROSS = 56  # that fit along the bottom
TIME_UNITS: tuple[tuple[str, Any], ...] = (("Days", "D"), ("Hours", "h"), ("Minutes", "m"), ("Seconds", "s"))


class RelationPlot(Plot):
    row_picked = Signal(int)
    awaiting = "No row has both values."

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("One column against another")
        self._rows = np.empty(0, int)

    def show_columns(
        self, x: Column, y: Column, excluded: np.ndarray, missing: Sequence[float], suspect: np.ndarray
    ) -> None:
        """Draw a sample of the rows, with those in `suspect` among them. `missing` numbers are not drawn."""
        self._x, self._y, self._excluded, self._missing, self._suspect = x, y, excluded, missing, suspect
        self.forget_zoom()
        self.draw([Shown("table", BLUE, History())])

    def compose(self, shown: Sequence[Shown]) -> None:
        self.plotItem.setTitle(None)
        count = len(self._excluded)
        marked = _thinned(np.flatnonzero(self._excluded), MOST_MARKED)
        # At random, because an even step could keep time with a scan or with alternating classes.
        sample = np.random.default_rng(0).choice(count, min(count, MOST_POINTS), replace=False)
        rows = np.union1d(sample, _thinned(self._suspect, MOST_MARKED))
        rows = np.append(rows[~self._excluded[rows]], marked)
        (x, bottom), (y, left) = self._along("bottom", self._x, rows), self._along("left", self._y, rows)
        self.name_axes(bottom, left)
        points, out = np.column_stack([x, y]), self._excluded[rows]
        finite = np.isfinite(points).all(axis=1)
        if (kept := finite & ~out).any():
            new, self._rows = "rows" not in self.items_drawn, rows[kept]
            cloud = self.item("rows", "", Cloud)
            cloud.take(points[kept], np.zeros(kept.sum(), int), [BLUE], 5 if count < 2000 else 3)
            if new:
                cloud.picked.connect(lambda index: self.row_picked.emit(int(self._rows[index])))
        if (crossed := finite & out).any():
            self.points("excluded", x[crossed], y[crossed], RED, "excluded", 9, symbol="x")
        if count > MOST_POINTS:
            self.plotItem.setTitle(f"A sample of {MOST_POINTS:,} of {count:,} rows", color=GREY, size="8pt", bold=False)

    def _along(self, side: str, column: Column, rows: np.ndarray) -> tuple[np.ndarray, str]:
        """Return the rows' positions along an axis, and its name. Labels become its ticks."""
        values, axis = column.values[rows], self.plotItem.getAxis(side)
        axis.setTicks(None)
        if column.kind == "number":
            return np.where(is_sentinel(values, self._missing), np.nan, values), with_unit(column.name, column.unit)
        if column.kind == "time":
            return _elapsed(values, column.name)
        labels = sorted(set(values.tolist()) - {""})
        places = {label: place for place, label in enumerate(labels)}
        width = min(max(map(len, labels), default=0), LONGEST_LABEL) + 2
        named = _thinned(np.arange(len(labels)), MOST_LABELS if side == "left" else CHARACTERS_ACROSS // width)
        axis.setTicks([[(place, _shortened(labels[place])) for place in named.tolist()]])
        axis.stand_for(labels)
        self.plotItem.vb.setRange(**{"yRange" if side == "left" else "xRange": (-0.5, len(labels) - 0.5)}, padding=0)
        spread = np.random.default_rng(len(side)).uniform(-0.25, 0.25, len(rows))
        return np.array([places.get(value, np.nan) for value in values.tolist()]) + spread, column.name


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most) or 1]


def _shortened(label: str) -> str:
    half = LONGEST_LABEL // 2  # the names of stacked files differ at their ends
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 2]}…{label[-half - 1 :]}"


def _elapsed(times: np.ndarray, name: str) -> tuple[np.ndarray, str]:
    known = times[~np.isnat(times)]
    if not len(known):
        return np.full(len(times), np.nan), name
    span = known.max() - known.min()
    words, unit = next((each for each in TIME_UNITS if span >= np.timedelta64(3, each[1])), TIME_UNITS[-1])
    start = known.min().astype(f"datetime64[{unit}]")
    since = str(np.datetime_as_string(start, unit="auto")).replace("T", " ")
    return (times - start) / np.timedelta64(1, unit), f"{words} since {since}"
