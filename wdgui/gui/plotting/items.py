"""The pyqtgraph item for each kind of series, and how to give it new data in place."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPalette, QPen, QTransform
from PySide6.QtWidgets import QApplication

from wdgui.plots.colours import INK
from wdgui.plots.description import (
    MARK_SIZE,
    Annotation,
    Area,
    Cloud,
    Guide,
    Handle,
    Heatmap,
    Line,
    Points,
    Series,
    marked_places,
)

SYMBOLS = {"v": "t", "^": "t1", "D": "d", "*": "star"}  # pyqtgraph's names, where they are not matplotlib's
MOST_SMOOTHED = 2500  # points of a line; one with more is slow to smooth, and too dense for it to show


class CurveItem(pg.PlotCurveItem):
    """Bears its line's symbol, if that has one."""

    line: Line

    def paint(self, painter: QPainter, *more: Any) -> None:
        super().paint(painter, *more)
        if self.line.symbol:
            (x, y), transform = self.getData(), painter.transform()
            for place in marked_places(x, y):
                centre = transform.map(QPointF(x[place], y[place]))
                painter.setTransform(QTransform.fromTranslate(centre.x(), centre.y()))
                paint_symbol(painter, self.line.symbol, MARK_SIZE, self.line.colour)


class CloudItem(pg.GraphicsObject):
    """Sets the pixels of one image, where a ScatterPlotItem would paint each point in turn."""

    def __init__(self) -> None:
        super().__init__()
        self._x = self._y = self.colours = np.empty(0)
        self._bounds: list[tuple[Any, Any]] = [(None, None)] * 2
        self.size = 1

    def take(self, x: np.ndarray, y: np.ndarray, colours: np.ndarray, size: int) -> None:
        """Hold finite points, each `size` pixels wide and with a colour as 32 bits of ARGB."""
        self._x, self._y, self.colours = np.ascontiguousarray(x), np.ascontiguousarray(y), colours
        self._bounds = [(float(v.min()), float(v.max())) if len(v) else (None, None) for v in self.getData()]
        self.size = size
        self.informViewBoundsChanged()
        self.update()

    def getData(self) -> tuple[np.ndarray, np.ndarray]:
        return self._x, self._y

    def dataBounds(self, axis: int, *_: Any, **__: Any) -> tuple[Any, Any]:
        return self._bounds[axis]

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        ratio = painter.device().devicePixelRatioF()
        transform = painter.transform() * QTransform.fromScale(ratio, ratio)
        area, size = transform.mapRect(self.boundingRect()).toAlignedRect(), round(self.size * ratio)
        x = self._x * transform.m11() + transform.dx() - area.left()
        y = self._y * transform.m22() + transform.dy() - area.top()
        inside = (x >= 0) & (x < area.width()) & (y >= 0) & (y < area.height())
        centres = np.zeros((area.height(), area.width()), np.uint32)
        centres[y[inside].astype(int), x[inside].astype(int)] = self.colours[inside]
        down, across = np.nonzero(centres)
        colours, pixels = centres[down, across], np.zeros(np.add(centres.shape, size), np.uint32)
        for row, column in np.ndindex(size, size):
            if np.hypot(row - (size - 1) / 2, column - (size - 1) / 2) <= size / 2:
                pixels[down + row, across + column] = colours
        image = QImage(
            pixels.data, area.width() + size, area.height() + size, QImage.Format.Format_ARGB32_Premultiplied
        )
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.drawImage(area.left() - size // 2, area.top() - size // 2, image.copy())


ITEMS: dict[type[Series], Any] = {
    Line: CurveItem,
    Area: CurveItem,
    Points: pg.ScatterPlotItem,
    Cloud: CloudItem,
    Guide: pg.InfiniteLine,
    Handle: lambda: pg.InfiniteLine(movable=True),
    Heatmap: pg.ImageItem,
    Annotation: lambda: pg.TextItem(anchor=(0.5, 0.5)),
}


def update(item: Any, series: Series, x: np.ndarray, y: np.ndarray) -> None:
    """Make an item show a series at these positions."""
    colour = qt_colour(series.colour)
    match series:
        case Area():
            item.line = series
            filling = {"fillLevel": "enclosed", "brush": qt_colour(series.fill)}
            item.setData(x, y, pen=pen_of(series), antialias=True, **filling)
        case Line():
            item.line = series
            item.setData(x, y, pen=pen_of(series), antialias=len(x) <= MOST_SMOOTHED, connect="finite")
        case Cloud():
            palette, shades = series.colouring()
            item.take(x, y, np.array([qt_colour(each).rgba() for each in palette], np.uint32)[shades], series.size)
        case Points():
            pen, brush = (_pen(colour, 2), None) if series.hollow else (None, colour)
            symbol = SYMBOLS.get(series.symbol, series.symbol)
            item.setData(x=x, y=y, size=series.size, symbol=symbol, pen=pen, brush=brush)
        case Handle():
            item.setPen(pen_of(series))
            item.setHoverPen(_pen(colour, 5))
            item.setCursor(Qt.CursorShape.SizeHorCursor)
            if not item.moving:
                item.setPos(x[0])
        case Guide():
            item.setPos((x[0], y[0]))
            item.setAngle(series.angle)
            item.setPen(pen_of(series))
        case Heatmap():
            pixels = np.tile(np.array(colour.getRgb(), np.uint8), (*series.opacity.T.shape, 1))
            pixels[..., 3] = 255 * series.opacity.T
            item.setImage(pixels, autoLevels=False, rect=QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0]))
        case Annotation():
            item.setText(series.text, colour)
            item.setPos(x[0], y[0])


def qt_colour(colour: str) -> QColor:
    return (
        QApplication.palette().color(QPalette.ColorRole.Text) if colour == INK else QColor(*bytes.fromhex(colour[1:]))
    )


def paint_symbol(painter: QPainter, symbol: str, size: int, colour: str, hollow: bool = False) -> None:
    """Paint it at the painter's origin, and leave the painter scaled."""
    pen = _pen(qt_colour(colour), 2) if hollow else QPen(Qt.PenStyle.NoPen)
    drawSymbol(painter, SYMBOLS.get(symbol, symbol), size, pen, QBrush() if hollow else QBrush(qt_colour(colour)))


def pen_of(line: Line | Guide) -> QPen:
    if isinstance(line, Guide):
        return _pen(qt_colour(line.colour), 3 if isinstance(line, Handle) else 1, dashed=True)
    return _pen(qt_colour(line.colour), line.width, line.dashed)


def _pen(colour: QColor, width: int, dashed: bool = False) -> QPen:
    """Qt counts a pen in the screen's own pixels. Thin, solid lines are the long ones, and are quick only at one."""
    scale = QApplication.primaryScreen().devicePixelRatio() if dashed or width > 1 else 1
    return pg.mkPen(colour, width=width * scale, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
