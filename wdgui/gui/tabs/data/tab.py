"""The Data tab."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from wdgui.gui.controls.labels import Alert
from wdgui.gui.plotting.waveform_view import WaveformView
from wdgui.gui.state.overview import TableOverview
from wdgui.gui.state.settings import EditedReading
from wdgui.gui.state.source import Origin, Unread
from wdgui.gui.tabs.data.grid import ColumnsGrid, Grid, TableModel
from wdgui.gui.tabs.data.reading import EntryTree, FirstLines, ReadingBar
from wdgui.gui.tabs.data.relation import RelationView
from wdgui.gui.tabs.data.suspects import SuspectList
from wdgui.tables.table import Table
from wdgui.text.notes import table_notes


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes([1000] * len(parts))
    return splitter


class DataView(QWidget):
    """The table as read and what was found in it; or else why a file gave none, and the means to read it."""

    def __init__(self, reading: EditedReading) -> None:
        super().__init__()
        self.bar, self.tree = ReadingBar(reading), EntryTree()
        self.alert, self.back = Alert(), QPushButton("Back to the open table")
        self.table = TableModel()
        self.grid = Grid("The table as read", self.table)
        self.columns, self.suspects, self.relation = ColumnsGrid(), SuspectList(), RelationView()
        self.notes, self.lines, self.unread = QPlainTextEdit(readOnly=True), FirstLines(), FirstLines()
        self.notes.setAccessibleName("What was skipped, and why")
        self.details = QTabWidget(documentMode=True)
        self.details.tabBar().setAccessibleName("What was found in the table")
        for page, title in ((self.columns, "Columns"), (self.suspects, ""), (self.notes, ""), (self.lines, "File")):
            self.details.addTab(page, title)
        self._table = Table("", ())
        self._lay_out()
        self.grid.selectionModel().currentRowChanged.connect(lambda index: self.pulses.show_row(max(index.row(), 0)))
        self.columns.clicked.connect(lambda index: self.relation.across.setCurrentIndex(index.row()))
        self.relation.row_picked.connect(self.grid.selectRow)
        self.suspects.row_picked.connect(self.grid.selectRow)

    @cached_property
    def pulses(self) -> WaveformView:
        self._read.addWidget(plot := WaveformView(with_others=True))
        self._read.setSizes([1000, 1000])
        return plot

    def _lay_out(self) -> None:
        self._read = _split(Qt.Orientation.Horizontal, self.grid)
        self._found = _split(Qt.Orientation.Horizontal, self.details, self.relation)
        beside = QHBoxLayout(above := QWidget())
        beside.setContentsMargins(0, 0, 0, 0)
        for part in (self.tree, self._read, self.unread):
            beside.addWidget(part)
        body = _split(Qt.Orientation.Vertical, above, self._found)
        body.setSizes([900, 1100])
        layout, message = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(6, 6, 6, 4)
        layout.setSpacing(4)
        layout.addWidget(self.bar)
        layout.addLayout(message)
        layout.addWidget(body, 1)
        message.addWidget(self.alert, 1)
        message.addWidget(self.back)

    def take(self, table: Table) -> None:
        self._table = table
        for part in (self.table, self.pulses, self.relation):
            part.take(table)
        self.grid.fit_columns()
        self.columns.take(table, None)
        self.suspects.take(())
        notes = [*(column.fault for column in table.columns if column.fault), *table_notes(table)]
        self.notes.setPlainText("\n".join(notes))
        self._offer(self.notes, "Notes", len(notes))
        self._offer(self.suspects, "Suspect values", 0)
        self.details.setCurrentWidget(self.columns)

    def show_overview(self, overview: TableOverview) -> None:
        self.columns.take(self._table, overview)
        self.suspects.take(overview.suspects)
        self._offer(self.suspects, "Suspect values", len(overview.suspects))
        if overview.suspects and self.details.currentWidget() is self.columns:
            self.details.setCurrentWidget(self.suspects)

    def leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        self.suspects.leave_out(excluded, missing, measured)
        missing += self.suspects.codes_out()
        self.table.leave_out(excluded, missing)
        rows = np.concatenate([np.empty(0, int), *(suspect.rows for suspect in self.suspects.suspects)])
        self.relation.mark(excluded, missing, rows)

    def show_origin(self, origin: Origin | None) -> None:
        """Show the table, with the controls that would read it otherwise. An example or a session has none."""
        origin = origin or Origin()
        self._arrange(origin, failed=False)
        self.lines.take(origin.lines)
        self.details.setTabVisible(self.details.indexOf(self.lines), bool(origin.lines))
        unclear = next((column for column in self._table.columns if column.fault_setting in origin.overrides), None)
        if unclear is None:
            self.explain("", "")
            return
        self.explain(unclear.fault, unclear.fault_setting)
        if origin.lines:
            self.details.setCurrentWidget(self.lines)

    def show_failure(self, error: Unread, has_table: bool) -> None:
        self._arrange(error.origin, failed=True)
        self.unread.take(error.origin.lines)
        hint = "Click a table on the left, or Ctrl+click arrays."
        self.unread.setPlaceholderText(hint if self.tree.isVisibleTo(self) else "")
        self.explain(str(error), error.setting)
        self.back.setVisible(has_table)

    def explain(self, message: str, setting: str) -> None:
        self.alert.say(message)
        self.bar.point_to(setting)

    def _arrange(self, origin: Origin, failed: bool) -> None:
        self.bar.offer(origin.overrides)
        self.tree.take(origin.entries, origin.reading.select, None if failed else self._table)
        self._read.setVisible(not failed)
        self._found.setVisible(not failed)
        self.unread.setVisible(failed)
        self.back.hide()

    def _offer(self, page: QWidget, title: str, count: int) -> None:
        self.details.setTabText(self.details.indexOf(page), f"{title} ({count:,})")
        self.details.setTabVisible(self.details.indexOf(page), count > 0)
