"""The window's state, and the jobs that change it. A job that fails changes nothing."""

from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.data.examples import EXAMPLES
from wdgui.errors import UserError
from wdgui.gui.shell.threads import BackgroundJob
from wdgui.gui.state.recovery import OpenedRuns, remove
from wdgui.gui.state.runs import Shelf
from wdgui.gui.state.source import Origin, Source
from wdgui.gui.state.unsaved import UnsavedChanges
from wdgui.run.history import Progress
from wdgui.run.record import Run, unique_name
from wdgui.settings import DatasetSettings, Settings
from wdgui.training.job import finish, refit, resume, train
from wdgui.training.recording import Autosaver, NotSaved


class Workspace(Shelf):
    source_opened = Signal(object, object)  # the Source, and a session's Settings or None
    dataset_prepared = Signal(object)
    obstacle_found = Signal(str)  # why the latest settings give no dataset; "" if they do

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self._preparing: BackgroundJob | None = None

    def shut_down(self) -> None:
        super().shut_down()
        self.recovery.clear(keep=self._recovering)

    def open_table(self, origin: Origin, choices: DatasetSettings | None = None) -> None:
        """`choices` are the user's for the open table, where this is another reading of it."""
        earlier = replace(self.source, settings=choices) if self.source and choices else None
        self._open(lambda job: (Source.opened(origin, job.watch, earlier), None))

    def open_example(self, key: str) -> None:
        self._open(lambda _: (Source.of(EXAMPLES[key].load(), EXAMPLES[key].settings), None))

    def recover(self) -> None:
        """Open the latest runs that a crashed window left behind. They count as unsaved."""
        if not self.recovery.abandoned or self._recovering:
            return
        place = self.recovery.abandoned.pop()
        if self.recovery.adopt(place):
            self._recovering = place
            self._open(lambda _: _with_source(OpenedRuns.left_at(place)), place)
        else:
            self.failed.emit(UserError("Another window has recovered these runs."))
            self.activity_changed.emit()

    def open_session(self, path: Path) -> None:
        """Replace the runs with a session's."""
        self._open(lambda _: _with_source(OpenedRuns.session(path)))

    def prepare(self, settings: DatasetSettings) -> None:
        """Work out the rows and the split that these settings give, to show them before training."""

        def done(job: BackgroundJob, result: Any) -> None:
            if job is self._preparing:
                self.obstacle_found.emit(str(result) if isinstance(result, UserError) else "")
                self.dataset_prepared.emit(result if self._succeeded(result) else None)

        if self._preparing:
            self._preparing.stop.set()
        if source := self.source:
            self._preparing = self.submit(lambda _: _with_caches(source.prepare(settings)), done)

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self.source:
            name = unique_name(settings.regularization.method, {run.name for run in self.runs})
            self._start(
                lambda stop, keeper: train(dataset or source.prepare(settings.dataset), settings, stop, keeper, name)
            )

    def resume(self, run: Run, total: int | None = None) -> None:
        """Continue a run to its ceiling, or to a new total of epochs."""
        self._start(lambda stop, keeper: resume(run, total, stop, keeper))

    def refit(self) -> None:
        if (run := self.focus) and run.can_refit:
            self._start(lambda stop, _: refit(run, stop))

    def restore(self) -> None:
        """Make the table of the run in focus the open one, with all of that run's settings."""

        def done(job: BackgroundJob, result: Any) -> None:
            if job is self._opening and self._succeeded(result):
                self.source = replace(result, origin=origin)
                self.source_opened.emit(self.source, run.settings)

        if (focus := self.focus) and self.source:
            run, origin = focus, self.source.origin if self.source.table is focus.dataset.table else None
            self._start_opening(lambda _: Source.of_run(run), done)

    def _start(self, steps: Callable[[Event, Autosaver], Generator[Progress, None, Run]]) -> None:
        keeper = Autosaver(self.recovery.autosave(), self.path and self.path.absolute())

        def work(job: BackgroundJob) -> Run:
            return keeper.keep(finish(steps(job.stop, keeper), job.report))

        self._trainings.append(self._trainer.submit(work, self._trained))
        self.activity_changed.emit()

    def _open(
        self, work: Callable[[BackgroundJob], tuple[Source, OpenedRuns | None]], recovered: Path | None = None
    ) -> None:
        def done(job: BackgroundJob, result: Any) -> None:
            taken = job is self._opening and self._succeeded(result)
            if recovered:
                self._recovering = None
                if not taken:
                    self.recovery.release([recovered])
                    if not isinstance(result, UserError):
                        self.recovery.abandoned.append(recovered)
            if not taken:
                return
            self.source, opened = result
            if opened:
                self._let_go(keep=recovered)
                self.runs, self.path, self.ledger = opened.runs, opened.path, UnsavedChanges(opened.saved, opened.edits)
            self.show(opened and opened.runs[-1], [])
            self.source_opened.emit(self.source, opened and opened.runs[-1].settings)
            paths: tuple[Path | None, ...] = (
                (opened.path,) if opened else self.source.origin.paths if self.source.origin else ()
            )
            if len(paths) == 1 and paths[0]:
                self.file_used.emit(paths[0])
            if opened and opened.warning:
                self.failed.emit(UserError(opened.warning))

        self._start_opening(work, done)

    def _start_opening(self, work: Callable[[BackgroundJob], Any], done: Callable[[BackgroundJob, Any], None]) -> None:
        self.cancel_opening()
        self._opening = self.submit(work, done)
        self.activity_changed.emit()

    def _let_go(self, keep: Path | None) -> None:
        """End the trainings, and once they have stopped writing remove the copies of the runs that were discarded."""
        self.stop()
        self._trainings.clear()
        self.recovery.start_anew(keep)
        if places := [place for place in self.recovery.places if place not in (keep, self._recovering)]:
            self._trainer.submit(lambda _: list(map(remove, places)), lambda *_: self.recovery.release(places))

    def _trained(self, job: BackgroundJob, result: Any) -> None:
        if job not in self._trainings:  # it belongs to a session that has been closed
            return
        self._trainings.remove(job)
        if self._succeeded(result):
            self._list(result)
        elif isinstance(result, NotSaved):
            self._list(result.run)
        self.runs_changed.emit()
        self.activity_changed.emit()


def _with_caches(dataset: Dataset) -> Dataset:
    """Work out now what the panels would otherwise ask for in the window's thread."""
    _ = dataset.stepped_target
    return dataset


def _with_source(opened: OpenedRuns) -> tuple[Source, OpenedRuns]:
    return Source.of_run(session.pick(opened.runs)), opened
