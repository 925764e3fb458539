"""The figures that apply to a run, each with its caption."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wdgui.plots.description import Plot
from wdgui.plots.runs.catalogue import describe, target_plots
from wdgui.plots.runs.importance import along, ranking
from wdgui.plots.runs.response import averaging, design_of
from wdgui.plots.runs.shown import POINTS_A_CLASS, Shown
from wdgui.plots.runs.solutions import solution_plot
from wdgui.plots.sweeps import method_choices
from wdgui.report.contents import Contents

MOST_TARGETS = 4  # that get figures of their own
OF_TRAINING = ("errors", "weights", "trace", "estimates", "gamma", "evidence")
CAPTIONS = {
    "response": "Measured {target} (points), and the model's curve for each group{averaging}.",
    "confusion": "Confusion matrix of {rows}. A cell is as dark as its share of its true class.",
    "roc": "ROC curve of {rows}, beside that of a logistic regression. Dots mark thresholds of the probability.",
    "probabilities": "Predicted probabilities of {rows}, by true class.",
    "threshold": "The training rows as predicted when held out, by true class. The dashed line is the threshold.",
    "efficiency": "Efficiency on {rows}, with binomial 95% limits.",
    "histogram": "Histogram of the residuals of {target} on {rows}.",
    "levels": "Predictions of {target} on {rows}. Dashed lines mark the true levels.",
    "resolution": "Bias, σ and FWHM of {target} at each level, on {rows}, with 95% limits of the first two.",
    "curve_map": "Each curve's distance within the principal components, and beside them. Odd ones pass a dashed line.",
    "agreement": "Predicted against measured {target}. The dashed line marks equality.",
    "residuals": "Held-out residuals of {target} against its prediction.",
    "course": "Measured (points) and predicted (line) {target}.",
    "pulls": "Residuals of {rows} over their stated uncertainties. The dashed curve is what these lead one to expect.",
    "outputs": f"One output against the other for {{rows}}, with up to {POINTS_A_CLASS} points a class.",
    "errors": "Error while training, without the penalty: the mean over the networks.",
    "weights": "Norm of the weights while training: the mean over the networks.",
    "trace": "Training and validation error against the weight decay λ, with 95% limits.",
    "methods": "Validation error against λ, with each method's choice. One without a λ is a level line.",
    "estimates": "Estimates of λ from the early-stopped networks. Dashed lines mark the means.",
    "gamma": "The effective number of parameters γ, between 0 and the number of weights (dashed).",
    "evidence": "The weight decay λ as the evidence re-estimates it.",
}


@dataclass(frozen=True)
class Picture:
    plot: Plot
    caption: str
    of_training: bool = False  # so it stands with the account of the training, and not with the result

    @property
    def address(self) -> str:
        """Draw the figure as a data: URL, in which none of its text can act on the page."""
        from wdgui.plots.paper import rendered

        return f"data:image/svg+xml;base64,{b64encode(rendered(self.plot, '.svg')).decode()}"


def pictures(contents: Contents) -> Iterator[Picture]:
    """Describe one figure at each step. It is drawn as the page is written."""
    for plots, of_training in ((_of_the_result(contents), False), (_of_the_training(contents), True)):
        yield from (Picture(replace(plot, title=""), caption, of_training) for plot, caption in plots if plot.series)


def _of_the_training(contents: Contents) -> Iterator[tuple[Plot, str]]:
    yield method_choices(contents.methods), CAPTIONS["methods"]
    for name in OF_TRAINING:
        yield describe(name, [Shown.of(contents.run)]), CAPTIONS[name]


def _of_the_result(contents: Contents) -> Iterator[tuple[Plot, str]]:
    run, features, importance = contents.run, contents.run.model.features, contents.importance
    kind, rows = target_plots(run.history), f"the {run.evaluation.basis} rows"
    for index, target in enumerate(features.targets[:MOST_TARGETS]):
        shown = replace(Shown.of(run, index), curve=contents.curve)
        for name in kind.fit:
            if name != "curve_map" or not index:
                caption = CAPTIONS[name].format(rows=rows, target=target, averaging=averaging(design_of(run)))
                yield describe(name, [shown]), caption
        if len(importance.inputs) > 1:
            yield ranking(importance, index, kind.rise), f"Permutation importance for {target}. {importance.caption}"
        caption = f"Permutation importance for {target} along the waveform, with 95% error bars."
        yield along(importance, index, kind.rise), caption
    for target, plot in zip(features.targets[:MOST_TARGETS], contents.forecasts, strict=False):
        yield plot, f"The last values of {target}, and its forecast with the 95% interval of each step."
    if contents.answer:
        plot = solution_plot(run, contents.answer)
        yield plot, f"{plot.title or plot.y.label} around the inputs that were solved for, with any others held there."
    yield describe("outputs", [Shown.of(run)]), CAPTIONS["outputs"].format(rows=rows)
