"""The list in which columns are ticked as targets or inputs."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from wdgui.gui.labels import tip
from wdgui.gui.source import Source

NAME, TARGET, INPUT = range(3)
ROW_HEIGHT, MOST_ROWS_IN_VIEW = 20, 7


class ColumnList(QTableWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.setAccessibleName("Targets and inputs")
        self.setHorizontalHeaderLabels(["Column", "Target", "Input"])
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(52)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self._names: tuple[str, ...] = ()
        self._remarks: dict[str, str] = {}
        self.itemChanged.connect(self._ticked)

    def fill(self, source: Source) -> None:
        self._names, self._remarks = source.table.names, source.remarks
        targets = set(source.settings.target)
        chosen = {TARGET: targets, INPUT: set(source.settings.inputs) - targets}
        with QSignalBlocker(self):
            self.setRowCount(len(self._names))
            for row, name in enumerate(self._names):
                remark = source.remarks[name]
                label = QTableWidgetItem(f"{name} ({remark})" if remark else name)
                label.setFlags(Qt.ItemFlag.ItemIsEnabled)
                label.setToolTip(tip(label.text()))
                self.setItem(row, NAME, label)
                for role in (TARGET, INPUT):
                    box = QTableWidgetItem()
                    box.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
                    box.setCheckState(Qt.CheckState.Checked if name in chosen[role] else Qt.CheckState.Unchecked)
                    self.setItem(row, role, box)
        rows = min(len(self._names), MOST_ROWS_IN_VIEW)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT + 2 * self.frameWidth())
        for name in source.settings.target[:1]:
            self.scrollToItem(self.box(name, TARGET), QTableWidget.ScrollHint.PositionAtTop)

    def box(self, name: str, role: int) -> QTableWidgetItem:
        return self._box(self._names.index(name), role)

    def tick(self, name: str, role: int, ticked: bool) -> None:
        self.box(name, role).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def values(self) -> dict[str, tuple[str, ...]]:
        targets, inputs = self._with(TARGET), self._with(INPUT)
        # No inputs at all would mean the default ones, so then every other column is ignored.
        unticked = tuple(name for name in self._names if name not in {*targets, *inputs})
        ignore = tuple(name for name in unticked if not (inputs and self._remarks[name]))
        return {"target": targets, "inputs": inputs, "ignore": ignore}

    def _box(self, row: int, role: int) -> QTableWidgetItem:
        box = self.item(row, role)
        assert box is not None
        return box

    def _with(self, role: int) -> tuple[str, ...]:
        states = (self._box(row, role).checkState() for row in range(len(self._names)))
        return tuple(name for name, state in zip(self._names, states, strict=True) if state == Qt.CheckState.Checked)

    def _ticked(self, box: QTableWidgetItem) -> None:
        """A column has one role. One that stops being a target becomes an input, as it would by default."""
        name, ticked = self._names[box.row()], box.checkState() == Qt.CheckState.Checked
        with QSignalBlocker(self):
            if ticked:
                self.tick(name, TARGET + INPUT - box.column(), False)
            elif box.column() == TARGET:
                self.tick(name, INPUT, not self._remarks[name])
        self.changed.emit()
