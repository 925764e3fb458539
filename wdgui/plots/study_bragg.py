"""The slides' Figures 1 to 4: the usual views of a run, each for one case of the Bragg study."""

from collections.abc import Sequence

import numpy as np

from wdgui.data.bragg import TARGETS
from wdgui.plots.classes import POINTS_A_CLASS, ClassPlot
from wdgui.plots.curves import ErrorPlot, NormPlot
from wdgui.plots.plot import BLUE, GREY, RED, Shown
from wdgui.run.history import History
from wdgui.studies.bragg.cases import Case
from wdgui.studies.bragg.results import Result


class CaseView:
    """Mixed into a plot. `result` is None until its case has finished."""

    awaiting = "This case has not run yet."
    result: Result | None = None

    def __init__(self, case: Case, label: str) -> None:
        self.case, self.heading = case, f"{label}: {case.name}"
        super().__init__()

    def draw(self, shown: Sequence[Shown]) -> None:
        super().draw(shown)  # type: ignore[misc]

    def draw_case(self, result: Result | None, live: History | None) -> None:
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


class CaseNormPlot(CaseView, NormPlot):
    pass


class CaseClassPlot(CaseView, ClassPlot):
    """The first network's outputs on its validation curves, at its lowest validation error."""

    awaiting = "This case has not finished yet."

    def __init__(self, case: Case, label: str, zoomed: bool, limit: int = POINTS_A_CLASS) -> None:
        super().__init__(case, label)
        self.set_view(limit, zoomed)

    def draw_case(self, result: Result | None, live: History | None) -> None:
        if result is not self.result:
            self._given = (result.classes, TARGETS) if result else None
            super().draw_case(result, None)
