"""The plots of a run by name, and which of them apply to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from wdgui.model.likelihoods import TargetKind
from wdgui.plots.description import Plot
from wdgui.plots.runs import (
    classification,
    curve_map,
    curves,
    levels,
    outputs,
    profile,
    regression,
    weight_decay,
    working_point,
)
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import History
from wdgui.run.record import Run
from wdgui.words import with_unit


@dataclass(frozen=True)
class RunPlot:
    compose: Callable[[Sequence[Shown]], Plot]
    title: str
    placeholder: str = "Drawn when training ends."
    needs: str = ""  # the part of a History that it draws, where only some methods leave one
    suits: Callable[[Run, int], object] | None = None  # whether a finished run has it for a target, where not all do


_ESTIMATES = "Each early-stopped network gives an estimate.", "estimates"
_EVIDENCE = "The evidence is computed once the fit has settled.", "evidence"
PLOTS = {
    "errors": RunPlot(curves.errors, "Error while training", "Press Train to see the errors fall."),
    "weights": RunPlot(curves.weights, "Size of the weights", "Weight decay holds the weights small."),
    "trace": RunPlot(
        weight_decay.trace, "Error against λ, with 95% limits", "Networks are trained at each value of λ.", "trace"
    ),
    "estimates": RunPlot(weight_decay.estimates, "Estimates of λ", *_ESTIMATES),
    "lambda1": RunPlot(partial(weight_decay.estimates, names=["lambda1"]), "λ̂₁ = ‖∇E₀‖ / ‖∇R‖", *_ESTIMATES),
    "lambda2": RunPlot(partial(weight_decay.estimates, names=["lambda2"]), "λ̂₂ = max(0, −∇E₀·∇R / ‖∇R‖²)", *_ESTIMATES),
    "gamma": RunPlot(weight_decay.gamma, "γ: the weights that the data determine", *_EVIDENCE),
    "evidence": RunPlot(weight_decay.evidence, "λ as the evidence re-estimates it", *_EVIDENCE),
    "agreement": RunPlot(regression.agreement, "Predicted against measured"),
    "residuals": RunPlot(regression.residuals, "Residuals"),
    "course": RunPlot(
        regression.course, "Measured (points) and predicted (line)", suits=lambda run, _: regression.has_course(run)
    ),
    "histogram": RunPlot(regression.distribution, "Histogram of residuals"),
    "levels": RunPlot(levels.spectrum, "Predictions, and the true levels (dashed)", suits=levels.levels_of),
    "resolution": RunPlot(levels.resolution, "Bias and width at each level", suits=levels.levels_of),
    "pulls": RunPlot(regression.pulls, "Pulls", suits=lambda run, _: run.model.features.uncertainty),
    "curve_map": RunPlot(
        curve_map.distances, "Map of the curves", "Working…", suits=lambda run, _: run.model.features.waveforms
    ),
    "threshold": RunPlot(working_point.threshold, "Threshold", suits=lambda run, _: working_point.has_threshold(run)),
    "efficiency": RunPlot(working_point.efficiency, "Efficiency, with 95% limits", suits=lambda run, _: run.classes),
    "confusion": RunPlot(classification.confusion, "Confusion matrix of held-out rows"),
    "roc": RunPlot(classification.roc, "ROC curve"),
    "probabilities": RunPlot(classification.probabilities, "Probabilities, by true class"),
    "outputs": RunPlot(outputs.outputs, outputs.TITLE),
}


@dataclass(frozen=True)
class TargetPlots:
    """All in which the plots differ between kinds of target."""

    fit: tuple[str, ...]
    rise: Callable[[str], str]  # from the target's unit to the label of an input's importance
    profiles: Callable[[Sequence[profile.Profile], int], list[Plot]]
    output: Callable[[int], int]  # from a target to the output by which measured curves are put in order


TARGET_PLOTS = {
    TargetKind.NUMBERS: TargetPlots(
        fit=("agreement", "residuals", "course", "histogram", "levels", "resolution", "pulls", "curve_map"),
        rise=partial(with_unit, "Rise in error"),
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
    plot = entry.compose(shown) if any(applies(name, each) for each in shown) else Plot()
    return replace(plot, title=plot.title or entry.title, placeholder=entry.placeholder)
