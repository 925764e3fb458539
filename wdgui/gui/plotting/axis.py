"""An axis with a plain-text label that fits, and the ticks of `wdgui.plots.ticks`."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from wdgui.gui.controls.labels import localised
from wdgui.plots.description import Axis
from wdgui.plots.labels import one_line
from wdgui.plots.ticks import ticks

CORNER = 30  # pixels below an upright axis, beside the other's ticks, into which its label may reach
SHORTEST_LABEL = 120  # pixels; a plot that has not been laid out yet has no size


class AxisItem(pg.AxisItem):
    """pyqtgraph's own log mode skips scatter items and crowds its labels, so items are given `Axis.positions`.

    A right-hand axis shares its view with the left one: its position is `stretch` × the view's + `shift`.
    """

    def __init__(self, side: str, labelled: bool) -> None:
        self.axis, self._labelled, self._labels = Axis(), labelled, dict[float, str]()
        self.stretch, self.shift = 1.0, 0.0
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=4, hideOverlappingLabels=False)

    def describe(self, axis: Axis) -> None:
        if axis != self.axis:
            self.axis, self.picture = axis, None
            self.showLabel(self._labelled and bool(axis.label))
            self.resizeEvent()
            self.update()

    def span(self, low: float, high: float) -> None:
        """Make the axis' limits fall on these two heights of the view."""
        bottom, top = self.axis.positions(self.axis.limits)
        self.stretch = (top - bottom) / (high - low)
        self.shift = bottom - self.stretch * low
        self.setRange(*self.linkedView().viewRange()[1])

    def setRange(self, low: float, high: float) -> None:
        super().setRange(self.stretch * low + self.shift, self.stretch * high + self.shift)

    def resizeEvent(self, event: Any = None) -> None:
        if self.label is None:  # the plot has been closed
            return
        upright = self.orientation != "bottom"
        if self._labelled:
            room = max(self.size().height() + CORNER if upright else self.size().width(), SHORTEST_LABEL)
            lines = _fitted(one_line(self.axis.caption), QFontMetricsF(self.label.font()), room, may_break=upright)
            if (text := "<br>".join(map(escape, lines))) != self.labelText:
                self.setLabel(text)
        super().resizeEvent(event)
        if upright:  # it must not reach up into the legend
            highest = self.label.boundingRect().width() - self.label.document().documentMargin()
            self.label.setY(max(self.label.y(), highest))

    def tickValues(self, start: float, end: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((start, end))
        self._labels = dict(ticks(self.axis, low, high, size, upright=self.orientation != "bottom"))
        return [(1, list(self._labels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        labels = [self._labels[value] for value in values]
        return labels if self.axis.categories or self.axis.ticks else list(map(localised, labels))


def _fitted(label: str, metrics: QFontMetricsF, room: float, may_break: bool) -> list[str]:
    """Return the lines of a label. One that is too long is broken in two if it may be, then cut in the middle."""
    lines = [label]
    if may_break and metrics.horizontalAdvance(label) > room:
        spaces = [place for place, character in enumerate(label) if character == " "]
        if breaks := [place for place in spaces if label[place + 1 : place + 2] == "("] or spaces:
            place = min(breaks, key=lambda place: abs(2 * place - len(label)))
            lines = [label[:place], label[place + 1 :]]
    return [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines]
