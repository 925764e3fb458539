"""An axis with a plain-text label and readable logarithmic ticks."""

import math
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg

LONGEST_LABEL = 44


def one_line(text: str) -> str:
    """Put a space for each line break or control character, which a label or an SVG file cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def raised(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _typeset(number: str) -> str:
    """Write, say, "-5e-05" as "−5×10⁻⁵"."""
    digits, _, power = number.partition("e")
    digits = digits.replace("-", "−")
    return f"{digits}×10{raised(int(power))}".removeprefix("1×") if power else digits


class Axis(pg.AxisItem):
    """pyqtgraph's own log mode skips scatter items and crowds its labels, so plots pass logarithms instead."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=4, hideOverlappingLabels=False)
        self.setTickDensity(1.6)
        self._described = ("", False)

    @property
    def words(self) -> str:
        return self._described[0]

    @property
    def named(self) -> list[tuple[float, str]]:
        """Return the ticks that were given names, by position."""
        return list(self._tickLevels[0]) if self._tickLevels else []

    def setTicks(self, ticks: Any) -> None:
        super().setTicks(ticks and [[(place, one_line(label)) for place, label in level] for level in ticks])

    def values_at(self, positions: np.ndarray) -> np.ndarray:
        """Return what the axis reads at these positions."""
        return 10.0**positions if self._described[1] else positions

    def ticks_between(self, low: float, high: float, length: float) -> list[tuple[float, str]]:
        """Return the positions and labels that the axis would have over this range and so many pixels."""
        if self.named:
            return [(place, label) for place, label in self.named if low <= place <= high]
        spacing, places = next(iter(self.tickValues(low, high, length)), (1, []))
        places = [place for place in places if low <= place <= high]
        return [(p, _typeset(s)) for p, s in zip(places, self.tickStrings(places, 1, spacing), strict=True)]

    def describe(self, label: str, logarithmic: bool) -> None:
        if (label, logarithmic) != self._described:
            self._described = (label, logarithmic)
            self.setLabel(escape(one_line(label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…")))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not self._described[1] or not -300 < low < high < 300:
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
        if self._described[1]:
            return [f"{10 ** min(value, 300):.5g}" for value in values]
        return [f"{0 if abs(value) < 1e-6 * spacing else value:.8g}" for value in values]
