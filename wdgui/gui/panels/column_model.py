"""The columns and their roles, as the rows of a list. A waveform is one row."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from wdgui.gui.labels import tip
from wdgui.gui.state.columns import CATEGORIES, INPUT, TARGET, ColumnEntry, ColumnRoles

NAME = 0  # the other sections are numbered as the roles are
HEADINGS = ("Column", "Target", "Input", "Labels")
CATEGORIES_HELP = "Tick a column whose values are labels of categories, even if they are numbers."
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class ColumnModel(QAbstractTableModel):
    def __init__(self, roles: ColumnRoles) -> None:
        super().__init__()
        self.roles = roles
        self.entries: Sequence[ColumnEntry] = ()
        roles.changed.connect(self._refresh)

    def show(self, entries: Sequence[ColumnEntry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def _refresh(self) -> None:
        if self.entries:
            self.dataChanged.emit(self.index(0, NAME), self.index(len(self.entries) - 1, CATEGORIES))

    def state(self, names: Sequence[str], role: int) -> Qt.CheckState:
        count = len(self.roles.chosen[role].intersection(names))
        if not count:
            return Qt.CheckState.Unchecked
        return Qt.CheckState.Checked if count == len(names) else Qt.CheckState.PartiallyChecked

    def label(self, entry: ColumnEntry) -> str:
        remark, count = self.roles.reasons.get(entry.name), len(entry.columns)
        if self.roles.lagged and entry.name in self.roles.chosen[TARGET]:
            remark = "its past is an input"
        if count > 1:
            used = len(self.roles.chosen[INPUT].intersection(entry.columns))
            remark = f"{used:,} of {count:,} samples" if 0 < used < count else f"{count:,} samples"
        return f"{entry.name} ({remark})" if remark else entry.name

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if (section, role) == (CATEGORIES, Role.ToolTipRole):
            return tip(CATEGORIES_HELP)
        return HEADINGS[section] if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._is_settled(index):
            return Qt.ItemFlag.NoItemFlags
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled if index.column() == NAME else enabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if self._is_settled(index):
            return Qt.CheckState.Checked if role == Role.CheckStateRole and self._is_text(entry) else None
        if index.column() != NAME:
            return self.state(entry.columns, index.column()) if role == Role.CheckStateRole else None
        if role == Role.ToolTipRole:
            span = f": {entry.columns[0]} to {entry.columns[-1]}" if len(entry.columns) > 1 else ""
            return tip(self.label(entry) + span)
        return self.label(entry) if role == Role.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.roles.tick(
            self.entries[index.row()].columns, index.column(), Qt.CheckState(value) == Qt.CheckState.Checked
        )
        return True

    def _is_settled(self, index: Index) -> bool:
        """Text is always categories, and a waveform never."""
        if index.column() != CATEGORIES:
            return False
        entry = self.entries[index.row()]
        return len(entry.columns) > 1 or self._is_text(entry)

    def _is_text(self, entry: ColumnEntry) -> bool:
        return self.roles.source is not None and entry.name in self.roles.source.labelled
