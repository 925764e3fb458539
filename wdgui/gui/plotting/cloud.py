"""A scatter item for very many points."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform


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
