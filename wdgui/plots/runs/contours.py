"""The prediction over two inputs as contour lines, shaded where a limit is broken or the training rows are far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wdgui.analysis.solutions import Goal
from wdgui.plots.colours import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, faded
from wdgui.plots.description import Annotation, Area, Axis, Line, Plot, Points, Series
from wdgui.plots.labels import elided, numeral
from wdgui.run.record import Run
from wdgui.text.solutions import spelled, titled

GRID, LEVELS = 61, 9
STEPS = np.array([1, 2, 5, 10])
GOAL_COLOURS = (PURPLE, GREEN, RED, SKY)
LABEL_MARGIN = 0.05  # of an axis


@dataclass(frozen=True, eq=False)
class Surface:
    """Quantities on a grid, each [y, x]. The axes have limits."""

    run: Run
    axes: tuple[Axis, Axis]
    stops: tuple[np.ndarray, np.ndarray]
    quantities: dict[str, np.ndarray]
    outside: np.ndarray
    current: tuple[float, float]


def contour_map(surface: Surface, output: int, goals: Sequence[Goal] = (), marked: str = "As set") -> Plot:
    """`marked` names the current point in the legend."""
    model = surface.run.model
    name, _ = model.likelihood.outputs(model.features)[output]
    series: list[Series] = [*_region(surface, "outside", surface.outside - 0.5, ORANGE, "Away from the data")]
    series += _contours(surface, surface.quantities[name], output in model.log_targets)
    for number, goal in enumerate(each for each in goals if not each.is_extremum):
        values, colour = surface.quantities[goal.name], GOAL_COLOURS[number % len(GOAL_COLOURS)]
        label = elided(spelled(surface.run, goal), 24)
        if goal.is_limit:
            series += _region(surface, f"limit/{number}", goal.excess(values), colour, f"Breaks {label}")
        if lines := _generator(surface, values).lines(goal.value):
            series.append(Line(f"goal/{number}", *_joined(lines), colour, "" if goal.is_limit else label))
    x, y = surface.current
    series.append(Points("current", np.array([x]), np.array([y]), INK, marked, size=11, symbol="+"))
    return Plot(tuple(series), *surface.axes, title=f"Predicted {titled(surface.run, name)}")


def _generator(surface: Surface, values: np.ndarray) -> Any:
    from contourpy import contour_generator

    return contour_generator(*surface.stops, values, fill_type="OuterOffset")


def _contours(surface: Surface, values: np.ndarray, log: bool) -> Iterator[Series]:
    generator, drawn = _generator(surface, values), []
    supported = values if surface.outside.all() else values[~surface.outside]
    for number, level in enumerate(_levels(supported[np.isfinite(supported)], log)):
        lines = generator.lines(level)
        drawn += lines
        if inner := [each for each in (_inner(surface, line) for line in lines) if len(each)]:
            longest = max(inner, key=len)
            x, y = longest[len(longest) * (2 + number % 3) // 6, :, None]
            yield Annotation(f"level/{number}", x, y, INK, text=numeral(level, 6))
    if drawn:
        yield Line("contours", *_joined(drawn), BLUE, "Contours", width=1)


def _levels(values: np.ndarray, log: bool) -> np.ndarray:
    """Return round numbers within the values' range."""
    if not len(values) or not np.ptp(values) > 1e-9 * np.abs(values).max():
        return np.empty(0)
    low, high = values.min(), values.max()
    if log and high > 10 * low > 0:
        decades = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high))
        levels = np.outer(decades, STEPS[:3] if len(decades) < 5 else 1).ravel()
        return levels[(low < levels) & (levels < high)]
    steps = STEPS * 10 ** np.floor(np.log10((high - low) / LEVELS))
    step = steps[np.argmin(np.abs(np.log(steps * LEVELS / (high - low))))]
    return np.arange(np.ceil(low / step), high / step) * step + 0.0  # without a negative zero


def _inner(surface: Surface, line: np.ndarray) -> np.ndarray:
    """Return those of a line's points at which a label is clear of the frame."""
    edge = round(LABEL_MARGIN * GRID)
    low, high = (np.array([stops[place] for stops in surface.stops]) for place in (edge, -1 - edge))
    return line[((low < line) & (line < high)).all(axis=1)]


def _joined(lines: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.vstack([part for line in lines for part in (line, [np.nan, np.nan])]).T
    return x, y


def _region(surface: Surface, key: str, values: np.ndarray, colour: str, legend: str) -> Iterator[Area]:
    """Shade where the values are positive. It is one polygon, which returns to its start after each island or hole."""
    outlines, offsets = _generator(surface, values).filled(0, np.inf)
    rings = [ring for outline, own in zip(outlines, offsets, strict=True) for ring in np.split(outline, own[1:-1])]
    if rings:
        x, y = np.vstack([part for ring in rings for part in (ring, rings[0][0])]).T
        yield Area(key, x, y, faded(colour, 0), legend, width=1, fill=faded(colour, 60))
