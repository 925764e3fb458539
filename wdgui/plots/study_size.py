"""The validation error against the number of training rows."""

from collections.abc import Sequence

import numpy as np

from wdgui.plots.plot import BLUE, ORANGE, Plot, Shown, with_unit
from wdgui.run.history import History
from wdgui.studies.size.results import METHODS, Result

NUDGE = 0.004  # in decades, so that the two methods' limits do not hide each other


class SizePlot(Plot):
    heading = "Validation error against training rows, with 95% limits"
    awaiting = "Networks are trained on more and more of the rows."
    results: Sequence[Result] = ()

    def draw_results(self, results: Sequence[Result]) -> None:
        self.results = results
        self.draw([Shown("study", BLUE, History())] if results else [])

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Training rows", with_unit("RMSE", self.results[0].error_unit), log="xy")
        for (method, label), colour, nudge in zip(METHODS.items(), (ORANGE, BLUE), (-NUDGE, NUDGE), strict=True):
            rows = np.log10([result.rows for result in self.results]) + nudge
            value, low, high = np.log10([list(vars(result.rmse(method)).values()) for result in self.results]).T
            bars = np.column_stack([low, high, np.full_like(low, np.nan)]).ravel()
            self.line(method, rows, value, colour, label)
            self.line(f"{method}/limits", np.repeat(rows, 3), bars, colour, width=1)
            self.points(f"{method}/points", rows, value, colour, size=8)
