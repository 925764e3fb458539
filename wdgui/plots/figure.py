"""What a plot shows, as plain records that know nothing of the window, so that any thread can paint them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wdgui.data.table import Column, Table
from wdgui.plots.ruler import Ruler
from wdgui.run.record import unique_name


@dataclass(frozen=True, eq=False)
class Mark:
    """A line (parted at NaN), an area, points, a text, or a guide through one point at `angle`.

    A shade is an area that only decorates other marks.
    Colours are #aarrggbb, and "" is none. `size` is a line's width or a point's, in pixels of the screen.
    """

    kind: Literal["line", "area", "shade", "points", "text", "guide"]
    name: str
    x: np.ndarray
    y: np.ndarray
    colour: str
    legend: str = ""
    size: float = 1
    dashed: bool = False
    symbol: str = "o"  # or the words of a text
    angle: float = 0
    fill: str = ""  # of a line: down to `level`
    level: float = 0


@dataclass(frozen=True, eq=False)
class Scale:
    """An axis over the positions from `start` to `end`."""

    ruler: Ruler
    start: float
    end: float
    labelled: tuple[tuple[float, str], ...]  # the ticks, by position

    def share(self, positions: np.ndarray | float) -> np.ndarray:
        return (np.asarray(positions, float) - self.start) / (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """Return each tick's share of the axis, and its label."""
        return [(float(self.share(position)), label) for position, label in self.labelled]


@dataclass(frozen=True, eq=False)
class Figure:
    """`right` reads the marks that are named in `on_right`."""

    title: str
    marks: tuple[Mark, ...]
    bottom: Scale
    left: Scale
    right: Scale | None = None
    on_right: tuple[str, ...] = ()

    def numbers(self) -> Table:
        """Return a row for each point that is drawn, in the axes' own units and never as logarithms."""
        marks = [mark for mark in self.marks if mark.kind in ("line", "area", "points")]
        names = np.repeat(np.array([mark.name for mark in marks], object), [len(mark.x) for mark in marks])
        x, y = (np.concatenate([np.empty(0), *(getattr(mark, side) for mark in marks)]) for side in "xy")
        drawn = np.isfinite(x) & np.isfinite(y)
        names, x, y = names[drawn], x[drawn], y[drawn]
        second = np.isin(names, self.on_right)
        read = [(self.bottom, x, "x"), (self.left, np.where(second, np.nan, y), "y")]
        columns = [Column("series", names)]
        for scale, positions, plain in read + ([(self.right, np.where(second, y, np.nan), "y")] if self.right else []):
            name = unique_name(scale.ruler.words or plain, {column.name for column in columns})
            columns.append(Column(name, scale.ruler.values_at(positions)))
        return Table(self.title, tuple(columns))
