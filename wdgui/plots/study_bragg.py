"""The slides' Figures 1 to 4: the usual views of a run, each for one case of the Bragg study."""

from collections.abc import Sequence

import numpy as np

from wdgui.data.bragg import ENERGIES, PEAKS, TARGETS
from wdgui.plots.classes import POINTS_A_CLASS, ClassPlot
from wdgui.plots.curves import ErrorPlot, NormPlot
from wdgui.plots.plot import BLUE, GREY, RED, Plot, Shown
from wdgui.run.history import History
from wdgui.studies.bragg.cases import Case
from wdgui.studies.bragg.results import Result

HEIGHT = 0.3  # decades of RMSE above the Bayes error, so that the cases compare
MARGIN_STEPS = 2.5  # between classes


class CaseView(Plot):
    """Goes before one of the usual plots. `result` is None until its case has finished."""

    awaiting = "This case has not run yet."
    result: Result | None = None

    def __init__(self, case: Case, label: str) -> None:
        self.case, self.heading = case, f"{label}: {case.name}"
        super().__init__()

    def draw_case(self, result: Result | None, live: History | None) -> None:
        if result and result is self.result:
            return
        self.result, history = result, result.history if result else live
        self.draw([Shown("case", BLUE, history)] if history and history.curves else [])


class CaseErrorPlot(CaseView, ErrorPlot):
    def compose(self, shown: Sequence[Shown]) -> None:
        super().compose(shown)
        if result := self.result:
            at, last = result.minimum, result.history.curves[-1].epochs[-1]
            floor, lowest = np.log10([result.bayes_error, at.mean]) / 2
            self.line("bayes", [0, np.log10(last)], [floor, floor], GREY, "Bayes error", dashed=True, width=1)
            self.points("minimum", [np.log10(max(at.epoch, 1))], [lowest], RED, "minimum", 8).setZValue(1)
            self.plotItem.vb.setYRange(floor, max(floor + HEIGHT, lowest + HEIGHT / 2))


class CaseNormPlot(CaseView, NormPlot):
    pass


class CaseClassPlot(CaseView, ClassPlot):
    """The first network's outputs on its validation curves, at its lowest validation error."""

    awaiting = "This case has not finished yet."

    def __init__(self, case: Case, label: str, zoomed: bool, limit: int = POINTS_A_CLASS) -> None:
        super().__init__(case, label)
        self.set_view(limit, zoomed)

    def draw_case(self, result: Result | None, live: History | None) -> None:
        self.given = (result.classes, TARGETS) if result else None
        super().draw_case(result, None)

    def compose(self, shown: Sequence[Shown]) -> None:
        """Give all cases one range, so that their clouds compare."""
        super().compose(shown)
        ranges = []
        for values in (ENERGIES, PEAKS):
            margin = MARGIN_STEPS * (values[1] - values[0])
            ranges.append((values[-2 if self.zoomed else 0] - margin, values[-1] + margin))
        self.plotItem.vb.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
