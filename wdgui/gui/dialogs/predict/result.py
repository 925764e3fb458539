"""The result of predicting a file: its warnings, its plots and its rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wdgui.gui.controls.building import hbox, hidden, holding, narrow_list, refill, split, vbox
from wdgui.gui.controls.labels import Alert, localised
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.tabs.data.grid import DISPLAY, Grid, TableModel
from wdgui.plots.description import Plot
from wdgui.plots.predictions import prediction_plots
from wdgui.prediction.shown import decimals_by_column, identifying_columns
from wdgui.prediction.tables import Prediction
from wdgui.run.record import Run
from wdgui.tables.table import Table
from wdgui.text.digits import with_decimals

NO_ROWS = Table("", ())


@dataclass(frozen=True, eq=False)
class Result:
    """All that is shown, made in a worker. `others` starts with the added columns."""

    prediction: Prediction
    identifying: Table
    others: Table
    decimals: dict[str, np.ndarray]  # of each row, by column
    plots: list[list[Plot]]  # for each target

    @classmethod
    def of(cls, run: Run, prediction: Prediction) -> "Result":
        table, targets = prediction.table, run.model.features.targets
        first = table.names.index(f"{targets[0]}_predicted")
        given, added = table.columns[:first], table.columns[first:]
        identifying = tuple(identifying_columns(run, replace(table, columns=given)))
        measured = tuple(column for column in map(table.find, targets) if column in given)
        others = dict.fromkeys((*added[:-1], *measured, *given, added[-1]))  # the last holds the reasons
        return cls(
            prediction,
            Table(table.source, identifying),
            Table(table.source, tuple(column for column in others if column not in identifying)),
            decimals_by_column(run, added),
            [prediction_plots(run, prediction, target) for target in range(len(targets))],
        )


class RoundedModel(TableModel):
    """Shows some columns to the digits that each row supports."""

    def __init__(self) -> None:
        super().__init__()
        self.decimals: dict[str, np.ndarray] = {}

    def data(self, index: Any, role: int = DISPLAY) -> Any:
        column, row = self._columns[index.column()], index.row()
        if role == DISPLAY and column.name in self.decimals and np.isfinite(places := self.decimals[column.name][row]):
            return localised(with_decimals(column.values[row], int(places)))
        return super().data(index, role)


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
        self._rows.decimals = result.decimals if result else {}
        self._rows.take(result.others if result else NO_ROWS)
        self._keys.take(result.identifying if result else NO_ROWS)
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
