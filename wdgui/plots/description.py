"""What a plot shows. Values are in the axes' own units, never logarithms, and sizes are pixels of the screen."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from wdgui.plots.colours import GREY, faded
from wdgui.run.record import Run
from wdgui.tables.table import Table

MARGIN = 0.05  # of an axis' range, at each end
MARKS, MARK_SIZE = 6, 7  # symbols along a line, and their pixels
COLUMN = 85.0, 70.0  # millimetres: a figure as wide as a journal's column

Coordinates = tuple[np.ndarray, np.ndarray]  # x and y


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    log: bool = False
    zero: float | None = None  # where a logarithmic axis shows 0, as for the control of a dilution series
    counts: bool = False  # so its ticks are whole numbers
    limits: tuple[float, float] | None = None  # from left to right, or bottom to top; by default the data's
    categories: tuple[str, ...] = ()  # what 0, 1, 2, … stand for
    ticks: tuple[tuple[float, str], ...] = ()  # by default they suit the range and the room
    dates: tuple[np.datetime64, float] | None = None  # the moment that 0 stands for, and the seconds in one unit
    quantity: str = ""  # axes of one quantity zoom together; by default it is the label
    own_caption: str | None = None  # the user's

    @property
    def caption(self) -> str:
        """Return what is written beside the ticks, which on an axis of dates are no numbers."""
        if self.own_caption is not None:
            return self.own_caption
        if not self.dates:
            return self.label
        return f"Time, from {np.datetime_as_string(self.dates[0], unit='D')}"

    def positions(self, values: Any) -> np.ndarray:
        """Return where values lie along the axis: on a logarithmic one their log₁₀, or NaN if they have none."""
        values = np.asarray(values, float)
        if not self.log:
            return values
        return np.log10(np.where(values > 0, values, np.where(values == 0, self.zero or np.nan, np.nan)))

    def placed(self, values: np.ndarray) -> np.ndarray:
        """Return the values, with a control's 0 where it is shown."""
        return np.where(values == 0, self.zero, values) if self.log and self.zero else values

    def values(self, positions: Any) -> np.ndarray:
        positions = np.asarray(positions, float)
        return 10 ** np.clip(positions, -300, 300) if self.log else positions

    def spaced(self, low: float, high: float, count: int) -> np.ndarray:
        """Return values that lie evenly along the axis."""
        if self.log and self.zero and low == 0:
            return np.append(0, np.geomspace(self.zero, high, count)[1:])
        return (np.geomspace if self.log else np.linspace)(low, high, count)

    def around(self, arrays: Iterable[np.ndarray]) -> "Axis":
        """Return the axis with limits that hold all finite values."""
        low, high = self.values(self.extent(arrays)).tolist()
        return replace(self, limits=(low, high))

    def extent(self, arrays: Iterable[np.ndarray]) -> tuple[float, float]:
        """Return the two positions between which all finite values lie, with a margin."""
        positions = self.positions(np.concatenate([np.empty(0), *arrays]))
        positions = positions[np.isfinite(positions)]
        return padded(positions.min(), positions.max()) if len(positions) else (0, 1)


@dataclass(frozen=True, eq=False)
class Series:
    """One thing that is drawn. Its `key` is unique in its plot, and lets the screen update its item in place."""

    key: str
    x: np.ndarray
    y: np.ndarray
    colour: str
    legend: str = ""
    _: KW_ONLY
    on_right: bool = False  # its heights are read off the right-hand axis


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Series):
    """It is broken at each NaN. With a `symbol`, as for `Points`, a few of its points are marked."""

    dashed: bool = False
    width: int = 2
    symbol: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Area(Line):
    """The polygon that a line encloses. Areas lie under all other series."""

    fill: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Series):
    """Where they stand for rows, a click picks one: `rows` are places in the dataset of `run`, or a table's rows."""

    size: int = 6
    symbol: str = "o"  # matplotlib's: o s v D ^ * + x
    hollow: bool = False
    rows: np.ndarray | None = None
    run: Run | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Cloud(Points):
    """Very many finite, opaque dots. With `shades`, each has the colour at that index of `palette`."""

    palette: tuple[str, ...] = ()
    shades: np.ndarray | None = None

    def colouring(self) -> tuple[tuple[str, ...], np.ndarray]:
        return ((self.colour,), np.zeros(len(self.x), int)) if self.shades is None else (self.palette, self.shades)


@dataclass(frozen=True, eq=False, kw_only=True)
class Guide(Series):
    """A dashed line right across the plot, through one point, at an angle of 0, 45 or 90 degrees."""

    angle: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Handle(Guide):
    """An upright guide that the user can drag along the screen."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Heatmap(Series):
    """`x` and `y` are the evenly spaced edges of its cells, and `opacity` is [y, x], from 0 to 1."""

    opacity: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class Annotation(Series):
    """A text centred on one point."""

    text: str


@dataclass(frozen=True, eq=False)
class Plot:
    """Series are drawn, and stand in the legend, in their order. All texts are plain, never markup."""

    series: tuple[Series, ...] = ()
    x: Axis = Axis()
    y: Axis = Axis()
    _: KW_ONLY
    right: Axis | None = None  # it needs limits
    title: str = ""
    square: bool = False  # its frame is as tall as it is wide
    size: tuple[float, float] = COLUMN  # on paper
    placeholder: str = ""  # shown while there are no series
    selectable: Points | None = None  # all rows, drawn or not, among which a dragged box selects
    table: Table | None = None  # its numbers, where those of its series would say too little

    def limits(self, side: str) -> tuple[float, float]:
        """Return those of the axis "x", "y" or "right": its own, or ones that hold its series."""
        axis: Axis = getattr(self, side)
        crossing = 90 if side == "x" else 0
        drawn = [each for each in self.series if not isinstance(each, Guide) or each.angle == crossing]
        values = (each.x if side == "x" else each.y for each in drawn if side != "y" or not each.on_right)
        return axis.limits or axis.around(values).limits or (0, 1)


def segment(key: str, x: tuple[float, float], y: tuple[float, float], colour: str, legend: str = "") -> Line:
    """Return a thin, dashed line between two points."""
    return Line(key, np.array(x), np.array(y), colour, legend, dashed=True, width=1)


def guide(key: str, x: float = 0, y: float = 0, *, angle: int, legend: str = "") -> Guide:
    """The point must have a place on both axes, so it is not at 0 on a logarithmic one."""
    return Guide(key, np.array([x]), np.array([y]), GREY, legend, angle=angle)


def error_bars(key: str, at: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str, width: int = 1) -> Line:
    return strokes(key, (at, low), (at, high), colour, width)


def strokes(key: str, starts: Coordinates, ends: Coordinates, colour: str, width: int = 1, legend: str = "") -> Line:
    """Return a straight line from each start to its end."""
    gaps = np.full(len(starts[0]), np.nan)
    x, y = (np.column_stack([start, end, gaps]).ravel() for start, end in zip(starts, ends, strict=True))
    return Line(key, x, y, colour, legend, width=width)


def band(key: str, x: Any, low: Any, high: Any, colour: str, legend: str = "") -> Area:
    """Return the area between two curves, or two constants."""
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.append(x, x[::-1]), np.append(low, high[::-1])
    return Area(key, *outline, faded(colour, 70), legend, width=1, fill=faded(colour, 42))


def histogram(key: str, edges: np.ndarray, heights: np.ndarray, colour: str, legend: str, dashed: bool = False) -> Area:
    outline = np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)
    return Area(key, *outline, colour, legend, dashed=dashed, fill=faded(colour, 70))


def marked_places(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the indices of the points of a line that bear its symbol, given their positions: evenly along x."""
    places = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(places) <= MARKS:
        return places
    stops = np.linspace(x[places].min(), x[places].max(), MARKS)
    return np.unique(places[np.abs(x[places] - stops[:, None]).argmin(axis=1)])


def with_equal_axes(plot: Plot) -> Plot:
    """Return a square plot whose axes have one range, which holds all its series."""
    drawn = [series for series in plot.series if not isinstance(series, Guide)]
    x = plot.x.around(values for series in drawn for values in (series.x, series.y))
    return replace(plot, x=x, y=replace(plot.y, limits=x.limits), square=True)


def padded(low: float, high: float) -> tuple[float, float]:
    """Return limits with a margin at both ends."""
    margin = MARGIN * (high - low if high - low > 1e-13 * abs(low) else abs(low) or 1)
    return low - margin, high + margin
