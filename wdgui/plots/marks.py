"""Reading a Figure off the items of a plot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from wdgui.plots.cloud import Cloud
from wdgui.plots.figure import Mark

BLACK = "#ff000000"
PADDING = 0.04


def pixel() -> float:
    """Return the pen width of one pixel of the layout; Qt counts a plot's pens in the screen's own, however small."""
    return QApplication.primaryScreen().devicePixelRatio()


def marks_of(item: Any, name: str, legend: str) -> list[Mark]:
    """Return what an item shows."""
    marks = [mark for mark in _marks(item, name) if mark.colour or mark.fill] if item.isVisible() else []
    return [replace(mark, legend=legend) for mark in marks[:1]] + marks[1:]


def _marks(item: Any, name: str) -> Iterator[Mark]:
    if isinstance(item, pg.PlotCurveItem):
        yield _line(item, name)
    elif isinstance(item, pg.ScatterPlotItem):
        symbols = [symbol for symbol in item.data["symbol"][:1] if symbol] or [item.opts["symbol"]]
        x, y = item.getData()
        yield Mark("points", name, x, y, _brush(item.opts["brush"]), size=item.opts["size"], symbol=symbols[0])
    elif isinstance(item, Cloud):
        for colour in np.unique(item.colours):
            x, y = (values[item.colours == colour] for values in item.getData())
            yield Mark("points", name, x, y, f"#{colour:08x}", size=item.size)
    elif isinstance(item, pg.InfiniteLine):
        yield Mark("guide", name, *_place(item), _pen(item.pen), dashed=True, angle=item.angle)
    elif isinstance(item, pg.TextItem):
        yield Mark("text", name, *_place(item), BLACK, symbol=item.toPlainText())
    elif isinstance(item, pg.ImageItem):
        for across, up in np.ndindex(item.image.shape[:2]):
            colour = _colour(QColor(*item.image[across, up].tolist()))
            yield Mark("shade", name, across + np.array([0, 1, 1, 0]), up + np.array([0, 0, 1, 1]), colour)
    elif isinstance(item, pg.BarGraphItem):
        left, low, right, high = np.broadcast_arrays(*item._getNormalizedCoords())
        yield Mark(
            "shade", name, _parted(left, right, right, left), _parted(low, low, high, high), _brush(item.opts["brush"])
        )
    else:
        raise TypeError(f"A {type(item).__name__} cannot be put in a figure.")


def _line(item: pg.PlotCurveItem, name: str) -> Mark:
    (x, y), options = item.getData(), item.opts
    if options["stepMode"]:
        x, y = np.repeat(x, 2)[1:-1], np.repeat(y, 2)
    pen, level = pg.mkPen(options["pen"]), options["fillLevel"]
    line = Mark(
        "line", name, x, y, _pen(pen), size=max(pen.widthF() / pixel(), 1), dashed=pen.style() == Qt.PenStyle.DashLine
    )
    if level == "enclosed":
        return replace(line, kind="area", colour=_brush(options["brush"]))
    return line if level is None else replace(line, fill=_brush(options["brush"]), level=level)


def _parted(*corners: np.ndarray) -> np.ndarray:
    return np.column_stack([*corners, np.full(len(corners[0]), np.nan)]).ravel()


def _place(item: Any) -> tuple[np.ndarray, np.ndarray]:
    return np.array([item.pos().x()]), np.array([item.pos().y()])


def _pen(pen: Any) -> str:
    return "" if pen.style() == Qt.PenStyle.NoPen else _colour(pen.color())


def _brush(brush: Any) -> str:
    brush = pg.mkBrush(brush)
    return "" if brush.style() == Qt.BrushStyle.NoBrush else _colour(brush.color())


def _colour(colour: QColor) -> str:
    """What has the colour of the theme's text becomes black."""
    if colour.rgb() == QApplication.palette().color(QPalette.ColorRole.Text).rgb():
        colour = QColor(0, 0, 0, colour.alpha())
    return colour.name(QColor.NameFormat.HexArgb) if colour.alpha() else ""


def extent(marks: list[Mark], side: str) -> tuple[float, float]:
    """Return the range along "x" or "y" that holds the marks, with a margin."""
    parts = [getattr(mark, side) for mark in marks if mark.kind != "guide" or mark.angle == (90 if side == "x" else 0)]
    values = np.concatenate([np.empty(0), *parts, [mark.level for mark in marks if mark.fill and side == "y"]])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    margin = PADDING * (high - low) or PADDING * abs(low) or 0.5
    return low - margin, high + margin
