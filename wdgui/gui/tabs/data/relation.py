"""The plot of the target against an input, with the boxes that choose them."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLabel, QWidget

from wdgui.gui.controls.building import hbox, narrow_list, refill, vbox
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.previews import relation
from wdgui.tables.table import Column, Table


class RelationView(QWidget):
    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.up, self.across = narrow_list("Column to plot"), narrow_list("Plotted against")
        self._columns: tuple[Column, ...] = ()
        self._target = ""
        self._marks: tuple[np.ndarray, tuple[float, ...], np.ndarray] | None = None
        above = hbox(QLabel("Plot"), (self.up, 1), QLabel("against"), (self.across, 1), margins=(6, 0, 0, 0), spacing=6)
        self._layout = vbox(above, None, spacing=2)
        self.setLayout(self._layout)
        for box in (self.up, self.across):
            box.setStyleSheet("combobox-popup: 0")  # a list that scrolls, and does not measure thousands of names
            box.currentIndexChanged.connect(self._draw)

    @cached_property
    def plot(self) -> PlotView:
        self._layout.addWidget(plot := PlotView("One column against another"), 1)
        plot.row_picked.connect(lambda _, row: self.row_picked.emit(row))
        return plot

    def take(self, table: Table) -> None:
        self._columns, self._target, self._marks = table.columns, "", None
        for box in (self.up, self.across):
            refill(box, table.names)

    def follow(self, target: str, against: str) -> None:
        """Turn to a newly chosen target. `against` is the input to start with."""
        if target != self._target:
            with QSignalBlocker(self.up), QSignalBlocker(self.across):
                if not self._target or self.across.currentText() == target:
                    self.across.setCurrentText(against)
                self.up.setCurrentText(target)
            self._target = target
            self._draw()

    def mark(self, excluded: np.ndarray, missing: tuple[float, ...], suspect: np.ndarray) -> None:
        self._marks = excluded, missing, suspect
        self._draw()

    def _draw(self) -> None:
        if self._marks:
            x, y = (self._columns[box.currentIndex()] for box in (self.across, self.up))
            self.plot.draw(relation(x, y, *self._marks))
            self.plot.zoom.show_all()
