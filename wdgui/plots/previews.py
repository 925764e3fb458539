"""Plots of what has not been trained on yet: a table's columns and waveforms, and a schedule."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from wdgui.data.columns.codes import is_sentinel
from wdgui.data.columns.series import numbers
from wdgui.data.features import Block
from wdgui.plots.colours import BLUE, GREY, PURPLE, RED, RUN_COLOURS, faded
from wdgui.plots.columns import category_axis, numeric_axis
from wdgui.plots.description import Axis, Cloud, Line, Plot, Points, Series, guide
from wdgui.settings import WaveformSettings
from wdgui.settings.stages import NoisePlan, StagePlan
from wdgui.tables.table import Column
from wdgui.tables.waveforms import Waveform, spread_rows
from wdgui.words import with_unit

MOST_POINTS = 20_000
MOST_MARKED = 1000  # excluded rows, and suspects that sampling must not hide
MOST_OTHERS = 20  # curves drawn faintly behind the chosen one
MOST_SAMPLES = 8000  # that those have in all, to which long ones are thinned
SCHEDULE_POINTS = 400
NO_STEPS = WaveformSettings()


def relation(across: Column, up: Column, excluded: np.ndarray, missing: Sequence[float], suspect: np.ndarray) -> Plot:
    """Plot a sample of the rows, with those in `suspect` among them. `missing` numbers are not drawn."""
    count, random = len(excluded), np.random.default_rng(0)
    # At random, because an even step could keep time with a scan or with alternating classes.
    sample = random.choice(count, min(count, MOST_POINTS), replace=False)
    rows = np.union1d(sample, _thinned(suspect))
    rows = np.append(rows[~excluded[rows]], _thinned(np.flatnonzero(excluded)))
    (x_axis, x), (y_axis, y) = (_placed(column, rows, missing, random) for column in (across, up))
    finite = np.isfinite(x) & np.isfinite(y)
    series: list[Series] = []
    if (kept := finite & ~excluded[rows]).any():
        legend = (
            f"a sample of {MOST_POINTS:,} of {count:,} rows" if count > MOST_POINTS else "rows" * bool(excluded.any())
        )
        series.append(Cloud("rows", x[kept], y[kept], BLUE, legend, size=5 if count < 2000 else 3, rows=rows[kept]))
    if (crossed := finite & excluded[rows]).any():
        series.append(Points("excluded", x[crossed], y[crossed], RED, "excluded", size=9, symbol="x"))
    return Plot(tuple(series), x_axis, y_axis, placeholder="No row has both values.")


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[spread_rows(len(rows), MOST_MARKED)]


def _placed(
    column: Column, rows: np.ndarray, missing: Sequence[float], random: np.random.Generator
) -> tuple[Axis, np.ndarray]:
    values = column.values[rows]
    if column.kind == "number":
        return numeric_axis(column, np.where(is_sentinel(values, missing), np.nan, values))
    if column.kind == "time":
        return numeric_axis(column, numbers(Column(column.name, values), column.name))
    labels = tuple(sorted(set(values.tolist()) - {""}))
    places = {label: place for place, label in enumerate(labels)}
    jitter = random.uniform(-0.25, 0.25, len(rows))
    return category_axis(column.name, labels), np.array([places.get(each, np.nan) for each in values.tolist()]) + jitter


def waveforms_of_row(waveforms: Sequence[Waveform], row: int, with_others: bool) -> Plot:
    if not waveforms:
        return Plot()
    first, several = waveforms[0], len(waveforms) > 1
    samples = sum(len(each.columns) for each in waveforms)
    others = spread_rows(len(first.columns[0].values), MOST_OTHERS)
    thinned = slice(None, None, len(others) * samples // MOST_SAMPLES + 1)
    behind, chosen = [], []
    for index, (waveform, colour) in enumerate(zip(waveforms, cycle(RUN_COLOURS))):
        if with_others and len(others):
            x = np.tile(np.append(waveform.numbers[thinned], np.nan), len(others))  # NaN parts one curve from the next
            y = np.column_stack([waveform.curves(others)[:, thinned], np.full(len(others), np.nan)]).ravel()
            legend = "" if several else f"{len(others)} rows, evenly spread"
            behind.append(Line(f"{index}/others", x, y, faded(colour if several else GREY, 60), legend, width=1))
        legend = with_unit(waveform.name, waveform.unit) if several else ""
        if with_others:
            legend = f"{legend} row {row + 1:,}".strip()
        curve = waveform.curves(np.array([row]))[0]
        chosen.append(Line(f"{index}/row", waveform.numbers, curve, colour, legend, width=2 if samples <= 500 else 1))
    name = first.name if first.columns[0].point else "Value"  # only a recipe knows what was measured
    return Plot((*behind, *chosen), Axis(first.axis_label), Axis("" if several else with_unit(name, first.unit)))


def waveform_steps(
    curves: np.ndarray, title: str, block: Block | None = None, steps: WaveformSettings = NO_STEPS
) -> Plot:
    """Plot [curves, samples] along what the steps leave of the block's axis. Each keeps its colour throughout."""
    x = np.arange(curves.shape[1])
    if block and block.axis and not steps.components:
        first, last = steps.crop or (0, block.length - 1)
        places = first + x * steps.downsample + (steps.downsample - 1) / 2
        x = np.interp(places.clip(max=last), np.arange(block.length), block.positions)
        title += f", against {block.axis_unit or block.axis_label}"  # there is no room for a label
    coloured = enumerate(zip(curves, cycle(RUN_COLOURS)))
    return Plot(tuple(Line(str(index), x, curve, colour, width=1) for index, (curve, colour) in coloured), title=title)


def noise_schedule(plan: NoisePlan) -> Plot:
    """Plot λ over its estimate from the noise, from the first check to the epoch ceiling."""
    epochs = np.linspace(plan.first, plan.horizon, SCHEDULE_POINTS)
    series = Line("λ", epochs, plan.multiple(np, epochs), PURPLE), guide("ceiling", plan.horizon, 1, angle=90)
    return Plot(series, Axis(), Axis("λ / estimate", log=True))


def schedule(plan: StagePlan, ceiling: int, label: str) -> Plot:
    """Plot the fastest fall of λ, in which every check lowers it. A dashed line marks the epoch ceiling."""
    first, last = plan.stages[0], plan.stages[-1]
    epochs = np.geomspace(min(first.first, ceiling) / 2, max(ceiling, last.first + last.every), SCHEDULE_POINTS)
    series = Line("λ", epochs, plan.fastest(epochs), PURPLE), guide("ceiling", ceiling, 1, angle=90)
    return Plot(series, Axis(log=True), Axis(label, log=True))
