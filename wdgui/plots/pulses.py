"""Rows of a table as curves, where its columns form waveforms."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from PySide6.QtGui import QWheelEvent

from wdgui.data.table import Table
from wdgui.data.waveforms import Waveform, spread_rows, waveforms
from wdgui.plots.plot import BLUE, GREY, RUN_COLOURS, Plot, Shown, faded, with_unit
from wdgui.run.history import History

MOST_OTHERS = 20  # curves drawn faintly behind the chosen one
MOST_SAMPLES = 4000  # that those have in all
STEPS_HEIGHT = 124


class PulsePlot(Plot):
    """Hidden unless its table has a waveform."""

    def __init__(self, with_others: bool) -> None:
        super().__init__()
        self.setAccessibleName("Waveform of the chosen row")
        self.setMinimumWidth(200)
        self._with_others, self._row = with_others, 0
        self._waveforms: tuple[Waveform, ...] = ()
        self.hide()

    def take(self, table: Table, row: int = 0) -> tuple[Waveform, ...]:
        """Draw a row of this table, and return the waveforms that are drawn."""
        self._waveforms = waveforms(table)[: len(RUN_COLOURS)]
        self.setVisible(bool(self._waveforms))
        self.show_row(row)
        return self._waveforms

    def show_row(self, row: int) -> None:
        self._row = row
        self.forget_zoom()
        self.draw([Shown("table", BLUE, History())] if self._waveforms else [])

    def compose(self, shown: Sequence[Shown]) -> None:
        first, several = self._waveforms[0], len(self._waveforms) > 1
        axis = with_unit("Sample" if first.axis is None else "Position", first.axis_unit)
        self.name_axes(axis, "" if several else with_unit("Value", first.unit))
        self.plotItem.setTitle(None)
        rows, samples = len(first.columns[0].values), sum(len(each.columns) for each in self._waveforms)
        others = spread_rows(rows, min(MOST_OTHERS, MOST_SAMPLES // samples))
        for index, (waveform, colour) in enumerate(zip(self._waveforms, cycle(RUN_COLOURS))):
            if self._with_others and len(others):
                x = np.tile(np.append(waveform.numbers, np.nan), len(others))  # NaN parts one curve from the next
                y = np.column_stack([waveform.curves(others), np.full(len(others), np.nan)]).ravel()
                legend = "" if several else f"{len(others)} rows, evenly spread"
                self.line(f"{index}/others", x, y, faded(colour if several else GREY, 60), legend, width=1)
            legend = with_unit(waveform.name, waveform.unit) if several else ""
            if self._with_others:
                legend = f"{legend} row {self._row + 1:,}".strip()
            curve = waveform.curves(np.array([self._row]))[0]
            self.line(f"{index}/row", waveform.numbers, curve, colour, legend, width=2 if samples <= 500 else 1)
            self.items_drawn[f"{index}/row"].setZValue(1)


class StepsPlot(Plot):
    """A few curves in a small space. Each keeps its colour before and after the steps."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumWidth(0)
        self.setFixedHeight(STEPS_HEIGHT)
        self.setMouseEnabled(False, False)
        self.plotItem.getAxis("left").setWidth(48)
        self._curves = np.empty((0, 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that the sidebar scrolls

    def show_curves(self, curves: np.ndarray, heading: str) -> None:
        self._curves, self.heading = curves, heading
        self.setAccessibleName(heading)
        self.plotItem.setTitle(heading, size="8pt")
        self.draw([Shown("curves", BLUE, History())])

    def compose(self, shown: Sequence[Shown]) -> None:
        for index, (curve, colour) in enumerate(zip(self._curves, cycle(RUN_COLOURS))):
            self.line(str(index), np.arange(len(curve)), curve, colour, width=1)
