"""The result of predicting a file: its warnings, its plots and its rows."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wdgui.gui.controls.building import hbox, hidden, holding, narrow_list, refill, split, vbox
from wdgui.gui.controls.labels import Alert, localised
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.tabs.data.grid import DISPLAY, Grid, TableModel
from wdgui.plots.description import Plot
from wdgui.plots.predictions import prediction_plots
from wdgui.prediction.shown import ShownRows
from wdgui.prediction.tables import Prediction
from wdgui.run.record import Run
from wdgui.tables.table import Table


@dataclass(frozen=True, eq=False)
class Result:
    """All that is shown, made in a worker."""

    prediction: Prediction
    rows: ShownRows
    plots: list[list[Plot]]  # for each target

    @classmethod
    def of(cls, run: Run, prediction: Prediction) -> "Result":
        plots = [prediction_plots(run, prediction, target) for target in range(len(run.model.features.targets))]
        return cls(prediction, ShownRows.of(run, prediction), plots)


class RoundedModel(TableModel):
    """Shows the predictions to the digits that each row supports."""

    shown: ShownRows | None = None

    def data(self, index: Any, role: int = DISPLAY) -> Any:
        text = role == DISPLAY and self.shown and self.shown.rounded(self._columns[index.column()], index.row())
        return localised(text) if text else super().data(index, role)


class ResultView(QWidget):
    """The identifying columns have a grid of their own, which stays put while the others scroll."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._result: Result | None = None
        self.warning, self.target = hidden(Alert()), narrow_list("The target to plot", 20)
        refill(self.target, run.model.features.targets)
        self.target.setVisible(self.target.count() > 1)
        self.target.currentIndexChanged.connect(self._draw)
        self.plots = PlotView("The predictions"), PlotView("The residuals")
        self._above = hidden(holding(vbox(hbox(self.target, None), (hbox(*self.plots), 1))))
        self._keys, self._rows = TableModel(), RoundedModel()
        self.keys = hidden(Grid("What each row is", self._keys))
        self.grid = Grid("The rows with their predictions", self._rows)
        self.grid.horizontalHeader().setStretchLastSection(True)  # the reasons
        self.keys.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for one, other in ((self.keys, self.grid), (self.grid, self.keys)):
            one.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that both show the same rows
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        self.keys.setSelectionMode(Grid.SelectionMode.NoSelection)
        rows = holding(hbox(self.keys, (self.grid, 1), spacing=0))
        self.setLayout(vbox(self.warning, (split(self._above, rows, sizes=(1300, 1000), upright=True), 1)))

    def take(self, result: Result | None) -> None:
        self._result = result
        self.setVisible(result is not None)
        self.warning.say("\n".join(each.text for each in result.prediction.warnings) if result else "")
        rows = self._rows.shown = result.rows if result else None
        self._rows.take(Table("", (*rows.results, *rows.others, rows.reasons) if rows else ()))
        self._keys.take(Table("", rows.identifying if rows else ()))
        has_keys = self._keys.columnCount() > 0
        self.keys.setVisible(has_keys)
        self.grid.verticalHeader().setVisible(not has_keys)
        for grid in (self.keys, self.grid):
            grid.fit_columns()
        across = self.keys.horizontalHeader().length() + self.keys.verticalHeader().sizeHint().width()
        self.keys.setFixedWidth(across + 2 * self.keys.frameWidth())
        self._draw()

    def _draw(self) -> None:
        plots = self._result.plots[self.target.currentIndex()] if self._result else []
        self._above.setVisible(bool(plots))
        for place, view in enumerate(self.plots):
            view.setVisible(place < len(plots))
            view.draw(plots[place] if place < len(plots) else Plot(), self._result)
