"""The window's state: the open table with the runs beside it, and the sessions that replace both."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from wdgui import session
from wdgui.errors import UserError
from wdgui.gui.state.following import Following
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.recovery import OpenedRuns, Recovery, TryLock
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.source import Source
from wdgui.gui.state.storage import RunStorage
from wdgui.gui.state.table import OpenTable
from wdgui.gui.state.trainings import Trainings, ready_to_show
from wdgui.gui.state.workers import Worker, Workers


class Workspace(OpenTable):
    def __init__(self, new_worker: Callable[[], Worker], try_lock: TryLock) -> None:
        super().__init__(Workers(new_worker))
        self.studies_opened: Notifier[[]] = Notifier()  # from a session that has no runs
        self.closed: Notifier[[]] = Notifier()
        self.runs = RunList()
        self.storage = RunStorage(self.runs, self.workers, Recovery(try_lock))
        self.following = Following(self, self.runs)
        trainings = Trainings(self, self.runs, self.following, self.storage)
        self.train, self.resume, self.refit = trainings.train, trainings.resume, trainings.refit
        self.file_read.connect(self.storage.file_used.emit)

    def shut_down(self) -> None:
        self.workers.shut_down()
        self.storage.recovery.clear()

    def start_anew(self) -> None:
        """Drop the runs, the table and the settings, as if the window had just opened."""
        self.source = None
        self.following.drafts.clear()
        self.storage.replace_runs(OpenedRuns([]), None)
        self.close_table()
        self.closed.emit()
        self.workers.changed.emit()

    def open_session(self, path: Path) -> None:
        """Replace the runs with a session's."""
        self.workers.start_opening(lambda _: _with_source(OpenedRuns.session(path)), self._runs_opened)

    def recover(self) -> None:
        """Open the latest runs that a crashed window left behind. They count as unsaved."""
        recovery = self.storage.recovery
        if not recovery.abandoned or recovery.recovering:
            return
        place = recovery.abandoned.pop()

        def done(result: Any) -> None:
            recovery.recovering = None
            if isinstance(result, Exception):
                recovery.release([place])
                if not isinstance(result, UserError):
                    recovery.abandoned.append(place)
            self._runs_opened(result, place)

        if recovery.adopt(place):
            recovery.recovering = place
            self.workers.start_opening(lambda _: _with_source(OpenedRuns.left_at(place)), done)
        else:
            self.workers.failed.emit(UserError("Another window has recovered these runs."))
            self.workers.changed.emit()

    def _runs_opened(self, result: Any, recovered: Path | None = None) -> None:
        if not self.workers.succeeded(result):
            return
        source, opened = result
        if source is None:
            self.start_anew()
            self.storage.replace_runs(opened, recovered)
            self.studies_opened.emit()
        else:
            self.following.expect(opened.runs[-1])
            self.storage.replace_runs(opened, recovered)
            self.following.describe(opened.runs[-1], source)
        if opened.path:
            self.storage.file_used.emit(opened.path)
        if opened.warning:
            self.workers.failed.emit(UserError(opened.warning))


def _with_source(opened: OpenedRuns) -> tuple[Source | None, OpenedRuns]:
    only_studies = opened.studies and not opened.runs
    return None if only_studies else Source.of_run(ready_to_show(session.pick(opened.runs))), opened
