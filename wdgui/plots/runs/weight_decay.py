"""How λ was chosen: the errors against it, the histograms of its estimates, and the course of the evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wdgui.plots.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from wdgui.plots.description import Axis, Line, Plot, Points, Series, band, error_bars, histogram, segment
from wdgui.plots.labels import signed
from wdgui.plots.runs.curves import NO_POINTS, dash_key, error_axis
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import Evidence, History, LogSummary, Trace, mean_and_limit

LOG_LAMBDA = Axis("log₁₀ λ")
LOWEST_LIMIT = 0.1  # of the mean: a limit at or under zero has no place on a logarithmic axis
BIN = 0.25  # decades
SYMBOLS = {"lambda1": "λ̂₁", "lambda2": "λ̂₂"}


def trace(shown: Sequence[Shown], held_out: str = "validation", best: str = "best") -> Plot:
    """`held_out` and `best` are the legend's words for the rows of the validation error, and for its minimum."""
    traced = [(run, run.history.trace) for run in shown if run.history.trace]
    heights = [_errors(run.history, errors) for run, own in traced for errors in (own.training, own.validation)]
    if not heights or np.isnan(np.hstack(heights)).all():
        return Plot()
    series: list[Series] = []
    if len(traced) == 1:
        ((run, own),) = traced
        prefix = "" if len(shown) == 1 else f"{run.name}, "
        series += _with_limits(run, own, "validation", ORANGE, prefix + held_out)
        series += _with_limits(run, own, "training", BLUE, prefix + "training")
        series.append(_minimum(run, own, RED, f"{best}: {signed(own.log_lambda[own.best], 1)}"))
        series += _landmarks(run, own, np.nanmin(np.hstack(heights)), np.nanmax(np.hstack(heights)))
    else:
        for run, own in traced:
            series += _with_limits(run, own, "validation", run.colour, run.name)
            series += _with_limits(run, own, "training", run.colour, "")
            series.append(_minimum(run, own, run.colour, best if run is traced[-1][0] else ""))
        series += dash_key(held_out)
    return Plot(tuple(series), LOG_LAMBDA, error_axis(traced[0][0].history))


def _errors(history: History, errors: np.ndarray) -> np.ndarray:
    """Return [3, λ]: the mean error as shown and its 95% limits, NaN where every network diverged."""
    mean, limit = mean_and_limit(errors)
    limits = np.array([mean, np.maximum(mean - limit, LOWEST_LIMIT * mean), mean + limit])
    return np.where(np.isfinite(mean), history.as_shown(limits), np.nan)


def _with_limits(run: Shown, own: Trace, kind: str, colour: str, legend: str) -> Iterator[Series]:
    mean, low, high = _errors(run.history, getattr(own, kind))
    yield Line(f"{run.name}/{kind}", own.log_lambda, mean, colour, legend, dashed=kind == "training", symbol=run.symbol)
    yield error_bars(f"{run.name}/{kind}/limits", own.log_lambda, low, high, colour)


def _minimum(run: Shown, own: Trace, colour: str, legend: str = "") -> Points:
    height = _errors(run.history, own.validation)[0, [own.best]]
    return Points(
        f"{run.name}/best", own.log_lambda[[own.best]], height, colour, legend, size=12, symbol=run.symbol or "o"
    )


def _landmarks(run: Shown, own: Trace, bottom: float, top: float) -> Iterator[Series]:
    """Shade the range that cannot be told from the best λ, and stand a line at each estimate."""
    low, high = own.likely
    if low < high:
        yield band(
            f"{run.name}/range", [low, high], bottom, top, RED, f"as good: {signed(low, 1)} to {signed(high, 1)}"
        )
    if found := run.history.estimates:
        for name, mean, colour in (("lambda1", found.log1.mean, GREEN), ("lambda2", found.log2.mean, PURPLE)):
            if math.isfinite(mean):
                ends, legend = (np.full(2, mean), np.array([bottom, top])), f"{SYMBOLS[name]}: {signed(mean)}"
                yield Line(f"{run.name}/{name}", *ends, colour, legend, dashed=name == "lambda1")


def estimates(shown: Sequence[Shown], names: Sequence[str] = ("lambda2", "lambda1")) -> Plot:
    """Overlaid runs show only the last of the named estimators."""
    series: list[Series] = []
    for run in shown:
        if len(shown) > 1:
            series += _histogram(run, names[-1], run.colour, f"{run.name}, ")
        else:
            for name in names:
                series += _histogram(run, name, BLUE if name == "lambda1" else ORANGE, "")
    if any(each.key.endswith("/mean") for each in series):
        series.append(Line("/mean", *NO_POINTS, GREY, "mean", dashed=True, width=1))
    return Plot(tuple(series), LOG_LAMBDA, Axis("Networks", counts=True))


def _histogram(run: Shown, name: str, colour: str, prefix: str) -> Iterator[Series]:
    if not len(values := getattr(run.history.estimates, name, np.empty(0))):
        return
    summary, logs = LogSummary.of(values), np.log10(values[values > 0])
    bins = np.floor(logs / BIN) if len(logs) else np.array([-12])
    edges = BIN * np.arange(bins.min() - 1, bins.max() + 3)
    counts = np.histogram(logs, edges)[0]
    legend = f"{prefix}{SYMBOLS[name]}: {_in_words(summary)}"
    bars = histogram(f"{run.name}/{name}", edges, counts, colour, legend, dashed=name == "lambda2")
    yield replace(bars, symbol=run.symbol)
    if len(logs):
        mean = segment(f"{run.name}/{name}/mean", (summary.mean, summary.mean), (0, 1.1 * counts.max()), colour)
        yield replace(mean, symbol=run.symbol)


def _in_words(summary: LogSummary) -> str:
    parts = []
    if math.isfinite(summary.mean):
        parts.append(signed(summary.mean) + (f" ± {summary.sd:.2f}" if math.isfinite(summary.sd) else ""))
    if summary.zero:
        parts.append(f"{summary.zero} at zero")
    return ", ".join(parts)


def gamma(shown: Sequence[Shown]) -> Plot:
    series: list[Series] = []
    for place, (run, course, colour, prefix) in enumerate(_courses(shown, PURPLE)):
        legend, ends = f"{prefix}γ = {course.gamma[-1]:.1f} of {course.weights}", (0, course.epochs[-1])
        series.append(Line(f"{run.name}/gamma", course.epochs, course.gamma, colour, legend, symbol=run.symbol or "o"))
        series.append(segment(f"{run.name}/all", ends, (course.weights,) * 2, GREY, "" if place else "all and none"))
        series.append(segment(f"{run.name}/none", ends, (0, 0), GREY))
    return Plot(tuple(series), Axis("Epoch"), Axis("γ"))


def evidence(shown: Sequence[Shown]) -> Plot:
    series: list[Series] = []
    for run, course, colour, prefix in _courses(shown, BLUE):
        legend, symbol = f"{prefix}log₁₀ λ = {signed(course.log_lambda[-1])}", run.symbol or "o"
        series.append(Line(f"{run.name}/lambda", course.epochs, course.log_lambda, colour, legend, symbol=symbol))
    return Plot(tuple(series), Axis("Epoch"), LOG_LAMBDA)


def _courses(shown: Sequence[Shown], colour: str) -> Iterator[tuple[Shown, Evidence, str, str]]:
    """Yield each run that has a course of the evidence, that course, its colour and its legend's start."""
    for run in shown:
        if (course := run.history.evidence) and len(course.epochs):
            yield (run, course, colour, "") if len(shown) == 1 else (run, course, run.colour, f"{run.name}, ")
