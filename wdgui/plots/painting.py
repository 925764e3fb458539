"""A Figure in black on white, one journal column wide. Lengths are dots, at 300 to the inch."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform

from wdgui.plots.figure import Figure, Mark, Scale
from wdgui.plots.lettering import Label, width_of

DOTS_AN_INCH = 300
SIZE = QSize(1004, 827)  # 85 × 70 mm
LABEL, SMALL = 33, 29  # 8 and 7 points
EDGE, GAP, TICK, SAMPLE = 10, 10, 12, 52
RULE, DOTS_A_PIXEL = 2.4, 2.0
MOST_VECTOR_POINTS, MOST_LEGEND_ROWS = 8000, 4
FARTHEST = 100  # frames away, for what a zoom leaves outside


class Painting:
    """Keeps the legend above the frame, where it hides no data."""

    def __init__(self, figure: Figure, painter: QPainter, titled: bool) -> None:
        self._figure, self._painter, self._titled = figure, painter, titled and bool(figure.title)
        self._labels: list[Label] = []

    def paint(self) -> list[Label]:
        """Paint all but the words, and return those."""
        figure, painter = self._figure, self._painter
        painter.fillRect(0, 0, SIZE.width(), SIZE.height(), Qt.GlobalColor.white)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        sides = [(scale, scale.ticks() if scale else []) for scale in (figure.left, figure.right)]
        left, right = (self._margin(*side) for side in sides)
        top = self._heading(left)
        bottom = EDGE + LABEL + 2 * GAP + SMALL + TICK + GAP
        self._frame = frame = QRectF(left, top, SIZE.width() - left - right, SIZE.height() - top - bottom)
        painter.save()
        painter.setClipRect(frame)
        self._marks()
        painter.restore()
        painter.setPen(_pen("black", RULE))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
        self._bottom_axis()
        for (scale, ticks), outward in zip(sides, (-1, 1), strict=True):
            if scale:
                self._side_axis(scale, ticks, outward)
        return [label for label in self._labels if label.text]

    def _margin(self, scale: Scale | None, ticks: list[tuple[float, str]]) -> float:
        if scale is None:
            return 3 * EDGE
        labels = min(max((width_of(label, SMALL) for _, label in ticks), default=0), SIZE.width() / 3)
        return EDGE + (LABEL + 2 * GAP) * bool(scale.ruler.words) + labels + GAP + TICK

    def _heading(self, left: float) -> float:
        """Write the title and the legend, and return where the frame may begin."""
        y, end = EDGE + GAP, SIZE.width() - EDGE
        if self._titled:
            self._labels.append(Label(self._figure.title, SIZE.width() / 2, y + GAP, LABEL, 0.5, end - EDGE, bold=True))
            y += LABEL + GAP
        named = [mark for mark in self._figure.marks if mark.legend]
        left, row = min(left, 120), 1
        x = left
        for mark in named:
            width = SAMPLE + GAP + width_of(mark.legend, SMALL)
            if x > left and x + width > end:
                x, y, row = left, y + SMALL + GAP, row + 1
            if row > MOST_LEGEND_ROWS:
                self._labels.append(Label("…", x, y + GAP, SMALL, 0))
                break
            self._sample(mark, x, y + GAP)
            self._labels.append(Label(mark.legend, x + SAMPLE + GAP, y + GAP, SMALL, 0, end - x - SAMPLE - GAP))
            x += width + 3 * GAP
        return y + (SMALL + GAP) * bool(named)

    def _sample(self, mark: Mark, x: float, y: float) -> None:
        if mark.kind == "points":
            _points(self._painter, mark, np.array([x + SAMPLE * 0.7]), np.array([y]), 16)
        elif mark.kind != "line" or mark.fill:
            self._painter.fillRect(QRectF(x, y - GAP, SAMPLE, 2 * GAP), QColor(mark.fill or mark.colour))
        else:
            self._painter.setPen(_pen(mark.colour, _thickness(mark), mark.dashed))
            self._painter.drawLine(QLineF(x, y, x + SAMPLE, y))

    def _bottom_axis(self) -> None:
        frame, scale = self._frame, self._figure.bottom
        ticks = [(frame.left() + share * frame.width(), label) for share, label in scale.ticks()]
        room = min((abs(b[0] - a[0]) for a, b in pairwise(ticks)), default=frame.width()) - GAP
        widest = max((width_of(label, SMALL) for _, label in ticks), default=0)
        step = 1 if scale.ruler.labels else int(widest // max(room, 1)) + 1  # a name may be cut short, but not a number
        for index, (x, label) in enumerate(ticks):
            self._painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + TICK))
            if index % step == 0:
                most = room if scale.ruler.labels else widest
                x = min(x, SIZE.width() - 2 - min(width_of(label, SMALL), most) / 2)
                self._labels.append(Label(label, x, frame.bottom() + TICK + GAP + SMALL / 2, SMALL, 0.5, most))
        self._labels.append(
            Label(scale.ruler.words, frame.center().x(), SIZE.height() - EDGE - LABEL * 0.6, LABEL, 0.5, frame.width())
        )

    def _side_axis(self, scale: Scale, ticks: list[tuple[float, str]], outward: int) -> None:
        frame, painter = self._frame, self._painter
        x = frame.right() if outward > 0 else frame.left()
        for share, label in ticks:
            y = frame.bottom() - share * frame.height()
            painter.drawLine(QLineF(x, y, x + outward * TICK, y))
            self._labels.append(Label(label, x + outward * (TICK + GAP), y, SMALL, outward < 0, SIZE.width() / 3))
        x = SIZE.width() - EDGE - LABEL / 2 if outward > 0 else EDGE + LABEL / 2
        self._labels.append(Label(scale.ruler.words, x, frame.center().y(), LABEL, 0.5, frame.height(), turned=True))

    def _marks(self) -> None:
        marks = self._figure.marks
        dense = sum(len(mark.x) for mark in marks if mark.kind == "points") > MOST_VECTOR_POINTS
        crowds = [mark for mark in marks if dense and mark.kind == "points"]
        if crowds:
            self._as_image(crowds)
        for mark in (mark for mark in marks if mark not in crowds):
            x, y = self._placed(mark.x, mark.y)
            if mark.kind == "points":
                _points(self._painter, mark, x, y, DOTS_A_PIXEL * mark.size)
            elif mark.kind == "text":
                if self._frame.contains(x[0], y[0]):
                    self._labels.append(Label(mark.symbol, x[0], y[0], SMALL, 0.5))
            elif mark.kind in ("area", "shade"):
                self._area(x, y, mark.colour)
            else:
                self._line(mark, *(self._across(mark) if mark.kind == "guide" else (x, y)))

    def _as_image(self, marks: list[Mark]) -> None:
        image = QImage(SIZE, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in marks:
                _points(painter, mark, *self._placed(mark.x, mark.y), DOTS_A_PIXEL * mark.size)
        self._painter.drawImage(0, 0, image)

    def _placed(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        frame, figure = self._frame, self._figure
        across, up = (np.clip(share, -FARTHEST, FARTHEST) for share in (figure.bottom.share(x), figure.left.share(y)))
        return frame.left() + across * frame.width(), frame.bottom() - up * frame.height()

    def _across(self, guide: Mark) -> tuple[np.ndarray, np.ndarray]:
        x, y = (np.array([scale.start, scale.end]) for scale in (self._figure.bottom, self._figure.left))
        if guide.angle == 90:
            return self._placed(np.repeat(guide.x, 2), y)
        return self._placed(x, guide.y + np.tan(np.radians(guide.angle)) * (x - guide.x))

    def _line(self, mark: Mark, x: np.ndarray, y: np.ndarray) -> None:
        if mark.fill and len(x):
            level = self._placed(mark.x, np.full(1, mark.level))[1]
            self._area(np.append(x, x[[-1, 0]]), np.concatenate([y, level, level]), mark.fill)
        if mark.colour:
            self._painter.setPen(_pen(mark.colour, _thickness(mark), mark.dashed))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            for stretch in _stretches(x, y):
                self._painter.drawPolyline(stretch)

    def _area(self, x: np.ndarray, y: np.ndarray, colour: str) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(colour))
        for stretch in _stretches(x, y):
            self._painter.drawPolygon(stretch)


def _points(painter: QPainter, mark: Mark, x: np.ndarray, y: np.ndarray, size: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(mark.colour))
    seen = (x > 0) & (x < SIZE.width()) & (y > 0) & (y < SIZE.height())
    shape = QTransform.fromScale(size, size).map(Symbols[mark.symbol])
    for across, down in np.column_stack([x[seen], y[seen]]).round(1).tolist():
        if mark.symbol == "o":
            painter.drawEllipse(QPointF(across, down), size / 2, size / 2)
        else:
            painter.drawPath(shape.translated(across, down))


def _stretches(x: np.ndarray, y: np.ndarray) -> Iterator[QPolygonF]:
    edges = np.flatnonzero(np.diff(np.isfinite(x) & np.isfinite(y), prepend=False, append=False))
    return (arrayToQPolygonF(x[start:end], y[start:end]) for start, end in edges.reshape(-1, 2))


def _thickness(mark: Mark) -> float:
    return max(RULE, DOTS_A_PIXEL * mark.size)


def _pen(colour: str, width: float, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)
