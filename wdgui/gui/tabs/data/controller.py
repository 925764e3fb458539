"""Keeps the Data tab in step with the workspace and the sidebar."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from wdgui.errors import UserError
from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.shell.threads import BackgroundJob
from wdgui.gui.state.overview import TableOverview, overview
from wdgui.gui.state.source import Origin, Unread
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.tab import DataView
from wdgui.settings import ALL_SETTINGS
from wdgui.settings.rows import marked_rows, rows_as_text


class DataController(QObject):
    def __init__(self, view: DataView, workspace: Workspace, sidebar: Sidebar) -> None:
        super().__init__(view)
        self._view, self._workspace, self._sidebar = view, workspace, sidebar
        self._origin: Origin | None = None  # the one in view, which may have failed
        self._overview_job: BackgroundJob | None = None
        self._exclude, self._missing = sidebar.fields["exclude"], sidebar.fields["missing"]
        self._measured = sidebar.fields["measured"]
        assert isinstance(self._exclude.widget, QLineEdit)
        self._exclude.widget.setMaxLength(2**31 - 1)  # or a long list of rows would be cut without a word
        self._exclude.changed.connect(self._mark)
        self._missing.changed.connect(self._mark)
        self._measured.changed.connect(self._mark)
        sidebar.dataset_changed.connect(self._follow_target)
        view.bar.changed.connect(self._read_again)
        view.tree.picked.connect(self._read_again)
        view.back.clicked.connect(self.show_source)
        view.suspects.change_asked.connect(self._leave_out)

    def opened(self) -> None:
        """Describe the table that has just been opened, once the sidebar has taken it."""
        if self._overview_job:
            self._overview_job.stop.set()
        if source := self._workspace.source:
            self.show_source()
            self._follow_target()
            self._mark()
            self._overview_job = self._workspace.submit(
                lambda job: overview(source.table, job.watch), self._overview_made
            )

    def show_source(self) -> None:
        """Return to the open table, from a reading that failed or was cancelled."""
        if source := self._workspace.source:
            self._origin = source.origin
            self._view.show_origin(source.origin)

    def show_failure(self, error: Unread) -> None:
        self._origin = error.origin
        self._view.show_failure(error, has_table=self._workspace.source is not None)

    def _read_again(self, select: tuple[str, ...] | None = None) -> None:
        if not (origin := self._origin):
            return
        try:
            reading = self._view.bar.applied_to(origin.reading)
        except UserError as error:
            self._view.explain(str(error), error.setting)
            return
        choices, source = None, self._workspace.source
        if source and source.origin and (source.origin.paths, source.origin.pasted) == (origin.paths, origin.pasted):
            with suppress(UserError):
                choices = self._sidebar.dataset_settings()
        self._origin = replace(origin, reading=replace(reading, select=select or reading.select))
        self._workspace.open_table(self._origin, choices)

    def _overview_made(self, job: BackgroundJob, result: Any) -> None:
        if job is self._overview_job and isinstance(result, TableOverview):
            self._view.show_overview(result)
            self._mark()

    def _follow_target(self) -> None:
        with suppress(UserError):  # the sidebar says what is wrong
            chosen, source = self._sidebar.dataset_settings(), self._workspace.source
            if source and chosen.target:
                inputs = [name for name in (*chosen.inputs, *source.table.names) if name not in chosen.target]
                self._view.relation.follow(chosen.target[0], source.time or next(iter(inputs), ""))

    def _mark(self) -> None:
        if source := self._workspace.source:
            excluded, missing, measured = np.zeros(len(source.table), bool), (), ()
            with suppress(UserError):
                excluded = marked_rows(self._exclude.get(), len(source.table), source.table.source)
            with suppress(UserError):
                missing = ALL_SETTINGS["missing"].parse(self._missing.get())
            with suppress(UserError):
                measured = ALL_SETTINGS["measured"].parse(self._measured.get())
            self._view.leave_out(excluded, missing, measured)

    def _leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        try:
            marked_rows(self._sidebar.dataset_settings().exclude, len(excluded), "The table")
        except UserError as error:  # what the user has half typed is not overwritten
            self._sidebar.show_error(error)
        else:
            self._exclude.put(rows_as_text(np.flatnonzero(excluded)))
            self._missing.put(missing)
            self._measured.put(measured)
        self._mark()
