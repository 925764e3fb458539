"""Keeps the Data tab in step with the workspace."""

from typing import Any

import numpy as np

from wdgui.errors import UserError
from wdgui.gui.state.overview import TableOverview, overview
from wdgui.gui.state.source import Source, Unread
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.tab import DataView


class DataController:
    def __init__(self, view: DataView, workspace: Workspace) -> None:
        self._view, self._workspace = view, workspace
        self._settings = workspace.settings
        self._overview_job: BackgroundJob | None = None
        self._settings.opened.connect(self._opened)
        self._settings.changed.connect(self._settings_changed)
        view.bar.pause.timeout.connect(self._read_again)
        view.tree.picked.connect(self._read_again)
        view.back.clicked.connect(self.show_source)
        view.suspects.change_asked.connect(self._leave_out)

    def show_source(self) -> None:
        """Return to the open table, from a reading that failed or was cancelled."""
        if source := self._workspace.source:
            self._workspace.reading.show(source.origin)
            self._view.show_origin(source.origin)

    def show_failure(self, error: Unread) -> None:
        self._workspace.reading.show(error.origin)
        self._view.show_failure(error, has_table=self._workspace.source is not None)

    def follow_target(self) -> None:
        chosen, source = self._settings.columns.values(), self._workspace.source
        if source and chosen["target"]:
            inputs = (name for name in (*chosen["inputs"], *source.table.names) if name not in chosen["target"])
            self._view.relation.follow(chosen["target"][0], source.time or next(inputs, ""))

    def _opened(self, source: Source) -> None:
        def done(job: BackgroundJob, result: Any) -> None:
            if job is self._overview_job and isinstance(result, TableOverview):
                self._view.show_overview(result)
                self._mark()

        if self._overview_job:
            self._overview_job.stop.set()
        self._view.take(source.table)
        self.follow_target()
        self._overview_job = self._workspace.workers.submit(lambda job: overview(source.table, job.watch), done)

    def _settings_changed(self, names: set[str]) -> None:
        if names & {"exclude", "missing", "measured"}:
            self._mark()

    def _read_again(self, select: tuple[str, ...] = ()) -> None:
        try:
            self._workspace.read_again(select)
        except UserError as error:
            self._view.explain(str(error), error.setting)

    def _mark(self) -> None:
        if source := self._workspace.source:
            excluded = self._settings.excluded(source.table)
            excluded = np.zeros(len(source.table), bool) if excluded is None else excluded
            self._view.leave_out(excluded, self._settings.parsed("missing"), self._settings.parsed("measured"))

    def _leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        try:
            self._settings.leave_out(excluded, missing, measured)
        except UserError as error:
            self._workspace.workers.failed.emit(error)
            self._mark()
