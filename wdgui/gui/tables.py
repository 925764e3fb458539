"""Tables of data: the file as it was read, and the row that was picked in a plot."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableView, QTreeWidget, QTreeWidgetItem

from wdgui.data.places import locate
from wdgui.data.table import Column, Table
from wdgui.plots.plot import with_unit
from wdgui.plots.pulses import PulsePlot
from wdgui.run.record import Run
from wdgui.run.summary import figure, qualifier

MOST_VALUES_LISTED = 200


def cell_text(column: Column, row: int) -> str:
    value = column.values[row]
    if column.kind == "time":
        return "" if np.isnat(value) else str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    return "" if value != value else f"{value:.10g}" if isinstance(value, float) else str(value)


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self._columns: tuple[Column, ...] = ()

    def take(self, table: Table) -> None:
        self.beginResetModel()
        self._columns = table.columns
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self._columns[0].values) if self._columns else 0

    def columnCount(self, parent: Any = None) -> int:
        return len(self._columns)

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return cell_text(self._columns[index.column()], index.row())
        if role == Qt.ItemDataRole.TextAlignmentRole and self._columns[index.column()].kind == "number":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return section + 1
        return with_unit(self._columns[section].name, self._columns[section].unit)


class DataView(QSplitter):
    """The table, below a plot of the chosen row where it holds a waveform."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.pulses, self.grid = PulsePlot(with_others=True), QTableView()
        grid = self.grid
        grid.setAccessibleName("The table as read")
        grid.setTabKeyNavigation(False)
        grid.setAlternatingRowColors(True)
        # Qt would visit every row of a selected column whenever it paints the header.
        grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        grid.verticalHeader().setDefaultSectionSize(21)
        grid.horizontalHeader().setDefaultSectionSize(140)
        grid.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table = TableModel(grid)
        grid.setModel(self.table)
        grid.selectionModel().currentRowChanged.connect(lambda index: self.pulses.show_row(max(index.row(), 0)))
        self.addWidget(self.pulses)
        self.addWidget(grid)
        self.setSizes([1000, 1000])

    def take(self, table: Table) -> None:
        self.table.take(table)
        self.pulses.take(table)


class RowView(QSplitter):
    """Hidden until a point is clicked."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.pulse, self.values = PulsePlot(with_others=False), QTreeWidget()
        self.values.setAccessibleName("Selected row")
        self.values.setRootIsDecorated(False)
        self.values.setColumnCount(2)
        header = self.values.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.addWidget(self.pulse)
        self.addWidget(self.values)
        self.setSizes([1000, 1000])
        self.hide()

    def show_row(self, run: Run, place: int) -> None:
        dataset, evaluation = run.dataset, run.evaluation
        table, row = locate(dataset, place)
        lines = [
            ("used for", f"{evaluation.basis} {qualifier(run)}".rstrip() if evaluation.scored[place] else "training")
        ]
        for score, predicted in zip(evaluation.scores, evaluation.predicted[place], strict=True):
            lines += [(score.target, cell_text(table.column(score.target), row))]
            lines += [("predicted", figure(predicted, score.rmse))]
        drawn = {column for waveform in self.pulse.take(table, row) for column in waveform.columns}
        others = [c for c in table.columns if c not in drawn and c.name not in dataset.features.targets]
        lines += [(column.name, cell_text(column, row)) for column in others[:MOST_VALUES_LISTED]]
        self.values.clear()
        self.values.setHeaderLabels([f"Row {row + 1:,}", "Value"])
        self.values.addTopLevelItems([QTreeWidgetItem(line) for line in lines])
        self.show()
