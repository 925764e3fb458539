"""The errors, the weight norm and λ, against the epoch. Epoch 0 has no place on a logarithmic axis."""

from collections.abc import Iterator, Sequence

import numpy as np

from wdgui.plots.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, faded
from wdgui.plots.description import Axis, Line, Plot, Points, Series, padded
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import Curve, History
from wdgui.words import figure, with_unit

EPOCHS = Axis("Epoch", log=True)
NO_POINTS = np.empty(0), np.empty(0)
LEAST_FALL = 1e-4  # in decades: a λ that moves less gets no axis
LEAST_SPAN = 0.3  # in decades, of λ's axis


def error_axis(history: History) -> Axis:
    return Axis(with_unit(history.error_name, history.error_unit), log=True)


def dash_key(held_out: str) -> tuple[Line, Line]:
    """Return entries for the legend alone, which say what the solid and the dashed line of each overlaid run are."""
    return Line("/solid", *NO_POINTS, GREY, held_out), Line("/dashed", *NO_POINTS, GREY, "training", dashed=True)


def errors(shown: Sequence[Shown]) -> Plot:
    def line(run: Shown, curve: Curve, kind: str, colour: str, legend: str) -> Line:
        key, heights = f"{run.name}/{curve.name}/{kind}", run.history.as_shown(getattr(curve, kind)[1:])
        return Line(key, curve.epochs[1:], heights, colour, legend, dashed=kind == "training", symbol=run.symbol)

    focus, lines = shown[0], []
    if len(shown) == 1:
        for curve, alpha, stage in _stages(focus.history):
            for kind, colour in (("validation", ORANGE), ("training", BLUE)):
                lines.append(line(focus, curve, kind, faded(colour, alpha), f"{kind}, {stage}" if stage else kind))
    else:
        for run in shown:
            for curve in run.history.curves[-1:]:
                lines.append(line(run, curve, "validation", run.colour, run.name))
                lines.append(line(run, curve, "training", run.colour, ""))
        lines += dash_key("validation") if lines else ()
    return Plot(tuple(lines), EPOCHS, error_axis(focus.history))


def weights(shown: Sequence[Shown]) -> Plot:
    focus, alone = shown[0], len(shown) == 1
    if alone:
        drawn = [(focus, curve, faded(GREEN, alpha), stage) for curve, alpha, stage in _stages(focus.history)]
    else:
        drawn = [(run, curve, run.colour, run.name) for run in shown for curve in run.history.curves[-1:]]
    series: list[Series] = [
        Line(f"{run.name}/{curve.name}", curve.epochs[1:], curve.weight_norm[1:], colour, legend, symbol=run.symbol)
        for run, curve, colour, legend in drawn
    ]
    for place, run in enumerate(each for each in shown if each.history.minima):
        series += _minima(run, ORANGE if alone else run.colour, labelled=not place)
    right = None
    for curve in focus.history.curves[-1:]:
        if right := _lambda_axis(lambdas := curve.lambda_[1:]):
            colour, legend = (PURPLE, "λ (right axis)") if alone else (focus.colour, f"{focus.name}, λ (right axis)")
            series.append(
                Line(f"{focus.name}/λ", curve.epochs[1:], lambdas, colour, legend, dashed=True, on_right=True)
            )
    return Plot(tuple(series), EPOCHS, Axis("‖W‖", log=True), right=right)


def _stages(history: History) -> Iterator[tuple[Curve, int, str]]:
    """Yield the first and last stages, or only the last where it has minima, with an opacity and a name."""
    curves = history.curves[-1:] if history.minima else history.curves
    if len(curves) > 1:
        yield curves[0], 150, curves[0].name.lower()
    if curves:
        yield curves[-1], 255, curves[-1].name.lower() if len(curves) > 1 else ""


def _lambda_axis(lambdas: np.ndarray) -> Axis | None:
    """Return an axis for a λ that changes."""
    if not (len(lambdas) and lambdas.min() > 0):
        return None
    low, high = np.log10([lambdas.min(), lambdas.max()], dtype=float)
    spare = max(LEAST_SPAN - (high - low), 0) / 2
    bottom, top = padded(low - spare, high + spare)
    return Axis("λ", log=True, limits=(10**bottom, 10**top)) if high - low > LEAST_FALL else None


def _minima(run: Shown, colour: str, labelled: bool) -> Iterator[Points]:
    """Mark each network's lowest validation error, and name that of the median one by epoch."""
    if (minima := run.history.minima) and len(minima.epochs):
        x, y, symbol = np.maximum(minima.epochs, 1), minima.weight_norm, run.symbol or "o"
        median = np.argsort(minima.epochs, kind="stable")[(len(x) - 1) // 2]
        legend = (
            f"{'best' if len(x) == 1 else 'median best'}: epoch {minima.epochs[median]:,}, ‖W‖ = {figure(y[median])}"
        )
        yield Points(
            f"{run.name}/minima",
            x,
            y,
            faded(colour, 150),
            "each network's best" * (labelled and len(x) > 1),
            size=5,
            symbol=symbol,
        )
        yield Points(f"{run.name}/minimum", x[[median]], y[[median]], colour, legend * labelled, size=10, symbol=symbol)
