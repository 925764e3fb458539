"""The range of a plot that is in view."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from wdgui.plots.description import Axis


class ZoomBox(pg.ViewBox):
    """Shows the axes' limits, or else all the data, until the user zooms.

    While `may_box`, a drag with Shift held draws a box and does not pan.
    """

    moved = Signal()  # by the user
    toggled = Signal(bool)  # `zoomed_in`
    boxed = Signal(QRectF)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.axes, self.zoomed_in, self.may_box = (Axis(), Axis()), False, False
        self._subject: object = None
        self.sigRangeChangedManually.connect(self._zoomed_by_hand)

    def describe(self, x: Axis, y: Axis, subject: object) -> None:
        """A zoom lasts while the `subject` and the axes' labels do."""
        subject = subject, x.label, y.label, x.log, y.log
        is_other, has_moved = subject != self._subject, [x.limits, y.limits] != [axis.limits for axis in self.axes]
        self.axes, self._subject = (x, y), subject
        self.invertY(y.limits is not None and bool(y.limits[0] > y.limits[1]))
        if is_other or (has_moved and not self.zoomed_in):
            self.show_all()

    def show_all(self) -> None:
        for side, axis in zip("xy", self.axes, strict=True):
            if axis.limits:
                self.setRange(**{f"{side}Range": axis.positions(axis.limits)}, padding=0)
            else:
                self.enableAutoRange(side)
        self._toggle(False)

    def go_back(self) -> None:
        if self.zoomed_in:
            self.show_all()
            self.moved.emit()

    def follow(self, other: "ZoomBox") -> None:
        """Zoom like another box, along any axis that shows the same quantity as one of its own."""
        for (side, own), (index, theirs) in product(zip("xy", self.axes, strict=True), enumerate(other.axes)):
            if own.label and (own.quantity or own.label, own.log) == (theirs.quantity or theirs.label, theirs.log):
                if other.zoomed_in:
                    self.setRange(**{f"{side}Range": other.viewRange()[index]}, padding=0)
                    self._toggle(True)
                else:
                    self.show_all()

    def limited(self, axis: Axis, positions: list[float], index: int) -> Axis:
        """Return an axis with the `positions` in view as its limits, unless its range is left automatic."""
        if self.autoRangeEnabled()[index]:
            return axis
        low, high = axis.values(np.sort(positions)).tolist()
        return replace(axis, limits=(high, low) if index == self.YAxis and self.yInverted() else (low, high))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        starts = event.isStart() and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if axis is not None or not (self.rbScaleBox.isVisible() or (self.may_box and starts)):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            self.boxed.emit(QRectF(self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())).normalized())

    def _zoomed_by_hand(self, axes: list[bool]) -> None:
        if any(axes):
            self._toggle(True)
            self.moved.emit()

    def _toggle(self, zoomed_in: bool) -> None:
        if zoomed_in != self.zoomed_in:
            self.zoomed_in = zoomed_in
            self.toggled.emit(zoomed_in)
