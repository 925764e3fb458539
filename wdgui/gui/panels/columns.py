"""The list in which columns are ticked as targets or inputs, and the filter that ticks many at once."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QTableView, QToolButton, QWidget

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.errors import UserError
from wdgui.gui.controls.building import configured, hbox, hidden, set_row_height, vbox
from wdgui.gui.controls.labels import Caption, Text, tip
from wdgui.gui.state.columns import CATEGORIES, INPUT, TARGET, ColumnEntry, ColumnRoles
from wdgui.gui.theme import SMALL, TIGHT
from wdgui.tables.table import Table
from wdgui.words import counted, listed

NAME = 0  # the other sections are numbered as the roles are
HEADINGS = ("Column", "Target", "Input", "Labels")
CATEGORIES_HELP = "Tick a column whose values are labels of categories, even if they are numbers."
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT, BOX_WIDTH = 22, 46
MOST_ROWS_IN_VIEW = 7
FILTER_HELP = "Part of a name, a pattern such as ch*, a range such as first:last or 3:40, or a waveform's name."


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
        if self.roles.has_own_past and entry.name in self.roles.chosen[TARGET]:
            remark = "its past is an input"
        if count > 1:
            used = len(self.roles.chosen[INPUT].intersection(entry.columns))
            remark = f"{used:,} of {count:,} points" if 0 < used < count else f"{count:,} points"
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
            span = f": {entry.columns[0]} to {entry.columns[-1]}" if entry.is_waveform else ""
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
        return entry.is_waveform or self._is_text(entry)

    def _is_text(self, entry: ColumnEntry) -> bool:
        return self.roles.source is not None and entry.name in self.roles.source.labelled


class ColumnList(QWidget):
    def __init__(self, roles: ColumnRoles) -> None:
        super().__init__()
        self._roles = roles
        self.model = ColumnModel(roles)
        self.model.setParent(self)
        self.view, self.found, self.chosen = self._new_view(), Caption(), Text(SMALL)
        self.filter = QLineEdit(placeholderText="Filter: name, ch*, first:last", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the columns")
        self.filter.setToolTip(tip(f"{FILTER_HELP} Enter ticks all that match as inputs."))
        self.filter.findChildren(QToolButton)[0].setAccessibleName("Clear the filter")
        self.all_boxes = {role: hidden(QCheckBox(f"{HEADINGS[role]}s")) for role in (TARGET, INPUT)}
        self._matches: tuple[str, ...] = ()
        self.setFocusProxy(self.view)
        self._filter_asked = False
        filtering = hbox((self.filter, 1), *self.all_boxes.values())
        self.setLayout(vbox(filtering, self.found, self.view, self.chosen, spacing=TIGHT))
        roles.changed.connect(self._sum_up)
        roles.changed.connect(self._show_all_boxes)
        self.filter.textChanged.connect(self._filtered)
        self.filter.returnPressed.connect(lambda: self._tick_matches(INPUT, True))
        for role, box in self.all_boxes.items():
            box.setToolTip(tip(f"Tick all that match as {box.text().lower()}."))
            box.clicked.connect(lambda ticked, role=role: self._tick_matches(role, ticked))

    def _new_view(self) -> QTableView:
        view = configured(
            QTableView(), accessibleName="Targets and inputs", showGrid=False, wordWrap=False, tabKeyNavigation=False
        )
        view.setModel(self.model)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a logger's long names differ at their ends
        view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        set_row_height(view, ROW_HEIGHT).hide()
        header = view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(BOX_WIDTH)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        return view

    def fill(self, table: Table) -> None:
        self._finder = ColumnFinder(table)
        self.filter.clear()
        self._filtered("")
        self.offer_filter(self._filter_asked)
        self._sum_up()
        self._show_target()
        QTimer.singleShot(0, self, self._show_target)  # a list that has never been laid out cannot scroll yet

    def offer_filter(self, asked: bool) -> None:
        """A short list needs none, unless some samples of a waveform are to be picked."""
        self._filter_asked = asked
        self.filter.setVisible(asked or bool(self.filter.text()) or len(self._roles.entries) > MOST_ROWS_IN_VIEW)

    def _sum_up(self) -> None:
        """Name the targets of a list that scrolls, where a tick can be out of sight."""
        roles, values = self._roles, self._roles.values()
        inputs = counted(len(values["inputs"]), "input") + " and its own past" * roles.has_own_past
        is_long = len(roles.entries) > MOST_ROWS_IN_VIEW
        self.chosen.say(
            f"Predicts {listed(values['target'], 3)} from {inputs}." if is_long and values["target"] else ""
        )

    def _show_target(self) -> None:
        targets = self._roles.chosen[TARGET]
        for place in [place for place, entry in enumerate(self.model.entries) if entry.columns[-1] in targets][:1]:
            self.view.scrollTo(self.model.index(place, TARGET), QTableView.ScrollHint.PositionAtTop)

    def tick(self, word: str, role: int, ticked: bool) -> None:
        """Tick a column, a waveform, a range or a pattern."""
        self._roles.tick(self._finder.matching(word), role, ticked)

    def _filtered(self, text: str) -> None:
        self._matches, message = (), ""
        for word in (text, f"*{text.strip()}*") if text.strip() else ():
            try:
                self._matches = self._finder.matching(word)
            except UserError as error:
                message = message or str(error)
            else:
                message = f"{len(self._matches):,} of the columns: {self._matches[0]} to {self._matches[-1]}"
                break
        self.found.say(message if len(self._matches) != 1 else "")
        self.model.show([ColumnEntry(name, (name,)) for name in self._matches] if text.strip() else self._roles.entries)
        rows = min(max(len(self._roles.entries), len(self._matches)), MOST_ROWS_IN_VIEW)
        header = self.view.horizontalHeader().sizeHint().height()
        self.view.setFixedHeight(header + rows * ROW_HEIGHT + 2 * self.view.frameWidth())
        self._show_all_boxes()

    def _tick_matches(self, role: int, ticked: bool) -> None:
        spared = self._roles.chosen[TARGET] if role == INPUT else set()
        self._roles.tick(set(self._matches) - spared, role, ticked)
        self._show_all_boxes()

    def _show_all_boxes(self) -> None:
        for role, box in self.all_boxes.items():
            names = [name for name in self._matches if role == TARGET or name not in self._roles.chosen[TARGET]]
            box.setChecked(self.model.state(names, role) == Qt.CheckState.Checked)
            box.setVisible(bool(self._matches))
