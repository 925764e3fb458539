"""The Data tab."""

from functools import cached_property

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from wdgui.errors import UserError
from wdgui.gui.controls.building import button, hbox, holding, split, vbox
from wdgui.gui.controls.labels import Alert
from wdgui.gui.plotting.waveform_view import WaveformView
from wdgui.gui.state.overview import TableOverview, overview
from wdgui.gui.state.source import Origin, Source, Unread
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.grid import ColumnsGrid, Grid, TableModel
from wdgui.gui.tabs.data.reading import EntryTree, FirstLines, ReadingBar
from wdgui.gui.tabs.data.relation import RelationView
from wdgui.gui.tabs.data.suspects import SuspectList
from wdgui.tables.table import Table
from wdgui.text.notes import table_notes


class DataView(QWidget):
    """The table as read and what was found in it; or else why a file gave none, and the means to read it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._settings = workspace, workspace.settings
        self._overview_job: BackgroundJob | None = None
        self.bar, self.tree = ReadingBar(workspace.reading), EntryTree()
        self.alert, self.back = Alert(), button("Back to the open table", self.show_source)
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
        self.suspects.change_asked.connect(self._leave_out)
        self.bar.pause.timeout.connect(self._read_again)
        self.tree.picked.connect(self._read_again)
        self._settings.opened.connect(self._opened)
        self._settings.changed.connect(
            lambda names: self._mark() if names & {"exclude", "missing", "measured"} else None
        )

    @cached_property
    def pulses(self) -> WaveformView:
        self._read.addWidget(plot := WaveformView(with_others=True))
        self._read.setSizes([1000, 1000])
        return plot

    def _lay_out(self) -> None:
        self._read, self._found = split(self.grid), split(self.details, self.relation)
        body = split(holding(hbox(self.tree, self._read, self.unread)), self._found, sizes=(900, 1100), upright=True)
        self.setLayout(vbox(self.bar, hbox((self.alert, 1), self.back), (body, 1), margins=(6, 6, 6, 4), spacing=4))

    def _opened(self, source: Source) -> None:
        self._table = table = source.table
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
        self.follow_target()
        if self._overview_job:
            self._overview_job.stop.set()
        workers = self._workspace.workers
        self._overview_job = workers.submit(
            lambda job: overview(table, job.watch), workers.on_success(self._show_overview)
        )

    def follow_target(self) -> None:
        chosen, source = self._settings.columns.values(), self._workspace.source
        if source and chosen["target"]:
            inputs = (name for name in (*chosen["inputs"], *source.table.names) if name not in chosen["target"])
            self.relation.follow(chosen["target"][0], source.time or next(inputs, ""))

    def _show_overview(self, overview: TableOverview) -> None:
        self.columns.take(self._table, overview)
        self.suspects.take(overview.suspects)
        self._offer(self.suspects, "Suspect values", len(overview.suspects))
        if overview.suspects and self.details.currentWidget() is self.columns:
            self.details.setCurrentWidget(self.suspects)
        self._mark()

    def _mark(self) -> None:
        """Show which rows and numbers the settings leave out."""
        excluded, missing = self._settings.excluded(self._table), self._settings.parsed("missing")
        excluded = np.zeros(len(self._table), bool) if excluded is None else excluded
        self.suspects.leave_out(excluded, missing, self._settings.parsed("measured"))
        missing += self.suspects.codes_out()
        self.table.leave_out(excluded, missing)
        rows = np.concatenate([np.empty(0, int), *(suspect.rows for suspect in self.suspects.suspects)])
        self.relation.mark(excluded, missing, rows)

    def _leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        try:
            self._settings.leave_out(excluded, missing, measured)
        except UserError as error:
            self._workspace.workers.failed.emit(error)
            self._mark()

    def _read_again(self, select: tuple[str, ...] = ()) -> None:
        try:
            self._workspace.read_again(select)
        except UserError as error:
            self._explain(str(error), error.setting)

    def show_source(self) -> None:
        """Show the open table, with the controls that would read it otherwise. An example or a session has none."""
        if not (source := self._workspace.source):
            return
        self._workspace.reading.show(source.origin)
        origin = source.origin or Origin()
        self._arrange(origin, failed=False)
        self.lines.take(origin.lines)
        self.details.setTabVisible(self.details.indexOf(self.lines), bool(origin.lines))
        unclear = next((column for column in self._table.columns if column.fault_setting in origin.overrides), None)
        self._explain(*((unclear.fault, unclear.fault_setting) if unclear else ("", "")))
        if unclear and origin.lines:
            self.details.setCurrentWidget(self.lines)

    def show_failure(self, error: Unread) -> None:
        self._workspace.reading.show(error.origin)
        self._arrange(error.origin, failed=True)
        self.unread.take(error.origin.lines)
        hint = "Click a table on the left, or Ctrl+click arrays."
        self.unread.setPlaceholderText(hint if self.tree.isVisibleTo(self) else "")
        self._explain(str(error), error.setting)
        self.back.setVisible(self._workspace.source is not None)

    def _explain(self, message: str, setting: str) -> None:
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
