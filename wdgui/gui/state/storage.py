"""Keeping the window's runs on disk: in their session, and until then where they outlast a crash."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from wdgui import session
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.recovery import OpenedRuns, Recovery, remove
from wdgui.gui.state.runs import RunList, UnsavedChanges
from wdgui.gui.state.workers import Workers
from wdgui.run.record import Run
from wdgui.session.edits import Edits
from wdgui.training.recording import Autosaver


class RunStorage:
    def __init__(self, runs: RunList, workers: Workers, recovery: Recovery) -> None:
        self.file_used: Notifier[[Path]] = Notifier()  # a table or a session has been opened or saved
        self.path: Path | None = None  # of the session
        self.recovery = recovery
        self.studies: dict[str, Any] = {}  # by name; the studies' windows share this very dictionary
        self._saved_studies: dict[str, Any] = {}
        self._runs = runs
        self._workers = workers
        runs.edited.connect(self._keep_edits)

    @property
    def unsaved(self) -> int:
        """Count the runs that are under way, or differ from the session's by being new, renamed or deleted."""
        return len(self._workers.trainings) + self._runs.unsaved.count(self._runs.all)

    @property
    def unsaved_studies(self) -> int:
        return sum(study is not self._saved_studies.get(name) for name, study in self.studies.items())

    def autosaver(self) -> Autosaver:
        return Autosaver(self.recovery.autosave(), self.path and self.path.absolute())

    def save(self, path: Path, then: Callable[[], Any] = lambda: None) -> None:
        """Save the runs. Those that Stop is ending are waited for, so that they are saved too."""
        if any(job.stop.is_set() for job in self._workers.trainings):
            self._workers.trainer.submit(lambda _: None, lambda *_: self.save(path, then))
            return
        runs, edits, studies = list(self._runs.all), self._runs.unsaved.edits, dict(self.studies)
        own = self.path is not None and path.absolute() == self.path.absolute()  # another session loses no run

        def saved(_: object) -> None:
            self.path, self._saved_studies = path, studies
            self._runs.unsaved.note_saved(runs, edits)
            self._forget_saved()
            self.file_used.emit(path)
            then()

        if runs or studies or own:
            kept = edits if own else Edits(edits.names)
            self._workers.submit(lambda _: session.save(path, runs, kept, studies), self._workers.on_success(saved))
        else:
            then()

    def replace_runs(self, opened: OpenedRuns, recovered: Path | None) -> None:
        """End the trainings, and once they have stopped writing remove the copies of the runs that are discarded."""
        workers, recovery = self._workers, self.recovery
        workers.stop()
        workers.trainings.clear()
        recovery.start_anew(recovered)
        if places := recovery.places_but(recovered):
            workers.trainer.submit(lambda _: list(map(remove, places)), lambda *_: recovery.release(places))
        self.path, self._saved_studies = opened.path, dict(opened.studies)
        self.studies.clear()
        self.studies.update(opened.studies)
        self._runs.reset(opened.runs, UnsavedChanges(opened.saved, opened.edits))

    def _keep_edits(self, restored: tuple[Run, ...]) -> None:
        autosave, edits = self.recovery.autosave(), self._runs.unsaved.edits
        home, done = self.path and self.path.absolute(), self._workers.on_success(self._forget_saved)
        self._workers.submit(lambda _: autosave.edit(edits, restored, home), done)

    def _forget_saved(self, _: object = None) -> None:
        if not (self.unsaved or self._workers.trainer.pending):
            self.recovery.forget_runs()
