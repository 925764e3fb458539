"""A small preview of a schedule: λ against the epoch."""

from collections.abc import Sequence

import numpy as np

from wdgui.plots.plot import PURPLE, Plot, Shown
from wdgui.run.history import History
from wdgui.settings.stages import Plan

POINTS = 400


class SchedulePreview(Plot):
    """Draws the fastest fall, in which every check lowers λ. A dashed line marks the epoch ceiling."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of λ against the epoch")
        self.setMinimumSize(0, 0)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.layout.setContentsMargins(0, 6, 14, 0)
        small = self.font()
        small.setPointSizeF(small.pointSizeF() * 0.85)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setTickFont(small)

    def preview(self, plan: Plan, ceiling: int, label: str) -> None:
        self._plan, self._ceiling, self._label = plan, ceiling, label
        self.draw([Shown("preview", PURPLE, History())])

    def compose(self, shown: Sequence[Shown]) -> None:
        first, last = self._plan.stages[0], self._plan.stages[-1]
        ends = min(first.first, self._ceiling) / 2, max(self._ceiling, last.first + last.every)
        epochs = np.geomspace(*ends, POINTS)
        self.name_axes("", self._label, log="xy")
        self.plotItem.setTitle(None)
        self.line("λ", np.log10(epochs), np.log10(np.maximum(self._plan.fastest(epochs), 1e-30)), PURPLE)
        self.guide("ceiling", np.log10(self._ceiling), 90)
