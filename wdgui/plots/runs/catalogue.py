"""The plots of a run by name, and which of them apply to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import cycle

from wdgui.model.likelihoods import TargetKind
from wdgui.plots.colours import SYMBOLS
from wdgui.plots.description import Plot
from wdgui.plots.labels import elided
from wdgui.plots.runs import (
    classification,
    curve_map,
    curves,
    levels,
    outputs,
    profile,
    regression,
    response,
    weight_decay,
    working_point,
)
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import History
from wdgui.run.record import Run
from wdgui.words import with_unit


class Shape(Enum):
    """Of the room that suits a plot."""

    ANY = auto()
    SQUARE = auto()
    WIDE = auto()


@dataclass(frozen=True)
class RunPlot:
    compose: Callable[[Sequence[Shown]], Plot]
    brief: str  # its name on a small tab
    title: str
    placeholder: str = "Drawn when training ends."
    needs: str = ""  # the part of a History that it draws, where only some methods leave one
    suits: Callable[[Run, int], object] | None = None  # whether a finished run has it for a target, where not all do
    shape: Shape = Shape.ANY


_ESTIMATES = "Each early-stopped network gives an estimate.", "estimates"
_EVIDENCE = "The evidence is computed once the fit has settled.", "evidence"
PLOTS = {
    "errors": RunPlot(curves.errors, "Errors", "Error while training", "The errors fall as the networks learn."),
    "weights": RunPlot(curves.weights, "Weights", "Size of the weights", "Weight decay holds the weights small."),
    "trace": RunPlot(
        weight_decay.trace,
        "Trace",
        "Error against λ, with 95% limits",
        "Networks are trained at each value of λ.",
        "trace",
    ),
    "estimates": RunPlot(weight_decay.estimates, "Estimates", "Estimates of λ", *_ESTIMATES),
    "lambda1": RunPlot(partial(weight_decay.estimates, names=["lambda1"]), "λ₁", "λ̂₁ = ‖∇E₀‖ / ‖∇R‖", *_ESTIMATES),
    "lambda2": RunPlot(
        partial(weight_decay.estimates, names=["lambda2"]), "λ₂", "λ̂₂ = max(0, −∇E₀·∇R / ‖∇R‖²)", *_ESTIMATES
    ),
    "gamma": RunPlot(weight_decay.gamma, "γ", "γ: well-determined weights", *_EVIDENCE),
    "evidence": RunPlot(weight_decay.evidence, "Evidence", "λ by the evidence", *_EVIDENCE),
    "agreement": RunPlot(regression.agreement, "Agreement", "Predicted against measured", shape=Shape.SQUARE),
    "residuals": RunPlot(regression.residuals, "Residuals", "Residuals"),
    "course": RunPlot(
        regression.course,
        "Fitted line",
        "Measured and predicted",
        suits=lambda run, _: regression.has_course(run),
        shape=Shape.WIDE,
    ),
    "response": RunPlot(
        response.response, "Curves", "Fitted curves", suits=lambda run, _: response.design_of(run), shape=Shape.WIDE
    ),
    "histogram": RunPlot(regression.distribution, "Histogram", "Histogram of residuals"),
    "levels": RunPlot(levels.spectrum, "Levels", "Predictions at each level", suits=levels.levels_of),
    "resolution": RunPlot(levels.resolution, "Widths", "Bias and width at each level", suits=levels.levels_of),
    "pulls": RunPlot(regression.pulls, "Pulls", "Pulls", suits=lambda run, _: run.model.features.uncertainty),
    "curve_map": RunPlot(
        curve_map.distances, "Map", "Map of the curves", "Working…", suits=lambda run, _: run.model.features.waveforms
    ),
    "threshold": RunPlot(
        working_point.threshold, "Threshold", "Threshold", suits=lambda run, _: working_point.has_threshold(run)
    ),
    "efficiency": RunPlot(
        working_point.efficiency,
        "Efficiency",
        "Efficiency, with 95% limits",
        "Working…",
        suits=lambda run, _: run.classes,
    ),
    "confusion": RunPlot(classification.confusion, "Confusion", "Confusion matrix, held-out rows", shape=Shape.SQUARE),
    "roc": RunPlot(classification.roc, "ROC", "ROC curve"),
    "probabilities": RunPlot(classification.probabilities, "Probabilities", "Probabilities, by true class"),
    "outputs": RunPlot(outputs.outputs, "Outputs", outputs.TITLE),
}
OF_TRAINING = {"errors", "weights", "trace", "estimates", "lambda1", "lambda2", "gamma", "evidence"}
OVERLAYING = {*OF_TRAINING, "agreement", "residuals", "roc"}  # the others show only the run in focus


@dataclass(frozen=True)
class TargetPlots:
    """All in which the plots differ between kinds of target."""

    fit: tuple[str, ...]
    rise: Callable[[str], str]  # from the target's unit to the label of an input's importance
    profiles: Callable[[Sequence[profile.Profile], int], list[Plot]]
    output: Callable[[int], int]  # from a target to the output by which measured curves are put in order


TARGET_PLOTS = {
    TargetKind.NUMBERS: TargetPlots(
        fit=("response", "agreement", "residuals", "course", "histogram", "levels", "resolution", "pulls", "curve_map"),
        rise=lambda unit: with_unit("Rise in error", "percentage points" if unit == "%" else unit),
        profiles=profile.of_values,
        output=lambda target: target,
    ),
    TargetKind.CLASSES: TargetPlots(
        fit=("confusion", "roc", "probabilities", "threshold", "efficiency", "curve_map"),
        rise=lambda _: "Rise in log loss",
        profiles=profile.of_probabilities,
        output=lambda _: -1,
    ),
}


def target_plots(history: History) -> TargetPlots:
    return TARGET_PLOTS[history.likelihood.kind]


def applies(name: str, shown: Shown) -> bool:
    entry, history = PLOTS[name], shown.history
    if any(name in plots.fit for plots in TARGET_PLOTS.values()) and name not in target_plots(history).fit:
        return False
    if entry.suits:
        return bool(shown.run and entry.suits(shown.run, shown.target))
    return not entry.needs or getattr(history, entry.needs) is not None


def describe(name: str, shown: Sequence[Shown]) -> Plot:
    """Return the named plot of runs with one kind of target. It has no series unless it applies to one of them."""
    entry = PLOTS[name]
    if len(shown) > 1:
        shown = [replace(each, symbol=symbol) for each, symbol in zip(shown, cycle(SYMBOLS))]
    plot = entry.compose(shown) if any(applies(name, each) for each in shown) else Plot()
    whose = f" ({elided(shown[0].name)})" if shown[1:] and name not in OVERLAYING else ""
    return replace(plot, title=(plot.title or entry.title) + whose, placeholder=entry.placeholder)
