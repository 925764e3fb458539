"""What the pointer does on a plot: it reads values, and zooms."""

from functools import cached_property
from itertools import product
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolButton

from wdgui.plots.axes import Axis, one_line
from wdgui.plots.readout import Readout, nearest
from wdgui.plots.ruler import Ruler

SIDES = ("bottom", "left")


class View(pg.PlotWidget):
    zoom_changed = Signal()  # by the user
    zoomed_in = False

    def __init__(self) -> None:
        super().__init__(axisItems={side: Axis(side) for side in SIDES}, enableMenu=False)
        self.items_drawn: dict[str, Any] = {}
        self._entries: dict[str, str] = {}  # key: text in the legend, for the items of this draw
        self.readout = Readout(self)
        self.plotItem.hideButtons()
        self.plotItem.vb.sigRangeChangedManually.connect(self._zoomed_by_hand)

    @cached_property
    def way_back(self) -> QToolButton:
        button = QToolButton(self)
        button.setText("Show all")
        button.setToolTip("Undo the zoom (Home)")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(self.go_back)
        return button

    def show_all(self) -> None:
        self.forget_zoom()

    def forget_zoom(self) -> None:
        self.plotItem.vb.enableAutoRange()
        if self.zoomed_in:
            self.zoomed_in = False
            self.way_back.hide()

    def follow(self, other: "View") -> None:
        """Zoom like another plot, along any axis that shows the same quantity as one of its own."""
        for (own, side), (theirs, other_side) in product(enumerate(SIDES), repeat=2):
            quantity = self.plotItem.getAxis(side).quantity
            if not (self.items_drawn and quantity and quantity == other.plotItem.getAxis(other_side).quantity):
                continue
            if other.zoomed_in:
                self.plotItem.vb.setRange(**{"xy"[own] + "Range": other.viewRange()[theirs]}, padding=0)
                self._offer_way_back()
            else:
                self.show_all()

    def ruler_of(self, key: str) -> Ruler:
        """Return what reads the heights of an item."""
        return self.plotItem.getAxis("left").ruler

    def read_out(self, pointer: QPoint) -> None:
        view, place = self.plotItem.vb, self.mapToScene(pointer)
        if not (self.items_drawn and view.sceneBoundingRect().contains(place)):
            self.readout.hide()
            return
        pixel = view.viewPixelSize()
        key, x, y = nearest(self.items_drawn, view.mapSceneToView(place), pixel)
        lines = [self.plotItem.getAxis("bottom").ruler.reading(x, pixel[0]), self.ruler_of(key).reading(y, pixel[1])]
        area = self.mapFromScene(view.sceneBoundingRect()).boundingRect()
        self.readout.say([one_line(line) for line in (self._entries.get(key, ""), *lines)], pointer, area)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.read_out(event.position().toPoint())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.readout.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.go_back()
        else:
            super().keyPressEvent(event)

    def go_back(self) -> None:
        if self.zoomed_in:
            self.show_all()
            self.zoom_changed.emit()

    def _zoomed_by_hand(self, axes: list[bool]) -> None:
        if any(axes):
            self.readout.hide()
            self._offer_way_back()
            self.zoom_changed.emit()

    def _offer_way_back(self) -> None:
        self.zoomed_in = True
        self.way_back.show()
