"""Which inputs the model leans on, and which parts of a waveform."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pyqtgraph as pg

from wdgui.data.table import Column, Table
from wdgui.model.importance import Importance
from wdgui.plots.plot import BLUE, GREY, RUN_COLOURS, Plot, Shown, faded, with_unit
from wdgui.run.history import History

MOST_BARS, LONGEST_NAME = 15, 18


def shortened(name: str, length: int = LONGEST_NAME) -> str:
    """Return a name on one line. A long one loses its middle, since its end often tells it from the others."""
    name = " ".join(name.split())
    return name if len(name) <= length else f"{name[: length // 2]}…{name[1 - (length + 1) // 2 :]}"


class RisePlot(Plot):
    importance: Importance | None = None

    def show_importance(self, importance: Importance | None, target: int = 0) -> None:
        self.importance = importance
        self.forget_zoom()
        self.draw([Shown("importance", BLUE, History(), target=target)] if importance else [])

    def compose(self, shown: Sequence[Shown]) -> None:
        if self.importance:
            features, target = self.importance.features, shown[0].target
            label = (
                "Rise in log loss" if features.classes else with_unit("Rise in error", features.target_units[target])
            )
            self.compose_rise(self.importance, target, label)

    def compose_rise(self, importance: Importance, target: int, label: str) -> None:
        raise NotImplementedError


class ImportancePlot(RisePlot):
    heading = "Importance of the inputs"
    first = 0  # the rank of the top bar

    def numbers(self) -> Table:
        """Return every input under its whole name, and not only the bars in view."""
        if not (importance := self.importance):
            return super().numbers()
        target = self._shown[0].target
        ranked, unit = importance.ranking(target), importance.features.target_units[target]
        names = Column("input", np.array([importance.inputs[index].name for index in ranked], object))
        rise, margin = importance.rise[ranked, target], importance.margin[ranked, target]
        return Table(self.heading, (names, Column("rise", rise, unit), Column("margin_95", margin, unit)))

    def compose_rise(self, importance: Importance, target: int, label: str) -> None:
        ranked, total = importance.ranking(target)[self.first : self.first + MOST_BARS], len(importance.inputs)
        ranks, rise, margin = np.arange(len(ranked)), importance.rise[ranked, target], importance.margin[ranked, target]
        self.name_axes(label, f"Ranks {self.first + 1}–{self.first + len(ranked)} of {total:,}" * (len(ranked) < total))
        bars = self.item("bars", "", lambda: pg.BarGraphItem(x0=0, y=[0], height=1, width=[0]))
        bars.setOpts(x0=0, y=ranks, height=0.7, width=rise, brush=faded(BLUE, 150), pen=pg.mkPen(None))
        ends = np.column_stack([rise - margin, rise + margin, np.full(len(rise), np.nan)])
        self.line("margins", ends.ravel(), np.repeat(ranks, 3), GREY)
        self.points("rise", rise, ranks, BLUE)
        self.guide("zero", 0, 90)
        names = [shortened(importance.inputs[index].name) for index in ranked]
        self.plotItem.getAxis("left").setTicks([list(enumerate(names))])
        self.plotItem.getAxis("left").stand_for([importance.inputs[index].name for index in ranked])
        self.plotItem.vb.invertY()
        spare = max(0, 3 - len(ranked)) / 2
        self.plotItem.vb.setYRange(-0.6 - spare, len(ranked) - 0.4 + spare, padding=0)


class AlongPlot(RisePlot):
    heading = "Importance along the samples"

    def compose_rise(self, importance: Importance, target: int, label: str) -> None:
        self.name_axes("Sample", label)
        for number, (along, colour) in enumerate(zip(importance.along, cycle(RUN_COLOURS))):
            rise, margin, edges = along.rise[:, target], along.margin[:, target], along.edges - 0.5
            name = shortened(along.name) * (len(importance.along) > 1)
            steps = np.repeat(edges, 2)[1:-1], np.repeat(rise, 2)
            self.line(f"{number}/rise", *steps, colour, name, fillLevel=0, brush=faded(colour, 60))
            ends = np.column_stack([rise - margin, rise + margin, np.full(len(rise), np.nan)])
            self.line(f"{number}/margins", np.repeat((edges[:-1] + edges[1:]) / 2, 3), ends.ravel(), colour, width=1)
            if not name:
                curve = along.mean_curve - along.mean_curve.min()
                curve *= rise.max() / (curve.max() or 1)
                self.line("curve", np.arange(len(curve)), curve, GREY, "mean curve", dashed=True, width=1)
