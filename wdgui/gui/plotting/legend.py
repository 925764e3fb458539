"""A legend in a strip of its own, where it hides no data."""

from math import ceil, inf
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from wdgui.gui.controls.labels import tip
from wdgui.gui.plotting.items import paint_symbol, pen_of, qt_colour
from wdgui.gui.plotting.style import Ink, small_font
from wdgui.plots.description import MARK_SIZE, Area, Guide, Line, Points, Series
from wdgui.plots.labels import one_line

LINE_SAMPLE, POINT_SAMPLE, LARGEST_SYMBOL = 20, 10, 9
GAP, APART = 5, 12  # before an entry's text, and after it


class Legend(pg.GraphicsWidget):
    """`entries` holds each series with its text, and `boxes` the places of as many as there is room for."""

    def __init__(self, parent: pg.GraphicsItem) -> None:
        super().__init__(parent)
        self.entries: list[tuple[Series, str]] = []
        self.boxes: list[QRectF] = []
        self._metrics = QFontMetricsF(small_font())
        self.row_height = round(self._metrics.height()) + 2

    def take(self, named: list[Series]) -> None:
        # Common fonts put the hat on the line above.
        self.entries, self.boxes = [(series, one_line(series.legend).replace("λ̂", "λ")) for series in named], []
        self.update()

    def _laid_out(self, width: float) -> list[QRectF]:
        boxes, x, row = [], 0.0, 0
        for series, text in self.entries:
            length = min(_sample_width(series) + GAP + ceil(self._metrics.horizontalAdvance(text)) + 1, width)
            if x and x + length > width:
                x, row = 0, row + 1
            boxes.append(QRectF(x, row * self.row_height, length, self.row_height))
            x += length + APART
        return boxes

    def length(self) -> float:
        """Return that of all entries in one row."""
        return max((box.right() for box in self._laid_out(inf)), default=0)

    def rows_within(self, width: float) -> int:
        return len({box.top() for box in self._laid_out(width)})

    def flow(self, width: float, most_rows: int) -> float:
        """Set the entries from row to row, and return the height that they take."""
        self.boxes = [box for box in self._laid_out(width) if box.top() < most_rows * self.row_height]
        left_out = [text for _, text in self.entries[len(self.boxes) :]]
        self.setToolTip(tip(f"Also: {'; '.join(left_out)}") if left_out else "")
        self.resize(width, self.boxes[-1].bottom() if self.boxes else 0)
        return self.size().height()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(small_font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (series, text), box in zip(self.entries, self.boxes, strict=False):
            painter.save()
            painter.translate(box.left() + _sample_width(series) / 2, box.center().y())
            _paint_sample(painter, series)
            painter.restore()
            more = ", …" if box is self.boxes[-1] and len(self.boxes) < len(self.entries) else ""
            room = box.adjusted(_sample_width(series) + GAP, 0, 0, 0)
            room.setRight(self.size().width())
            painter.setPen(Ink.MUTED.colour)
            shown = self._metrics.elidedText(text + more, Qt.TextElideMode.ElideMiddle, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)


def _sample_width(series: Series) -> int:
    return POINT_SAMPLE if isinstance(series, Points) else LINE_SAMPLE


def _paint_sample(painter: QPainter, series: Series) -> None:
    half = LINE_SAMPLE / 2
    match series:
        case Points():
            paint_symbol(painter, series.symbol, min(series.size + 1, LARGEST_SYMBOL), series.colour, series.hollow)
        case Area():
            painter.setPen(pen_of(series))
            painter.setBrush(qt_colour(series.fill))
            painter.drawRect(QRectF(1 - half, -GAP, LINE_SAMPLE - 2, 2 * GAP))
        case Line() | Guide():
            painter.setPen(pen_of(series))
            painter.drawLine(QLineF(-half, 0, half, 0))
    if isinstance(series, Line) and series.symbol:
        paint_symbol(painter, series.symbol, MARK_SIZE, series.colour)
