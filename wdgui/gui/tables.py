"""Tables of data: the file as it was read, and the row that was picked in a plot."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTreeWidget, QTreeWidgetItem

from wdgui.data.places import locate
from wdgui.data.table import Column, Table
from wdgui.plots.plot import with_unit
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


class DataView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The table as read")
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().setDefaultSectionSize(21)
        self.horizontalHeader().setDefaultSectionSize(140)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table = TableModel(self)
        self.setModel(self.table)


class RowView(QTreeWidget):
    """Hidden until a point is clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Selected row")
        self.setRootIsDecorated(False)
        self.setColumnCount(2)
        self.setMinimumWidth(210)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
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
        others = [c for c in table.columns[:MOST_VALUES_LISTED] if c.name not in dataset.features.targets]
        self.clear()
        self.setHeaderLabels([f"Row {row + 1:,}", "Value"])
        self.addTopLevelItems([QTreeWidgetItem(line) for line in lines + [(c.name, cell_text(c, row)) for c in others]])
        self.show()
