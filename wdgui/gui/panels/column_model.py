"""Which columns are ticked as targets, inputs or categories, as the rows of a list. A waveform is one row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from wdgui.gui.labels import tip
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms

NAME, TARGET, INPUT, CATEGORIES = range(4)
HEADINGS = ("Column", "Target", "Input", "Labels")
CATEGORIES_HELP = "Tick a column whose values are labels of categories, even if they are numbers."
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


@dataclass(frozen=True)
class ColumnEntry:
    name: str
    columns: tuple[str, ...]


def entries_of(table: Table) -> list[ColumnEntry]:
    whole = {
        name: entry for w in waveforms(table) for entry in [ColumnEntry(w.name, w.names)] for name in entry.columns
    }
    entries = (whole.get(name) or ColumnEntry(name, (name,)) for name in table.names)
    return [entry for name, entry in zip(table.names, entries, strict=True) if name == entry.columns[0]]


class ColumnModel(QAbstractTableModel):
    ticked = Signal(int)  # the role whose boxes were changed

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[ColumnEntry] = ()
        self.chosen: dict[int, set[str]] = {TARGET: set(), INPUT: set(), CATEGORIES: set()}
        self.labelled: set[str] = set()  # the columns that are categories without being declared so
        self.reasons: dict[str, str] = {}  # why a column is no input by default
        self.lagged = False

    def show(self, entries: Sequence[ColumnEntry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def tick(self, names: Iterable[str], role: int, ticked: bool) -> None:
        """A column has one role. One that stops being a target becomes an input, as it would by default."""
        changed = set(names) - self.chosen[role] if ticked else set(names) & self.chosen[role]
        if not changed:
            return
        self.chosen[role] ^= changed
        if role == CATEGORIES:
            self.refresh()
            self.ticked.emit(role)
            return
        retargeted = role == TARGET or bool(changed & self.chosen[TARGET])
        if ticked:
            self.chosen[TARGET + INPUT - role] -= changed
        elif role == TARGET:
            self.chosen[INPUT] |= changed
        self.refresh()
        self.ticked.emit(TARGET if retargeted else INPUT)

    def refresh(self) -> None:
        if self.entries:
            self.dataChanged.emit(self.index(0, NAME), self.index(len(self.entries) - 1, CATEGORIES))

    def state(self, names: Sequence[str], role: int) -> Qt.CheckState:
        count = len(self.chosen[role].intersection(names))
        if not count:
            return Qt.CheckState.Unchecked
        return Qt.CheckState.Checked if count == len(names) else Qt.CheckState.PartiallyChecked

    def label(self, entry: ColumnEntry) -> str:
        remark, count = self.reasons.get(entry.name), len(entry.columns)
        if self.lagged and entry.name in self.chosen[TARGET]:
            remark = "its past is an input"
        if count > 1:
            used = len(self.chosen[INPUT].intersection(entry.columns))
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
            return Qt.CheckState.Checked if role == Role.CheckStateRole and entry.name in self.labelled else None
        if index.column() != NAME:
            return self.state(entry.columns, index.column()) if role == Role.CheckStateRole else None
        if role == Role.ToolTipRole:
            span = f": {entry.columns[0]} to {entry.columns[-1]}" if len(entry.columns) > 1 else ""
            return tip(self.label(entry) + span)
        return self.label(entry) if role == Role.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.tick(self.entries[index.row()].columns, index.column(), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True

    def _is_settled(self, index: Index) -> bool:
        """Text is always categories, and a waveform never."""
        if index.column() != CATEGORIES:
            return False
        entry = self.entries[index.row()]
        return len(entry.columns) > 1 or entry.name in self.labelled
