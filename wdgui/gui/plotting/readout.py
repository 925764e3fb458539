"""The values under the pointer."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtWidgets import QLabel, QWidget

from wdgui.gui.controls.building import configured
from wdgui.gui.controls.labels import localised
from wdgui.gui.plotting.style import small_font
from wdgui.plots.description import Axis
from wdgui.plots.labels import numeral, one_line

REACH = 8  # pixels within which the pointer is on a point
MARGIN = 2


def nearest(items: Mapping[str, Any], place: QPointF, pixel: tuple[float, float]) -> tuple[str, int] | None:
    """Return the key of the item that has the nearest point within reach, and that point's index."""
    found, least = None, float(REACH)
    for key, item in items.items():
        x, y = item.getData()
        distances = np.nan_to_num(np.hypot((x - place.x()) / pixel[0], (y - place.y()) / pixel[1]), nan=np.inf)
        if len(distances) and distances[index := int(distances.argmin())] <= least:
            found, least = (key, index), distances[index]
    return found


def reading(axis: Axis, position: float, pixel: float) -> str:
    """Say what lies at a position, about as finely as a `pixel` resolves; or nothing, where there is no such value."""
    value, beside = axis.values([position, position + pixel]).tolist()
    step = abs(beside - value)
    if axis.dates:
        start, seconds = axis.dates
        return _date(start, value * seconds, step * seconds)
    if axis.ticks or (axis.categories and not 0 <= round(value) < len(axis.categories)):
        return ""
    if axis.log and axis.zero and position < math.log10(axis.zero) + REACH * pixel:
        value = 0
    digits = math.ceil(math.log10(abs(value) / step)) + 1 if value and step else 1
    rounded = float(f"{value:.{np.clip(digits, 3, 15)}g}")
    text = axis.categories[round(value)] if axis.categories else localised(numeral(rounded, 15))
    return f"{axis.label}: {text}" if axis.label else text


def _date(start: np.datetime64, seconds: float, resolution: float) -> str:
    if abs(seconds) > 1e15:
        return ""
    moment = start + np.timedelta64(round(seconds * 1000), "ms")
    unit = "D" if resolution > 6 * 3600 else "m" if resolution > 30 else "s" if resolution > 0.5 else "ms"
    return str(moment.astype(f"datetime64[{unit}]")).replace("T", " ")


class Readout(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, textFormat=Qt.TextFormat.PlainText, margin=MARGIN, autoFillBackground=True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFrameShape(QLabel.Shape.StyledPanel)
        self.setFont(small_font())
        self.hide()

    def say(self, lines: list[str], pointer: QPoint, area: QRect) -> None:
        """Stand in the corner of the area that is furthest from the pointer."""
        self.setText("\n".join(one_line(line) for line in lines if line))
        self.adjustSize()
        x = area.right() - self.width() if pointer.x() < area.center().x() else area.left()
        y = area.bottom() - self.height() if pointer.y() < area.center().y() else area.top()
        self.move(max(0, min(x, area.right() - self.width())), max(0, y))
        self.setVisible(bool(self.text()))
