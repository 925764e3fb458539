"""The plot of the target against an input, with the boxes that choose them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLabel, QWidget

from wdgui.gui.controls.building import hbox, narrow_list, refill, vbox
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.columns import entries_of
from wdgui.gui.state.overview import height_name
from wdgui.gui.theme import GAP, TIGHT
from wdgui.plots.description import Plot
from wdgui.plots.previews import relation
from wdgui.tables.table import Column, Table


class RelationView(QWidget):
    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.up, self.across = narrow_list("Column to plot"), narrow_list("Plotted against")
        self._table = Table("", ())
        self._heights: dict[str, Column] = {}  # a waveform is one entry, which is plotted by its height
        self._target = ""
        self._marks: tuple[np.ndarray, tuple[float, ...], np.ndarray] | None = None
        above = hbox(QLabel("Plot"), (self.up, 1), QLabel("against"), (self.across, 1), spacing=GAP)
        self._layout = vbox(above, None, margins=(0, TIGHT, 0, 0), spacing=TIGHT)
        self.setLayout(self._layout)
        for box in (self.up, self.across):
            box.currentIndexChanged.connect(self._draw)

    @cached_property
    def plot(self) -> PlotView:
        self._layout.addWidget(plot := PlotView("One column against another"), 1)
        plot.row_picked.connect(lambda _, row: self.row_picked.emit(row))
        return plot

    def take(self, table: Table) -> None:
        self._table, self._heights, self._target, self._marks = table, {}, "", None
        names = [height_name(entry) if entry.is_waveform else entry.name for entry in entries_of(table)]
        for box in (self.up, self.across):
            refill(box, names)

    def take_heights(self, heights: Sequence[Column]) -> None:
        self._heights = {column.name: column for column in heights}

    def follow(self, target: str, against: str) -> None:
        """Turn to a newly chosen target. `against` is the input to start with."""
        if target != self._target:
            waveforms = (each for each in entries_of(self._table) if each.is_waveform and against in each.columns)
            against = next(map(height_name, waveforms), against)
            with QSignalBlocker(self.up), QSignalBlocker(self.across):
                if self.up.findText(target) < 0:  # it is a sample of a waveform
                    self.up.addItem(target)
                if not self._target or self.across.currentText() == target:
                    self.across.setCurrentText(against)
                self.up.setCurrentText(target)
            self._target = target
            self._draw()

    def mark(self, excluded: np.ndarray, missing: tuple[float, ...], suspect: np.ndarray) -> None:
        self._marks = excluded, missing, suspect
        self._draw()

    def _draw(self) -> None:
        names = (box.currentText() for box in (self.across, self.up))
        x, y = (self._heights.get(name) or self._table.find(name) for name in names)
        if self._marks:
            self.plot.draw(relation(x, y, *self._marks) if x and y else Plot())
            self.plot.zoom.show_all()
