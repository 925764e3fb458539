"""The window's state, and the jobs that change it. A job that fails changes nothing."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.data.examples import EXAMPLES
from wdgui.gui.activity import Activity
from wdgui.gui.origin import Origin
from wdgui.gui.recovery import Recovery
from wdgui.gui.source import Source
from wdgui.gui.worker import Job
from wdgui.methods.job import finish, refit, resume, train
from wdgui.recording import NotSaved, Recorder
from wdgui.run.history import Progress
from wdgui.run.record import Run, unique_name
from wdgui.settings import DatasetSettings, Settings


class Workspace(Activity):
    source_opened = Signal(object, object)  # the Source, and a session's Settings or None
    dataset_prepared = Signal(object)
    runs_changed = Signal()  # the runs, the one in focus, or those overlaid

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self.runs: list[Run] = []
        self.focus: Run | None = None
        self.overlaid: list[Run] = []
        self.path: Path | None = None
        self.recovery = Recovery()
        self._saved: set[Run] = set()
        self._preparing: Job | None = None

    @property
    def unsaved(self) -> int:
        """Count the runs that closing would lose, those under way among them."""
        return len(self._trainings) + sum(run not in self._saved for run in self.runs)

    def shut_down(self) -> None:
        super().shut_down()
        self.recovery.clear()

    def open_table(self, origin: Origin, choices: DatasetSettings | None = None) -> None:
        """`choices` are the user's for the open table, where this is another reading of it."""
        earlier = replace(self.source, settings=choices) if self.source and choices else None
        self._open(lambda job: (Source.opened(origin, job.watch, earlier), None), None)

    def open_example(self, key: str) -> None:
        self._open(lambda _: (Source.of(EXAMPLES[key].load(), EXAMPLES[key].settings), None), None)

    def recover(self) -> None:
        """Open the latest session that a crashed window left behind. Its runs count as unsaved."""
        if self.recovery.abandoned:
            self.open_session(self.recovery.abandoned.pop(), recovered=True)

    def open_session(self, path: Path, recovered: bool = False) -> None:
        """Replace the runs with a session's."""

        def work(job: Job) -> tuple[Source, list[Run]]:
            runs = session.load(path)
            latest = session.pick(runs)
            return Source.of(latest.dataset.table, latest.settings.dataset, latest.dataset.test_table), runs

        self._open(work, path, recovered)

    def prepare(self, settings: DatasetSettings) -> None:
        """Work out the rows and the split that these settings give, to show them before training."""

        def done(job: Job, result: Any) -> None:
            if job is self._preparing:
                self.dataset_prepared.emit(result if self._succeeded(result) else None)

        if self._preparing:
            self._preparing.stop.set()
        if source := self.source:
            self._preparing = self.submit(lambda _: source.prepare(settings), done)

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self.source:
            name = unique_name(settings.regularization.method, {run.name for run in self.runs})
            self._start(
                lambda stop, keeper: train(dataset or source.prepare(settings.dataset), settings, stop, keeper, name)
            )

    def resume(self, run: Run, total: int | None = None) -> None:
        """Continue a run to its ceiling, or to a new total of epochs."""
        self._start(lambda stop, keeper: resume(run, total, stop, keeper), in_session=run in self._saved)

    def refit(self) -> None:
        if (run := self.focus) and run.can_refit:
            self._start(lambda stop, _: refit(run, stop))

    def save(self, path: Path, then: Callable[[], Any] = lambda: None) -> None:
        """Save the runs. Those that Stop is ending are waited for, so that they are saved too."""
        if any(job.stop.is_set() for job in self._trainings):
            self._trainer.submit(lambda _: None, lambda *_: self.save(path, then))
            return
        runs = list(self.runs)

        def done(job: Job, result: Any) -> None:
            if self._succeeded(result):
                self.path = path
                self._saved |= set(runs)
                self._tidy()
                then()

        if runs:
            self.submit(lambda _: session.save(path, runs), done)
        else:
            then()

    def show(self, focus: Run | None, overlaid: list[Run]) -> None:
        self.focus, self.overlaid = focus, overlaid
        self.runs_changed.emit()

    def _start(
        self, steps: Callable[[Event, Recorder], Generator[Progress, None, Run]], in_session: bool = False
    ) -> None:
        recorder = Recorder(self.path or self.recovery.place(), in_session)

        def work(job: Job) -> Run:
            run = finish(steps(job.stop, recorder), job.report)
            return recorder.save([run]) if recorder.wrote else run

        self._trainings.append(self._trainer.submit(work, partial(self._trained, recorder)))
        self.activity_changed.emit()

    def _tidy(self) -> None:
        if not (self.unsaved or self._trainer.pending):
            self.recovery.clear()

    def _open(
        self, work: Callable[[Job], tuple[Source, list[Run] | None]], path: Path | None, recovered: bool = False
    ) -> None:
        def done(job: Job, result: Any) -> None:
            if job is not self._opening or not self._succeeded(result):
                return
            self.source, runs = result
            if runs:
                self.stop()
                self._trainings.clear()
                self.runs, self.recovery.current = runs, None
                self.path, self._saved = (None, set()) if recovered else (path, set(runs))
                if recovered and path:
                    self.recovery.adopt(path)
            self.show(runs[-1] if runs else None, [])
            self.source_opened.emit(self.source, runs[-1].settings if runs else None)

        self.cancel_opening()
        self._opening = self.submit(work, done)
        self.activity_changed.emit()

    def _trained(self, recorder: Recorder, job: Job, result: Any) -> None:
        if job not in self._trainings:  # it belongs to a session that has been closed
            return
        self._trainings.remove(job)
        if self._succeeded(result):
            run = self._list(result)
            if recorder.wrote and recorder.path == self.path:
                self._saved.add(run)
        elif isinstance(result, NotSaved):
            self._list(result.run)
        self.runs_changed.emit()
        self.activity_changed.emit()

    def _list(self, new: Run) -> Run:
        """Put a run in the list and in focus: in the place of its earlier self, or else at the end."""
        earlier = next((run for run in self.runs if run.identifier == new.identifier), None)
        name = earlier.name if earlier else unique_name(new.name, {run.name for run in self.runs})
        self.focus = new = replace(new, name=name)
        self.runs = [new if run is earlier else run for run in self.runs] if earlier else [*self.runs, new]
        self.overlaid = [new if run is earlier else run for run in self.overlaid]
        self._saved &= set(self.runs)
        return new
