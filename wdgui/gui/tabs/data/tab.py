"""The Data tab."""

from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QTabWidget, QWidget

from wdgui.errors import UserError
from wdgui.gui.controls.building import button, hbox, holding, split, vbox
from wdgui.gui.controls.labels import Alert, Caption, tip
from wdgui.gui.plotting.waveform_view import WaveformView
from wdgui.gui.state.origin import Origin, Unread
from wdgui.gui.state.overview import TableOverview, overview
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.grid import ColumnsGrid, Grid, TableModel
from wdgui.gui.tabs.data.raw_text import RawTextView
from wdgui.gui.tabs.data.reading import EntryTree, ReadingBar
from wdgui.gui.tabs.data.recipe import RecipeList
from wdgui.gui.tabs.data.relation import RelationView
from wdgui.gui.tabs.data.suspects import SuspectList
from wdgui.gui.theme import GAP, TIGHT
from wdgui.tables.table import Table
from wdgui.text.flags import without_flags
from wdgui.text.notes import sentence, table_notes
from wdgui.words import counted, listed


class DataView(QWidget):
    """The table as read and what was found in it; or else why a file gave none, and the means to read it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._settings = workspace, workspace.settings
        self._overview_job: BackgroundJob | None = None
        self.bar, self.tree = ReadingBar(workspace.reading), EntryTree()
        self.alert, self.back = Alert(), button("Back to the open table", self.show_source)
        self.recipe, self.left_out = RecipeList(workspace), Caption()
        self.bring_back = button("Bring back", lambda: self._read_again(leave_out=()))
        self._misfits: tuple[str, ...] = ()
        self.leave_out = button("Leave out", lambda: self._leave_files_out(self._misfits))
        self.table = TableModel()
        self.grid = Grid("The table as read", self.table)
        self.columns, self.suspects, self.relation = ColumnsGrid(), SuspectList(), RelationView()
        self.notes, self.lines, self.unread = QPlainTextEdit(readOnly=True), RawTextView(), RawTextView()
        self.notes.setAccessibleName("What was skipped, and why")
        self.details = QTabWidget(documentMode=True)
        self.details.tabBar().setAccessibleName("What was found in the table")
        for page, title in ((self.columns, "Columns"), (self.suspects, ""), (self.notes, ""), (self.lines, "File")):
            self.details.addTab(page, title)
        self._table = Table("", ())
        self._lay_out()
        self.grid.selectionModel().currentRowChanged.connect(lambda index: self.pulses.show_row(max(index.row(), 0)))
        self.columns.clicked.connect(lambda index: self._plot_against(index.row()))
        self.relation.row_picked.connect(self.grid.selectRow)
        self.suspects.row_picked.connect(self.grid.selectRow)
        self.suspects.change_asked.connect(self._leave_out)
        self.bar.pause.timeout.connect(self._read_again)
        self.tree.picked.connect(lambda names: self._read_again(select=names))
        self.recipe.leave_out_asked.connect(self._leave_files_out)
        for text in (self.lines, self.unread):
            text.picked.connect(lambda lines: self._read_again(lines=lines))
        self._settings.opened.connect(self._opened)
        workspace.closed.connect(self._close)
        self._settings.changed.connect(
            lambda names: self._mark() if names & {"exclude", "missing", "measured"} else None
        )

    @cached_property
    def pulses(self) -> WaveformView:
        self.plots.insertTab(0, plot := WaveformView(with_others=True), "Curves")
        return plot

    def _lay_out(self) -> None:
        self.plots = QTabWidget(documentMode=True)
        self.plots.tabBar().setAccessibleName("Plots of the table")
        self.plots.addTab(self.relation, "One column against another")
        self._read = split(split(self.grid, self.details, upright=True), self.plots, sizes=(1100, 900))
        for splitter in (self._read, *self._read.findChildren(QSplitter)):
            splitter.setHandleWidth(GAP)
        self._recipe_buttons = holding(hbox(self.recipe.add, self.recipe.undo, spacing=TIGHT))
        above = (
            hbox(self._recipe_buttons, (None, 1), self.tree.switch, self.bar.switch),
            self.bar,
            hbox((self.alert, 1), self.leave_out, self.back),
            hbox((self.left_out, 1), self.bring_back),
        )
        body = hbox(self.tree, (self._read, 1), (self.unread, 1), spacing=GAP)
        self.setLayout(vbox(*above, self.recipe, (body, 1), margins=GAP, spacing=GAP))

    def show_suspects(self) -> None:
        self.details.setCurrentWidget(self.suspects)

    def _opened(self, source: Source) -> None:
        if source.table is self._table:  # with the choices of another run
            self.follow_target()
        else:
            self._take(source.table)

    def _take(self, table: Table) -> None:
        if table.paths != self._table.paths:
            self._fold()
        self._table = table
        self.table.take(table)
        self.relation.take(table)
        has_curves = bool(self.pulses.take(table))
        self.plots.setTabVisible(0, has_curves)
        self.plots.tabBar().setVisible(has_curves)
        self.plots.setCurrentIndex(0 if has_curves else 1)
        self.grid.fit_columns()
        self.columns.take(table, None)
        self.suspects.take(())
        notes = [*(column.fault for column in table.columns if column.fault), *table_notes(table)]
        self.notes.setPlainText(without_flags("\n".join(notes)))
        self._offer(self.notes, "Notes", len(notes))
        self._offer(self.suspects, "Suspect values", 0)
        self.details.setCurrentWidget(self.columns)
        self.follow_target()
        self._stop_overview()
        workers = self._workspace.workers
        self._overview_job = workers.submit(
            lambda job: overview(table, job.watch), workers.on_success(self._show_overview)
        )

    def _close(self) -> None:
        self._stop_overview()
        self.bar.pause.stop()
        self._fold()
        self._table = nothing = Table("", ())
        self.table.take(nothing)
        self.relation.take(nothing)
        self.columns.take(nothing, None)

    def _fold(self) -> None:
        for switch in (self.bar.switch, self.tree.switch):
            switch.setChecked(False)

    def _stop_overview(self) -> None:
        if self._overview_job:
            self._overview_job.stop.set()

    def _plot_against(self, place: int) -> None:
        self.relation.across.setCurrentIndex(place)
        self.plots.setCurrentWidget(self.relation)

    def follow_target(self) -> None:
        chosen, source = self._settings.columns.values(), self._workspace.source
        if source and chosen["target"]:
            inputs = (name for name in (*chosen["inputs"], *source.table.names) if name not in chosen["target"])
            self.relation.follow(chosen["target"][0], source.time or next(inputs, ""))

    def _show_overview(self, overview: TableOverview) -> None:
        self.columns.take(self._table, overview)
        self.relation.take_heights(overview.heights)
        self.suspects.take(overview.suspects)
        self._offer(self.suspects, "Suspect values", len(overview.suspects))
        if overview.suspects and self.details.currentWidget() is self.columns:
            self.show_suspects()
        self._mark()

    def _mark(self) -> None:
        """Show which rows and numbers the settings leave out."""
        if not self._table.columns:
            return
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

    def _leave_files_out(self, files: tuple[str, ...]) -> None:
        self._read_again(leave_out=(*self._workspace.reading.entries["leave_out"], *files))

    def _read_again(self, **entries: Any) -> None:
        self._workspace.reading.enter(**entries)
        try:
            self._workspace.read_again()
        except UserError as error:
            self._explain(str(error), error.setting)

    def show_source(self) -> None:
        """Show the open table, with the controls that would read it otherwise. An example or a session has none."""
        if not (source := self._workspace.source):
            return
        self._workspace.reading.show(source.origin)
        origin = source.origin or Origin()
        self._arrange(origin, failed=False)
        self.lines.take(origin.text)
        self.details.setTabVisible(self.details.indexOf(self.lines), bool(origin.text))
        unclear = next((column for column in self._table.columns if column.fault_setting in origin.overrides), None)
        doubts = [*([unclear.fault] if unclear else ()), *map(sentence, origin.doubts)]
        self._explain("\n".join(doubts), unclear.fault_setting if unclear else "")
        if origin.doubts and self.tree.switch.isVisibleTo(self):
            self.tree.switch.setChecked(True)
        if doubts and origin.text:
            self.details.setCurrentWidget(self.lines)

    def show_failure(self, error: Unread) -> None:
        self._workspace.reading.show(error.origin)
        self._arrange(error.origin, failed=True)
        self.unread.take(error.origin.text)
        if not error.origin.text and self.tree.isVisibleTo(self):
            self.unread.caption.say("Click a table on the left, or Ctrl+click arrays.")
        self._misfits = error.misfits
        self.leave_out.setText("Leave it out" if len(error.misfits) == 1 else f"Leave these {len(error.misfits):,} out")
        self.leave_out.setToolTip(tip(listed(error.misfits)) if error.misfits else "")
        self.leave_out.setVisible(bool(error.misfits))
        self._explain(str(error), error.setting)
        self.back.setVisible(self._workspace.source is not None)

    def _explain(self, message: str, setting: str) -> None:
        self.alert.say(message)
        self.bar.point_to(setting)
        if message:
            self.bar.switch.setChecked(True)

    def _arrange(self, origin: Origin, failed: bool) -> None:
        self.bar.offer(origin.overrides)
        self.tree.take(origin.entries, origin.reading.select, None if failed else self._table)
        for part in (self._read, self.recipe, self._recipe_buttons):
            part.setVisible(not failed)
        self.unread.setVisible(failed)
        self.back.hide()
        self.leave_out.hide()
        files = dict.fromkeys((*origin.reading.leave_out, *(() if failed else self._table.left_out)))
        why = " The Notes say why." if len(files) > len(origin.reading.leave_out) else ""
        self.left_out.say(f"Left out {counted(len(files), 'file')}: {listed(files)}.{why}" if files else "")
        self.bring_back.setVisible(bool(origin.reading.leave_out))

    def _offer(self, page: QWidget, title: str, count: int) -> None:
        self.details.setTabText(self.details.indexOf(page), f"{title} ({count:,})")
        self.details.setTabVisible(self.details.indexOf(page), count > 0)
