"""Dose-response and growth curves: the rows and the model along one number, for each treatment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wdgui.analysis.importance import Input, inputs_of
from wdgui.caching import cached_weakly
from wdgui.model.transforms.logarithm import control_in, is_dilution
from wdgui.plots.colours import RUN_COLOURS, RUN_SYMBOLS, faded
from wdgui.plots.columns import as_learned, target_axis
from wdgui.plots.description import Axis, Coordinates, Line, Plot, Points, Series
from wdgui.plots.labels import elided, numeral
from wdgui.plots.runs.rows import MOST_POINTS, with_marks
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows
from wdgui.words import with_unit

MOST_INPUTS = 5
FEWEST_STEPS = 4  # values of the number along which the curves run
MOST_LEVELS = len(RUN_COLOURS)  # of a number that counts as a factor, and of all factors that get curves
STOPS, MOST_AVERAGED = 80, 40


@dataclass(frozen=True, eq=False)
class Design:
    """One number that was stepped through, and factors: categories, or numbers with a few levels."""

    places: np.ndarray  # of the rows that are drawn
    inputs: np.ndarray  # [places, inputs]
    dose: Input
    treatments: tuple[Input, ...]  # each combination of these has a curve
    averaged: tuple[Input, ...]  # the factors for which no colours are left


@cached_weakly
def design_of(run: Run) -> Design | None:
    features = run.model.features
    if features.lags or features.waveforms or not 1 < features.width == len(features.inputs) <= MOST_INPUTS:
        return None
    places = spread_rows(len(run.dataset.rows), MOST_POINTS)
    inputs = run.dataset.inputs_at(places)
    whole = np.isfinite(inputs).all(axis=1)
    places, inputs = places[whole], inputs[whole]

    def count(*factors: Input) -> int:
        return len(np.unique(inputs[:, _columns(factors)], axis=0))

    ranked = sorted(inputs_of(features), key=count)
    numbers = [each for each in ranked if not each.labels]
    if not numbers or count(dose := numbers.pop()) < FEWEST_STEPS:
        return None
    if numbers and count(numbers[-1]) > min(MOST_LEVELS, count(dose) - 1):
        return None
    factors = tuple(each for each in ranked if each is not dose)
    drawn = sum(count(*factors[: number + 1]) <= MOST_LEVELS for number in range(len(factors)))
    return Design(places, inputs, dose, factors[:drawn], factors[drawn:]) if drawn else None


def response(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run) or not (design := design_of(run)):
        return Plot()
    target, place = shown[0].target, design.dose.places.start

    def placing(run: Run, target: int, measured: np.ndarray) -> Coordinates:
        return run.dataset.inputs[:, place], measured

    x, y = _dose_axis(run, design), target_axis(run, target, run.model.features.targets[target])
    series: list[Series] = []
    for (legend, among, doses, fitted), colour in zip(_curves(run, target), RUN_COLOURS, strict=False):
        rows, symbol = design.places[among], RUN_SYMBOLS[colour]
        measured = design.inputs[among, place], run.dataset.targets[rows, target]
        series += (
            Points(f"{legend}, measured", *measured, faded(colour, 190), legend, symbol=symbol, rows=rows, run=run),
            Line(f"{legend}, fitted", doses, fitted, colour),
        )
    title = f"Fitted curves{averaging(design)}"
    return with_marks(Plot(tuple(series), x, y, title=title), shown[0], placing)


def averaging(design: Design | None) -> str:
    """Return, say, ", averaged over Rabbit"."""
    names = [elided(each.name) for each in design.averaged] if design else []
    return f", averaged over {' and '.join(names)}" if names else ""


@cached_weakly
def _curves(run: Run, target: int) -> list[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Return each treatment's name, its marks among the design's rows, and the doses and values of its curve."""
    design = design_of(run)
    assert design
    x, y, place = _dose_axis(run, design), target_axis(run, target, ""), design.dose.places.start
    levels, numbers = np.unique(design.inputs[:, _columns(design.treatments)], axis=0, return_inverse=True)
    curves = []
    for number, level in enumerate(levels):
        own = design.inputs[numbers == number]
        placed = own[np.isfinite(x.positions(own[:, place])), place]
        doses = x.spaced(placed.min(), placed.max(), STOPS) if len(placed) else placed
        own[:, place] = 0
        held = np.unique(own, axis=0)
        held = held[spread_rows(len(held), MOST_AVERAGED)]
        rows = held.repeat(len(doses), axis=0)
        rows[:, place] = np.tile(doses, len(held))
        predicted = run.model.predict_values(rows)[:, target].reshape(len(held), -1)
        name = ", ".join(_level_names(design.treatments, level))
        curves.append((name, numbers == number, doses, y.values(y.positions(predicted).mean(axis=0))))
    return curves


def _columns(factors: Sequence[Input]) -> list[int]:
    return [each.places.start for each in factors]


def _level_names(factors: Sequence[Input], values: np.ndarray) -> Iterator[str]:
    """A category's label is often a name by itself, and a number never."""
    for factor, value in zip(factors, values, strict=True):
        level = factor.labels[int(value)] if factor.labels else numeral(value)
        yield level if factor.labels and level[:1].isalpha() else f"{elided(factor.name)} {level}"


def _dose_axis(run: Run, design: Design) -> Axis:
    """It is logarithmic for a dilution series, whose control then stands to the left of the lowest dose."""
    place, axis = design.dose.places.start, Axis(with_unit(design.dose.name, design.dose.unit))
    doses = design.inputs[:, place]
    if is_dilution(doses):
        return replace(axis, log=True, zero=control_in(doses))
    return as_learned(run, place, axis, doses)
