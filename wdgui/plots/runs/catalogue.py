"""The plots of a run by name, and which of them apply to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from wdgui.model.likelihoods import TargetKind
from wdgui.plots.description import Plot
from wdgui.plots.runs import classification, curves, outputs, profile, regression, weight_decay
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import History
from wdgui.words import with_unit


@dataclass(frozen=True)
class RunPlot:
    compose: Callable[[Sequence[Shown]], Plot]
    title: str
    placeholder: str = "Drawn when training ends."
    needs: str = ""  # the part of a History that it draws, where only some methods leave one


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
    "course": RunPlot(regression.course, "Measured (points) and predicted (line)"),
    "pulls": RunPlot(regression.pulls, "Pulls"),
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
        fit=("agreement", "residuals", "course", "pulls"),
        rise=partial(with_unit, "Rise in error"),
        profiles=profile.of_values,
        output=lambda target: target,
    ),
    TargetKind.CLASSES: TargetPlots(
        fit=("confusion", "roc", "probabilities"),
        rise=lambda _: "Rise in log loss",
        profiles=profile.of_probabilities,
        output=lambda _: -1,
    ),
}


def target_plots(history: History) -> TargetPlots:
    return TARGET_PLOTS[history.likelihood.kind]


def applies(name: str, shown: Shown) -> bool:
    history = shown.history
    if name == "pulls":
        return bool(shown.run and shown.run.model.features.uncertainty)
    if any(name in plots.fit for plots in TARGET_PLOTS.values()):
        return name in target_plots(history).fit
    return not PLOTS[name].needs or getattr(history, PLOTS[name].needs) is not None


def describe(name: str, shown: Sequence[Shown]) -> Plot:
    """Return the named plot of runs with one kind of target. It has no series unless it applies to one of them."""
    entry = PLOTS[name]
    plot = entry.compose(shown) if any(applies(name, each) for each in shown) else Plot()
    return replace(plot, title=plot.title or entry.title, placeholder=entry.placeholder)
