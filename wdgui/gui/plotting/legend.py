"""A legend in a strip of its own, where it hides no data."""

from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QFont, QFontMetricsF, QPainter, QPen

from wdgui.gui.plotting.items import pen_of, qt_colour, symbol_of
from wdgui.plots.colours import INK
from wdgui.plots.description import Area, Line, Points, Series
from wdgui.plots.labels import one_line

SAMPLE, GAP, MOST_ROWS, LARGEST_SYMBOL = 22, 4, 4, 9


class Legend(pg.GraphicsWidget):
    """`entries` holds each series with its text. They flow from row to row, and the strip is as high as they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[Series, str]] = []
        self._boxes: list[QRectF] = []
        self._font = QFont()
        self._font.setPointSizeF(8)
        self._metrics = QFontMetricsF(self._font)
        self.take([])

    def take(self, named: list[Series]) -> None:
        # Common fonts put the hat on the line above.
        self.entries, self._boxes = [(series, one_line(series.legend).replace("λ̂", "λ")) for series in named], []
        width, height = self.size().width(), self._metrics.height()
        x, row = 0.0, 0
        for _, text in self.entries:
            length = min(SAMPLE + GAP + self._metrics.horizontalAdvance(text) + 1, width)
            if x and x + length > width:
                x, row = 0, row + 1
            if row == MOST_ROWS:
                break
            self._boxes.append(QRectF(x, row * height, length, height))
            x += length + 2 * GAP
        self.setFixedHeight(self._boxes[-1].bottom() + GAP if self._boxes else 0)
        self.update()

    def resizeEvent(self, event: Any) -> None:
        if event.newSize().width() != event.oldSize().width():
            self.take([series for series, _ in self.entries])

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (series, text), box in zip(self.entries, self._boxes, strict=False):
            painter.save()
            painter.translate(box.left() + SAMPLE / 2, box.center().y())
            _paint_sample(painter, series)
            painter.restore()
            more = ", …" if box is self._boxes[-1] and len(self._boxes) < len(self.entries) else ""
            room = QRectF(box.left() + SAMPLE + GAP, box.top(), 0, box.height())
            room.setRight(self.size().width())
            painter.setPen(qt_colour(INK))
            painter.drawText(room, self._metrics.elidedText(text + more, Qt.TextElideMode.ElideRight, room.width()))


def _paint_sample(painter: QPainter, series: Series) -> None:
    match series:
        case Points():
            size, brush = min(series.size + 1, LARGEST_SYMBOL), QBrush(qt_colour(series.colour))
            drawSymbol(painter, symbol_of(series), size, QPen(Qt.PenStyle.NoPen), brush)
        case Area():
            painter.setPen(pen_of(series))
            painter.setBrush(qt_colour(series.fill))
            painter.drawRect(QRectF(-SAMPLE / 2 + 1, -GAP, SAMPLE - 2, 2 * GAP))
        case Line():
            painter.setPen(pen_of(series))
            painter.drawLine(QLineF(-SAMPLE / 2, 0, SAMPLE / 2, 0))
