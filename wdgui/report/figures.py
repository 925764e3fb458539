"""The figures that apply to a run, each with its caption."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from wdgui.plots.classes import POINTS_A_CLASS, ClassPlot
from wdgui.plots.classification import ConfusionPlot, ProbabilityPlot, RocPlot
from wdgui.plots.curves import ErrorPlot, NormPlot
from wdgui.plots.estimates import EstimatesPlot
from wdgui.plots.evidence import EvidenceLambdaPlot, GammaPlot
from wdgui.plots.figure import Figure
from wdgui.plots.fit import AgreementPlot, ResidualPlot
from wdgui.plots.importance import AlongPlot, ImportancePlot, RisePlot
from wdgui.plots.plot import BLUE, Plot, Shown
from wdgui.plots.residuals import MarkedCourse
from wdgui.plots.saving import rendered
from wdgui.plots.trace import TracePlot
from wdgui.report.contents import Contents

MOST_TARGETS = 4  # that get figures of their own

Planned = tuple[Callable[[], Plot], int, str]  # a plot, its target and its caption


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str

    @property
    def address(self) -> str:
        """Paint the figure as a data: URL, in which none of its text can act on the page."""
        return f"data:image/svg+xml;base64,{b64encode(rendered(self.figure, '.svg', titled=False)).decode()}"


def pictures(contents: Contents) -> Iterator[Picture]:
    """Lay out one figure at each step. Painting it is left to the thread that writes the page."""
    run = contents.run
    for kind, target, caption in (*_of_fit(contents), *_of_training(contents)):
        plot = kind()
        if isinstance(plot, MarkedCourse):
            plot.curve = contents.curve
        if isinstance(plot, RisePlot):
            plot.show_importance(contents.importance, target)
        else:
            plot.draw([Shown(run.name, BLUE, run.history, run, target)])
        figure = plot.figure()
        plot.close()
        plot.deleteLater()
        if figure.marks:
            yield Picture(figure, caption)


def _of_fit(contents: Contents) -> Iterator[Planned]:
    run, features = contents.run, contents.run.model.features
    rows = f"the {run.evaluation.basis} rows"
    if run.classes:
        yield ConfusionPlot, 0, f"Confusion matrix of {rows}. A cell is as dark as its share of its true class."
        yield RocPlot, 0, f"ROC curve of {rows}, beside that of a logistic regression."
        yield ProbabilityPlot, 0, f"Predicted probabilities of {rows}, by true class."
    for target, name in enumerate(features.targets[:MOST_TARGETS]):
        if not run.classes:
            yield AgreementPlot, target, f"Predicted against measured {name}. The dashed line marks equality."
            yield ResidualPlot, target, f"Residuals of {name} against its prediction."
            if features.time or features.lags or len(features.inputs) == 1:
                yield MarkedCourse, target, f"Measured (points) and predicted (line) {name}."
        if len(contents.importance.inputs) > 1:
            yield ImportancePlot, target, f"Permutation importance for {name}. {contents.importance.caption}"
        if contents.importance.along:
            yield AlongPlot, target, f"Permutation importance for {name} along the samples, with 95% error bars."
    if len(run.evaluation.scores) == 2:
        yield ClassPlot, 0, f"One output against the other for {rows}, with up to {POINTS_A_CLASS} points a class."


def _of_training(contents: Contents) -> Iterator[Planned]:
    history = contents.run.history
    if history.curves:
        yield ErrorPlot, 0, "Error while training, without the penalty: the mean over the networks."
        yield NormPlot, 0, "Norm of the weights while training: the mean over the networks."
    if history.trace:
        yield TracePlot, 0, "Training and validation error against the weight decay λ, with 95% limits."
    if history.estimates:
        yield EstimatesPlot, 0, "Estimates of λ from the early-stopped networks. Dashed lines mark the means."
    if history.evidence:
        yield GammaPlot, 0, "The effective number of parameters γ, between 0 and the number of weights (dashed)."
        yield EvidenceLambdaPlot, 0, "The weight decay λ as the evidence re-estimates it."
