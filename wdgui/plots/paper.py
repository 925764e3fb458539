"""A plot as a matplotlib figure: black on white, and of the plot's size. Import it late, as it loads matplotlib."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wdgui.errors import UserError
from wdgui.files import check_not_hdf5, replacing
from wdgui.plots.description import (
    MARK_SIZE,
    Annotation,
    Area,
    Cloud,
    Guide,
    Heatmap,
    Line,
    Plot,
    Points,
    Series,
    marked_places,
)
from wdgui.plots.paper_style import DOTS_AN_INCH, LARGE, SMALL, fitted, points, style_for, width_of, wrapped
from wdgui.plots.ticks import ticks

POINTS_A_PIXEL = 0.48  # a series' sizes are pixels of the screen
MOST_VECTOR_POINTS = 8000
HEIGHT_A_LEGEND_ROW = 45  # points of the figure's
LEGEND_HANDLE = 3.2 * SMALL  # points beside an entry's text
PIXELS_A_POINT = 1.6  # so many pixels of an axis on screen hold as many tick labels as a point on paper
TICKS_AND_LABEL = 34  # points beside an axis
SLANTED_PITCH = 2 * SMALL  # the least points between slanted names
SLANT = {"rotation": 40, "horizontalalignment": "right", "rotation_mode": "anchor"}
METADATA: dict[str, dict[str, None]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}
MARKERS = {"+": "P", "x": "X"}  # the filled ones


def save_figure(plot: Plot, path: str | Path) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in METADATA:
        raise UserError(f"{path} does not say what kind of figure to save; end its name in .svg, .pdf or .png.")
    check_not_hdf5(path)
    with replacing(path) as temporary:
        temporary.write_bytes(rendered(plot, suffix))


def rendered(plot: Plot, suffix: str, dots_an_inch: float | None = None) -> bytes:
    """Return the contents of a file that ends in `suffix`."""
    file = BytesIO()
    with style_for(plot):
        figure_of(plot).savefig(file, format=suffix[1:], dpi=dots_an_inch, metadata=METADATA[suffix])
    return file.getvalue()


def figure_of(plot: Plot) -> Figure:
    width, height = map(points, plot.size)
    figure = Figure((width / 72, height / 72), DOTS_AN_INCH, layout="compressed" if plot.square else "constrained")
    axes = figure.add_subplot(box_aspect=1 if plot.square else None)
    right = axes.twinx() if plot.right else axes
    dense = sum(len(series.x) for series in plot.series if isinstance(series, Points)) > MOST_VECTOR_POINTS
    entries: list[tuple[Any, str]] = []
    for series in plot.series:
        series = replace(series, x=plot.x.placed(series.x), y=plot.y.placed(series.y))
        own = right if series.on_right else axes
        handle: Any = _draw(own, series, dense)
        if isinstance(series, Line) and series.symbol:
            handle = handle, _mark(own, series, plot)
        if series.legend:
            entries.append((handle, series.legend))
    upright = height - 3 * LARGE - _heading(figure, plot.title, entries, width, height)  # the room beside the frame
    across = width - TICKS_AND_LABEL * (2 if plot.right else 1)
    lengths = (min(across, upright),) * 2 if plot.square else (across, upright)
    _describe(axes, plot, "x", lengths[0], 0.8 * width)
    _describe(axes, plot, "y", lengths[1], upright)
    if plot.right:
        _describe(right, plot, "right", lengths[1], upright)
    return figure


def _draw(axes: Axes, series: Series, dense: bool) -> Artist:
    """Draw a series, and return what stands for it in the legend."""
    x, y, colour = series.x, series.y, series.colour
    match series:
        case Area():
            return axes.fill(x, y, facecolor=series.fill, edgecolor=colour, **_stroke(series.width, series.dashed))[0]
        case Line():
            return axes.plot(x, y, color=colour, **_stroke(series.width, series.dashed))[0]
        case Cloud():
            palette, shades = series.colouring()
            for shade in np.unique(shades):
                axes.plot(x[shades == shade], y[shades == shade], **_marker(series, palette[shade]), rasterized=dense)
            return Line2D([], [], **_marker(series, colour))
        case Points():
            return axes.plot(x, y, **_marker(series, colour), rasterized=dense)[0]
        case Guide(angle=0):
            return axes.axhline(y[0], color=colour, **_stroke(1, True))
        case Guide(angle=90):
            return axes.axvline(x[0], color=colour, **_stroke(1, True))
        case Guide():  # by two points, as a slope needs linear axes
            step = abs(x[0]) or 1
            return axes.axline((x[0], y[0]), (x[0] + step, y[0] + step), color=colour, **_stroke(1, True))
        case Heatmap():
            cells = np.tile(to_rgba(colour), (*series.opacity.shape, 1))
            cells[..., 3] = series.opacity
            return axes.pcolormesh(x, y, cells)
        case Annotation():
            return axes.text(x[0], y[0], series.text, color=colour, ha="center", va="center", clip_on=True)
    raise TypeError(f"A {type(series).__name__} cannot be drawn.")


def _mark(axes: Axes, line: Line, plot: Plot) -> Artist:
    places = marked_places(plot.x.positions(line.x), plot.y.positions(line.y))
    marks = Points(line.key, line.x[places], line.y[places], line.colour, size=MARK_SIZE, symbol=line.symbol)
    return _draw(axes, marks, dense=False)


def _stroke(width: int, dashed: bool) -> dict:
    return {"linewidth": POINTS_A_PIXEL * max(width, 1.2), "linestyle": (0, (4, 2)) if dashed else "-"}


def _marker(points: Points, colour: str) -> dict:
    return {
        "linestyle": "none",
        "marker": MARKERS.get(points.symbol, points.symbol),
        "markersize": POINTS_A_PIXEL * points.size,
        "markerfacecolor": "none" if points.hollow else colour,
        "markeredgecolor": colour,
        "markeredgewidth": 2 * POINTS_A_PIXEL if points.hollow else 0,
    }


def _describe(axes: Axes, plot: Plot, side: str, length: float, room: float) -> None:
    """Give a side of about that `length` its scale, limits and ticks, and a label that fits the `room`."""

    def method(name: str) -> Callable:
        return getattr(axes, name.format("x" if side == "x" else "y"))

    axis, limits = getattr(plot, side), plot.limits(side)
    method("set_{}lim")(limits)
    if axis.log:
        method("set_{}scale")("log", nonpositive="mask")
    low, high = sorted(axis.positions(limits).tolist())
    pitch = length / (high - low)
    may_slant = side == "x" and axis.categories and pitch >= SLANTED_PITCH  # so names are spaced as on an upright axis
    found = ticks(axis, low, high, PIXELS_A_POINT * length, upright=side != "x" or bool(may_slant))
    labels = [fitted(label, points(plot.size[0]) / 3, SMALL) for _, label in found]
    widths = [width_of(label, SMALL) for label in labels]
    is_slanted = may_slant and any((one + other) / 2 + SMALL / 2 > pitch for one, other in pairwise(widths))
    method("set_{}ticks")(axis.values([position for position, _ in found]), labels, **(SLANT if is_slanted else {}))
    method("set_{}ticks")([], minor=True)
    method("set_{}label")(wrapped(axis.caption, room, LARGE))


def _heading(figure: Figure, title: str, entries: list[tuple[Any, str]], width: float, height: float) -> float:
    """Write the title, and under it the legend in as many columns as fit. Return their height."""
    room = width - 8
    title = wrapped(title, room, LARGE, "bold")
    if not entries:
        figure.suptitle(title, fontsize=LARGE, fontweight="bold", visible=bool(title), in_layout=bool(title))
        return (2 + title.count("\n")) * LARGE
    handles = [handle for handle, _ in entries]
    texts = [fitted(text, room - LEGEND_HANDLE, SMALL) for _, text in entries]
    widths = np.array([LEGEND_HANDLE + width_of(text, SMALL) for text in texts])
    columns = max(n for n in range(1, len(texts) + 1) if n == 1 or sum(map(max, np.array_split(widths, n))) <= room)
    if len(texts) > (most := round(height / HEIGHT_A_LEGEND_ROW) * max(columns, 2)):
        handles, texts = [*handles[: most - 1], Line2D([], [], linestyle="none")], [*texts[: most - 1], "…"]
    font = {"size": LARGE, "weight": "bold"}
    legend = figure.legend(
        handles, texts, loc="outside upper center", ncols=columns, title=title, title_fontproperties=font
    )
    legend.get_title().set_multialignment("center")
    return legend.get_window_extent().height * 72 / DOTS_AN_INCH
