"""The table as it was read, and the table that describes its columns. Only the cells in view are ever formatted."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from wdgui.data.columns.codes import is_sentinel
from wdgui.gui.controls.building import configured, set_row_height
from wdgui.gui.controls.labels import localised, tip
from wdgui.gui.state.columns import ColumnEntry, entries_of
from wdgui.gui.state.overview import TableOverview
from wdgui.tables.table import Column, Table
from wdgui.text.digits import value_text
from wdgui.words import with_unit

DISPLAY, TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
ALIGNMENT, FOREGROUND = Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ForegroundRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
NARROWEST, WIDEST, MARGIN = 56, 220, 18  # of a column, in pixels
MOST_COLUMNS_FITTED = 60
LONGEST_CELL = 200  # characters


def cell_text(column: Column, row: int) -> str:
    text = value_text(column.values[row])[:LONGEST_CELL]
    return localised(text) if column.kind == "number" else text


class Grid(QTableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__()
        configured(self, accessibleName=name, tabKeyNavigation=False, alternatingRowColors=True, wordWrap=False)
        # Qt would visit every row of a selected column whenever it paints the header.
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        set_row_height(self, 22)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setHighlightSections(False)
        model.setParent(self)
        self.setModel(model)

    def fit_columns(self, first: int = 0) -> None:
        """Size some columns from the `first` by a few of their cells, and the others like the last of those."""
        model, header, widths = self.model(), self.horizontalHeader(), []
        count = model.rowCount()
        rows = {*range(min(count, 6)), *range(count - 1, 0, -(count // 4 + 1))}
        for place in range(first, min(model.columnCount(), first + MOST_COLUMNS_FITTED)):
            texts = [model.headerData(place, Qt.Orientation.Horizontal), *(model.index(r, place).data() for r in rows)]
            widths.append(min(max(NARROWEST, MARGIN + max(map(self.fontMetrics().horizontalAdvance, texts))), WIDEST))
        if not first:
            header.setDefaultSectionSize(max(widths[-5:], default=NARROWEST))
        for place, width in enumerate(widths, first):
            header.resizeSection(place, width)


class TableModel(QAbstractTableModel):
    """Excluded rows, and numbers that stand for no reading, are grey."""

    def __init__(self) -> None:
        super().__init__()
        self._columns: tuple[Column, ...] = ()
        self._excluded = np.zeros(0, bool)
        self._missing: tuple[float, ...] = ()

    def take(self, table: Table) -> None:
        self.beginResetModel()
        self._columns = table.columns
        self._excluded = np.zeros(len(table) if table.columns else 0, bool)
        self._missing = ()
        self.endResetModel()

    def leave_out(self, excluded: np.ndarray, missing: tuple[float, ...]) -> None:
        self._excluded, self._missing = excluded, missing
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1), [FOREGROUND])

    def rowCount(self, parent: Any = None) -> int:
        return len(self._excluded)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._columns)

    def data(self, index: Any, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return cell_text(self._columns[index.column()], index.row())
        if role == ALIGNMENT and self._columns[index.column()].kind == "number":
            return RIGHT
        if role == FOREGROUND and self._is_left_out(index.row(), self._columns[index.column()]):
            return QApplication.palette().color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == DISPLAY else None
        heading = with_unit(self._columns[section].name, self._columns[section].unit)
        return heading if role == DISPLAY else tip(heading)

    def _is_left_out(self, row: int, column: Column) -> bool:
        return bool(self._excluded[row] or (column.kind == "number" and is_sentinel(column.values[row], self._missing)))


class ColumnsModel(QAbstractTableModel):
    """A row for each column or waveform of a table. Ranges and counts follow when the overview is done."""

    HEADINGS = ("Column", "Kind", "Unit", "Range", "Missing")

    def __init__(self) -> None:
        super().__init__()
        self._table = Table("", ())
        self._entries: list[ColumnEntry] = []
        self._overview: TableOverview | None = None

    def take(self, table: Table, overview: TableOverview | None) -> None:
        self.beginResetModel()
        self._table, self._entries, self._overview = table, entries_of(table), overview
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self._entries)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.HEADINGS)

    def data(self, index: Any, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and index.column() == len(self.HEADINGS) - 1:
            return RIGHT
        if role not in (DISPLAY, TOOLTIP):
            return None
        row, overview = index.row(), self._overview
        entry = self._entries[row]
        column = self._table.column(entry.columns[0])
        kind = f"{len(entry.columns):,} points" if entry.is_waveform else "unclear" if column.fault else column.kind
        found = (overview.ranges[row], f"{overview.missing[row]:,}") if overview else ("…", "…")
        found = (localised(found[0]) if column.kind == "number" else found[0], localised(found[1]))
        text = (entry.name, kind, column.unit, *found)[index.column()]
        return text[:LONGEST_CELL] if role == DISPLAY else tip(column.fault or text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return self.HEADINGS[section] if role == DISPLAY and orientation == Qt.Orientation.Horizontal else None


class ColumnsGrid(Grid):
    def __init__(self) -> None:
        self.columns = ColumnsModel()
        super().__init__("Each column's kind, unit, range and missing count", self.columns)
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionResizeMode(
            ColumnsModel.HEADINGS.index("Range"), QHeaderView.ResizeMode.Stretch
        )

    def take(self, table: Table, overview: TableOverview | None) -> None:
        self.columns.take(table, overview)
        self.fit_columns()
        self.setColumnWidth(0, min(self.columnWidth(0), 150))
