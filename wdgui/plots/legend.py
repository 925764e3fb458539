"""A legend in a strip of its own, where it hides no data."""

from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPalette
from PySide6.QtWidgets import QApplication

SAMPLE, GAP, MOST_ROWS, LARGEST_SYMBOL = 22, 4, 4, 9


class Legend(pg.GraphicsWidget):
    """`entries` holds each item with its text. They flow from row to row, and the strip is as high as they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[Any, str]] = []
        self._boxes: list[QRectF] = []
        self._font = QFont()
        self._font.setPointSizeF(8)
        self._metrics = QFontMetricsF(self._font)
        self.take([])

    def take(self, entries: list[tuple[Any, str]]) -> None:
        entries = [(item, text.replace("λ̂", "λ")) for item, text in entries]  # fonts put the hat on the line above
        self.entries, self._boxes = entries, []
        width, height = self.size().width(), self._metrics.height()
        x, row = 0.0, 0
        for _, text in entries:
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
            self.take(self.entries)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (item, text), box in zip(self.entries, self._boxes, strict=False):
            painter.save()
            painter.translate(box.left() + SAMPLE / 2, box.center().y())
            _paint_sample(painter, item.opts, isinstance(item, pg.ScatterPlotItem))
            painter.restore()
            more = ", …" * (box is self._boxes[-1] and len(self._boxes) < len(self.entries))
            room = QRectF(box.left() + SAMPLE + GAP, box.top(), 0, box.height())
            room.setRight(self.size().width())
            painter.setPen(QApplication.palette().color(QPalette.ColorRole.Text))
            painter.drawText(room, self._metrics.elidedText(text + more, Qt.TextElideMode.ElideRight, room.width()))


def _paint_sample(painter: QPainter, look: dict[str, Any], is_points: bool) -> None:
    pen = pg.mkPen(look["pen"])
    if is_points:
        drawSymbol(painter, look["symbol"], min(look["size"] + 1, LARGEST_SYMBOL), pen, pg.mkBrush(look["brush"]))
        return
    painter.setPen(pen)
    if look["fillLevel"] is None:
        painter.drawLine(QLineF(-SAMPLE / 2, 0, SAMPLE / 2, 0))
    else:
        painter.setBrush(pg.mkBrush(look["brush"]))
        painter.drawRect(QRectF(-SAMPLE / 2 + 1, -GAP, SAMPLE - 2, 2 * GAP))
