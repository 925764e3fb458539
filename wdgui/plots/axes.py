"""An axis with a plain-text label and readable logarithmic ticks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from wdgui.plots.decimals import localised
from wdgui.plots.figure import Scale
from wdgui.plots.ruler import Ruler, typeset

CORNER = 30  # pixels below an upright axis, beside the other's ticks, into which its label may reach
SHORTEST_LABEL = 120  # pixels; a plot that has not been laid out yet has no size
FIGURE_LENGTHS = {"bottom": 330, "left": 250, "right": 250}  # the pixels of screen that a saved axis is ticked like


def one_line(text: str) -> str:
    """Put a space for each line break or control character, which a label or an SVG file cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def fitted(label: str, metrics: QFontMetricsF, room: float, may_break: bool) -> list[str]:
    """Return the lines of a label. One that is too long is broken in two if it may be, then cut in the middle."""
    lines = [label]
    if may_break and metrics.horizontalAdvance(label) > room:
        spaces = [place for place, character in enumerate(label) if character == " "]
        if breaks := [place for place in spaces if label[place + 1 : place + 2] == "("] or spaces:
            place = min(breaks, key=lambda place: abs(2 * place - len(label)))
            lines = [label[:place], label[place + 1 :]]
    return [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines]


class Axis(pg.AxisItem):
    """pyqtgraph's own log mode skips scatter items and crowds its labels, so plots pass logarithms instead."""

    def __init__(self, side: str) -> None:
        self.ruler = Ruler()
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=4, hideOverlappingLabels=False)
        self.setTickDensity(1.6)
        self.quantity: object = None  # axes of one quantity zoom together

    @property
    def named(self) -> list[tuple[float, str]]:
        """Return the ticks that were given names, by position."""
        return list(self._tickLevels[0]) if self._tickLevels else []

    def setTicks(self, ticks: Any) -> None:
        super().setTicks(ticks and [[(place, one_line(label)) for place, label in level] for level in ticks])
        self.ruler = replace(self.ruler, labels=tuple(self.named))

    def stand_for(self, labels: Sequence[str], first: float = 0) -> None:
        """Give the whole names of all the categories, where the ticks have room only for some, or cut them short."""
        self.ruler = replace(self.ruler, labels=tuple((first + n, one_line(label)) for n, label in enumerate(labels)))

    def scale_over(self, start: float, end: float) -> Scale:
        """Return the axis as a saved figure has it."""
        ruler, (low, high) = self.ruler, sorted((start, end))
        if self.named:
            return Scale(ruler, start, end, tuple(tick for tick in self.named if low <= tick[0] <= high))
        low, high = (ruler.stretch * limit + ruler.shift for limit in (low, high))
        spacing, values = next(iter(self.tickValues(low, high, FIGURE_LENGTHS[self.orientation])), (1, []))
        ticks = (((v - ruler.shift) / ruler.stretch, self._written(v, spacing)) for v in values if low <= v <= high)
        return Scale(ruler, start, end, tuple(ticks))

    def describe(self, label: str, logarithmic: bool) -> None:
        self.quantity = (label, logarithmic)
        if (label, logarithmic) != (self.ruler.words, self.ruler.logarithmic):
            self.ruler = replace(self.ruler, words=label, logarithmic=logarithmic)
            self.setLabel(escape(one_line(label)))
            self.resizeEvent()

    def resizeEvent(self, event: Any = None) -> None:
        if self.label is None:  # the plot has been closed
            return
        if self.ruler.words:
            upright, size = self.orientation != "bottom", self.size()
            room = max(size.height() + CORNER if upright else size.width(), SHORTEST_LABEL)
            lines = fitted(one_line(self.ruler.words), QFontMetricsF(self.label.font()), room, upright)
            if (text := "<br>".join(map(escape, lines))) != self.labelText:
                self.setLabel(text)
        super().resizeEvent(event)
        if self.orientation != "bottom":  # it must not reach up into the legend
            self.label.setY(
                max(self.label.y(), self.label.boundingRect().width() - self.label.document().documentMargin())
            )

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not self.ruler.logarithmic or not -300 < low < high < 300:
            return super().tickValues(low, high, size)
        if high - low < 0.8:
            levels = super().tickValues(10**low, 10**high, size)
            return [(step, [math.log10(value) for value in values if value > 0]) for step, values in levels]
        room = size / (high - low) / (45 if self.orientation == "bottom" else 22)  # labels in a decade
        digits = (1, 2, 5) if room >= 3.3 else (1, 3) if room >= 2 else (1,)
        decades = range(math.floor(low), math.ceil(high) + 1, math.ceil(1 / max(room, 0.01)))
        ticks = [decade + math.log10(digit) for decade in decades for digit in digits]
        return [(1, [tick for tick in ticks if low <= tick <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        return [localised(self._written(value, spacing)) for value in values]

    def _written(self, value: float, spacing: float) -> str:
        if self.ruler.logarithmic:
            return typeset(f"{10 ** min(value, 300):.5g}")
        return typeset(f"{0 if abs(value) < 1e-6 * spacing else value:.8g}")
