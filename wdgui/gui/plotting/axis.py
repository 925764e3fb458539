"""An axis with a plain-text label that fits, and the ticks of `wdgui.plots.ticks`."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QTextOption

from wdgui.gui.controls.labels import localised
from wdgui.gui.plotting.style import Ink, fitted_lines, small_font
from wdgui.plots.description import Axis
from wdgui.plots.labels import one_line
from wdgui.plots.ticks import CHARACTER, Ticks, ticks

TICK, GAP = 4, 3  # pixels: a tick's length, and the room on either side of its text


class AxisItem(pg.AxisItem):
    """pyqtgraph's own log mode skips scatter items and crowds its labels, so items are given `Axis.positions`.

    Its own axis also learns its size only while it is painted, a frame late, so this one is told: see `PlotView`.
    A right-hand axis shares its view with the left one: its position is `stretch` × the view's + `shift`.
    """

    def __init__(self, side: str, labelled: bool) -> None:
        self.axis, self.labelled, self.upright = Axis(), labelled, side != "bottom"
        self.stretch, self.shift = 1.0, 0.0
        self.ticks: Ticks = []
        self._chosen_for: tuple = ()
        self._metrics = QFontMetricsF(small_font())
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.label.document().setDocumentMargin(0)
        self.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignCenter))

    def span(self, low: float, high: float) -> None:
        """Make the axis' limits fall on these two heights of the view."""
        bottom, top = self.axis.positions(self.axis.limits)
        self.stretch = (top - bottom) / (high - low)
        self.shift = bottom - self.stretch * low
        self.setRange(*self.linkedView().viewRange()[1])

    def setRange(self, low: float, high: float) -> None:
        super().setRange(self.stretch * low + self.shift, self.stretch * high + self.shift)

    def write_label(self, room: float) -> None:
        caption = one_line(self.axis.caption) if self.labelled else ""
        text = "<br>".join(map(escape, fitted_lines(caption, QFontMetricsF(self.label.font()), room)))
        if text != self.labelText:
            self.setLabel(text)
            self.label.setTextWidth(-1)
            self.label.setTextWidth(self.label.document().idealWidth())  # without a width, lines are not centred

    def choose_ticks(self, length: float) -> None:
        low, high = sorted(self.range)
        if self._chosen_for == (asked := (self.axis, low, high, length)):
            return
        self._chosen_for = asked
        length *= min(1, CHARACTER / self._metrics.horizontalAdvance("0"))  # large letters need more room
        found = ticks(self.axis, low, high, length, self.upright)
        is_text = self.axis.categories or self.axis.ticks
        self.ticks = [(position, text if is_text else localised(text)) for position, text in found]

    def thickness(self) -> int:
        """Return what the ticks and the label need."""
        widest = max((self._metrics.horizontalAdvance(text) for _, text in self.ticks), default=0)
        label = GAP + self.label.boundingRect().height() if self.labelled and self.axis.caption else 0
        return round(TICK + label + (widest + 2 * GAP if self.upright else 1 + self._metrics.height()))

    def take_room(self) -> int:
        """Become as thick as is needed, and return the room that is taken."""
        if (thickness := self.thickness()) != (self.fixedWidth if self.upright else self.fixedHeight):
            (self.setWidth if self.upright else self.setHeight)(thickness)
        return thickness if self.isVisible() else 0

    def resizeEvent(self, event: Any = None) -> None:
        """Centre the label, but keep an upright one from reaching up into the legend."""
        if self.label is None:  # the plot has been closed
            return
        size, text = self.size(), self.label.boundingRect()
        if self.upright:
            across = 0 if self.orientation == "left" else size.width() - text.height()
            self.label.setPos(across, max((size.height() + text.width()) / 2, text.width()))
        else:
            beyond = self.scenePos().x() + (size.width() + text.width()) / 2 - self._right_edge()
            self.label.setPos((size.width() - text.width()) / 2 - max(beyond, 0), size.height() - text.height())

    def _right_edge(self) -> float:
        return self.parentItem().size().width() - GAP if self.parentItem() else 0

    def _offsets(self) -> list[float]:
        """Return the pixels from the axis' left or top end to each tick."""
        low, high = self.range
        shares = ((position - low) / (high - low) for position, _ in self.ticks)
        if self.upright:
            return [round(self.size().height() * (1 - share)) for share in shares]
        return [round(self.size().width() * share) for share in shares]

    def grid_lines(self) -> list[float]:
        """Return where they lie in the scene. Names have none."""
        start = self.scenePos().y() if self.upright else self.scenePos().x()
        return [] if self.axis.categories or self.axis.ticks else [start + offset for offset in self._offsets()]

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(-60, -10, 60, 10)  # the texts of the outer ticks pass its ends

    def paint(self, painter: QPainter, *unused: Any) -> None:
        width, height, line = self.size().width(), self.size().height(), self._metrics.height()
        edge, outwards = (width, -1) if self.orientation == "left" else (0, 1)
        painter.setFont(small_font())
        painter.setPen(Ink.AXIS.colour)
        painter.drawLine(QLineF(edge, 0, edge, height) if self.upright else QLineF(0, 0, width, 0))
        for offset, (_, text) in zip(self._offsets(), self.ticks, strict=True):
            length = self._metrics.horizontalAdvance(text)
            if self.upright:
                tick = QLineF(edge, offset, edge + outwards * TICK, offset)
                left, top = edge + outwards * (TICK + GAP + length / 2) - length / 2, offset - line / 2
            else:
                tick, start = QLineF(offset, 0, offset, TICK), self.scenePos().x()
                left, top = max(min(offset - length / 2, self._right_edge() - start - length), GAP - start), TICK + 1
            painter.setPen(Ink.AXIS.colour)
            painter.drawLine(tick)
            painter.setPen(Ink.MUTED.colour)
            painter.drawText(QRectF(left, top, length, line), Qt.TextFlag.TextDontClip, text)
