"""The list in which columns are ticked as targets or inputs, and the filter that ticks many at once."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.errors import UserError
from wdgui.gui.labels import Text, tip
from wdgui.gui.panels.column_model import HEADINGS, NAME, ColumnModel
from wdgui.gui.state.columns import INPUT, TARGET, ColumnEntry, ColumnRoles
from wdgui.tables.table import Table

ROW_HEIGHT, BOX_WIDTH = 20, 44
FEWEST_ROWS_IN_VIEW, MOST_ROWS_IN_VIEW = 3, 7
FILTER_HELP = "Part of a name, a pattern such as ch*, a range such as first:last or 3:40, or a waveform's name."


class ClearBoxes(QStyledItemDelegate):
    """Fusion outlines a box in a shade of the window's colour, which a dark theme leaves unseen."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.palette.setColor(QPalette.ColorRole.Window, QColor("lightgrey"))


class ColumnList(QWidget):
    def __init__(self, roles: ColumnRoles) -> None:
        super().__init__()
        self._roles = roles
        self.model = ColumnModel(roles)
        self.model.setParent(self)
        self.view, self.filter, self.found = QTableView(), QLineEdit(), Text(scale=0.92)
        self.all_boxes = {TARGET: QCheckBox(), INPUT: QCheckBox()}
        self._matches: tuple[str, ...] = ()
        self._arrange()
        roles.changed.connect(self._show_all_boxes)
        self.filter.textChanged.connect(self._filtered)
        self.filter.returnPressed.connect(lambda: self._tick_matches(INPUT, True))
        for role, box in self.all_boxes.items():
            box.clicked.connect(lambda ticked, role=role: self._tick_matches(role, ticked))

    def _arrange(self) -> None:
        view = self.view
        view.setModel(self.model)
        view.setAccessibleName("Targets and inputs")
        view.setItemDelegate(ClearBoxes(view))
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a logger's long names differ at their ends
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(BOX_WIDTH)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.filter.setPlaceholderText("Filter: name, ch*, first:last")
        self.filter.setAccessibleName("Filter the columns")
        self.filter.setToolTip(tip(f"{FILTER_HELP} Enter ticks all that match as inputs."))
        self.filter.setClearButtonEnabled(True)
        self.filter.findChildren(QToolButton)[0].setAccessibleName("Clear the filter")
        bar = QHBoxLayout()
        bar.addWidget(self.filter, 1)
        for role, box in self.all_boxes.items():
            box.setText(f"{HEADINGS[role]}s")
            box.setToolTip(tip(f"Tick all that match as {box.text().lower()}."))
            box.hide()
            bar.addWidget(box)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        layout.addLayout(bar)
        layout.addWidget(self.found)
        layout.addWidget(view)

    def fill(self, table: Table) -> None:
        self._finder = ColumnFinder(table)
        self.filter.clear()
        self.filter.setVisible(len(table.names) > MOST_ROWS_IN_VIEW)
        self._filtered("")
        rows = max(len(self._roles.entries), min(len(table.names), FEWEST_ROWS_IN_VIEW))
        height = min(rows, MOST_ROWS_IN_VIEW) * ROW_HEIGHT + 2 * self.view.frameWidth()
        self.view.setFixedHeight(self.view.horizontalHeader().sizeHint().height() + height)
        self._show_target()
        QTimer.singleShot(0, self, self._show_target)  # a list that has never been laid out cannot scroll yet

    def _show_target(self) -> None:
        targets = self._roles.chosen[TARGET]
        for row in [row for row, entry in enumerate(self.model.entries) if entry.columns[-1] in targets][:1]:
            self.view.scrollTo(self.model.index(row, TARGET), QTableView.ScrollHint.PositionAtTop)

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
