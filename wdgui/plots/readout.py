"""The values under the pointer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtWidgets import QLabel, QWidget

from wdgui.plots.cloud import REACH

MARGIN = 2


def nearest(items: Mapping[str, Any], place: QPointF, pixel: tuple[float, float]) -> tuple[str, float, float]:
    """Return the key and the position of the drawn point within reach of a place; or else "" and the place."""
    found, least = ("", place.x(), place.y()), float(REACH)
    for key, item in items.items():
        x, y = item.getData() if hasattr(item, "getData") else np.empty((2, 0))
        if len(x) == len(y) > 0:  # the edges of a histogram are not its points
            distances = np.nan_to_num(np.hypot((x - place.x()) / pixel[0], (y - place.y()) / pixel[1]), nan=np.inf)
            if distances[index := distances.argmin()] <= least:
                found, least = (key, float(x[index]), float(y[index])), distances[index]
    return found


class Readout(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFrameShape(QLabel.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setMargin(MARGIN)
        font = self.font()
        font.setPointSizeF(8)
        self.setFont(font)
        self.hide()

    def say(self, lines: list[str], pointer: QPoint, area: QRect) -> None:
        """Stand in the corner of the area that is furthest from the pointer."""
        self.setText("\n".join(line for line in lines if line))
        self.adjustSize()
        x = area.right() - self.width() if pointer.x() < area.center().x() else area.left()
        y = area.bottom() - self.height() if pointer.y() < area.center().y() else area.top()
        self.move(max(0, min(x, area.right() - self.width())), max(0, y))
        self.setVisible(bool(self.text()))
