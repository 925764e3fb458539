"""The window's runs: listing, renaming, deleting and saving them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from wdgui import session
from wdgui.errors import UserError
from wdgui.gui.shell.threads import BackgroundJob
from wdgui.gui.state.recovery import Recovery
from wdgui.gui.state.unsaved import UnsavedChanges, checked_name
from wdgui.gui.state.workers import Activity
from wdgui.run.record import Run, unique_name
from wdgui.session.edits import Edits


class Shelf(Activity):
    runs_changed = Signal()  # the runs, the one in focus, or those overlaid
    file_used = Signal(object)  # the Path of a table or a session that has been opened or saved

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runs: list[Run] = []
        self.focus: Run | None = None
        self.overlaid: list[Run] = []
        self.path: Path | None = None
        self.recovery = Recovery()
        self.ledger = UnsavedChanges(set(), Edits())
        self._recovering: Path | None = None  # locked, but not yet in the window

    @property
    def unsaved(self) -> int:
        """Count the runs that are under way, or differ from the session's by being new, renamed or deleted."""
        return len(self._trainings) + self.ledger.unsaved(self.runs)

    def show(self, focus: Run | None, overlaid: list[Run]) -> None:
        self.focus, self.overlaid = focus, overlaid
        self.runs_changed.emit()

    def save(self, path: Path, then: Callable[[], Any] = lambda: None) -> None:
        """Save the runs. Those that Stop is ending are waited for, so that they are saved too."""
        if any(job.stop.is_set() for job in self._trainings):
            self._trainer.submit(lambda _: None, lambda *_: self.save(path, then))
            return
        runs, edits = list(self.runs), self.ledger.edits
        own = self.path is not None and path.absolute() == self.path.absolute()  # another session loses no run

        def done(job: BackgroundJob, result: Any) -> None:
            if self._succeeded(result):
                self.path = path
                self.ledger.note_saved(runs, edits)
                self._tidy()
                self.file_used.emit(path)
                then()

        if runs or own:
            self.submit(lambda _: session.save(path, runs, edits if own else Edits(edits.names)), done)
        else:
            then()

    def rename(self, identifier: str, typed: str) -> None:
        try:
            name = checked_name(typed, {run.name for run in self.runs if run.identifier != identifier})
        except UserError as error:
            self.failed.emit(error)
            return
        if run := next((run for run in self.runs if run.identifier == identifier and run.name != name), None):
            self.ledger.note_name(self._replace(run, replace(run, name=name)))
            self._edited()

    def delete(self) -> None:
        if run := self.focus:
            self.ledger.note_deleted(run, place := self.runs.index(run))
            self.runs, self.overlaid = (
                [each for each in runs if each is not run] for runs in (self.runs, self.overlaid)
            )
            self.focus = self.runs[min(place, len(self.runs) - 1)] if self.runs else None
            self._edited()

    def undo_delete(self) -> None:
        if self.ledger.deletions:
            run, place = self.ledger.deletions[-1]
            if (name := unique_name(run.name, {each.name for each in self.runs})) != run.name:
                self.ledger.note_name(run := replace(run, name=name))
            self.ledger.note_listed(run)
            self.runs, self.focus = [*self.runs[:place], run, *self.runs[place:]], run
            self._edited(run)

    def _edited(self, *restored: Run) -> None:
        autosave, edits, home = self.recovery.autosave(), self.ledger.edits, self.path and self.path.absolute()
        self.submit(lambda _: autosave.edit(edits, restored, home), self._kept)
        self.runs_changed.emit()

    def _kept(self, job: BackgroundJob, result: Any) -> None:
        if self._succeeded(result):
            self._tidy()

    def _tidy(self) -> None:
        if not (self.unsaved or self._trainer.pending):
            self.recovery.forget_runs(keep=self._recovering)

    def _list(self, new: Run) -> None:
        """Put a run in the list and in focus: in the place of its earlier self, or else at the end."""
        earlier = next((run for run in self.runs if run.identifier == new.identifier), None)
        name = earlier.name if earlier else unique_name(new.name, {run.name for run in self.runs})
        self.focus = self._replace(earlier, replace(new, name=name))
        self.ledger.note_listed(new)

    def _replace(self, earlier: Run | None, new: Run) -> Run:
        self.runs = [new if run is earlier else run for run in self.runs] if earlier else [*self.runs, new]
        self.overlaid = [new if run is earlier else run for run in self.overlaid]
        self.focus = new if self.focus is earlier else self.focus
        self.ledger.saved -= {earlier}
        return new
