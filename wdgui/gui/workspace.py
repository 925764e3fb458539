"""The window's state, and the jobs that change it. A job that fails changes nothing."""

import gc
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.data.examples import EXAMPLES
from wdgui.data.readers import read
from wdgui.errors import UserError
from wdgui.gui.source import Source
from wdgui.gui.worker import Collector, Job, Worker
from wdgui.methods.job import finish, load_engine, refit, train
from wdgui.run.history import Progress
from wdgui.run.record import Run, unique_name
from wdgui.settings import DatasetSettings, Settings


class Workspace(QObject):
    source_opened = Signal(object, object)  # the Source, and a session's Settings or None
    dataset_prepared = Signal(object)
    runs_changed = Signal()  # the runs, the one in focus, or those overlaid
    activity_changed = Signal()
    failed = Signal(object)  # a UserError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self.runs: list[Run] = []
        self.focus: Run | None = None
        self.overlaid: list[Run] = []
        self.path: Path | None = None
        self._saved: set[str] = set()
        self._opening: Job | None = None
        self._preparing: Job | None = None
        self._trainer, self._files, self._collector = Worker(self), Worker(self), Collector(self)
        self._trainings: list[Job] = []

    @property
    def training(self) -> Job | None:
        """Return the latest training that has not ended."""
        return self._trainings[-1] if self._trainings else None

    @property
    def busy(self) -> bool:
        return bool(self._trainings or self._files.pending)

    @property
    def unsaved(self) -> int:
        """Count the runs that closing would lose, those under way among them."""
        return len(self._trainings) + sum(run.identifier not in self._saved for run in self.runs)

    def warm_up(self) -> None:
        """Load TensorFlow while the user is still choosing."""

        def work(job: Job) -> None:
            load_engine()
            gc.freeze()  # its objects live as long as the program, and would hold up every collection

        self._trainer.submit(work, lambda job, result: self._succeeded(result))

    def shut_down(self) -> None:
        for part in (self._trainer, self._files, self._collector):
            part.shut_down()
        self._trainings.clear()

    def open_table(self, path: Path) -> None:
        self._open(lambda: (Source.of(read(path)), None), path)

    def open_example(self, key: str) -> None:
        self._open(lambda: (Source.of(EXAMPLES[key].load(), EXAMPLES[key].settings), None), None)

    def open_session(self, path: Path) -> None:
        """Replace the runs with a session's."""

        def work() -> tuple[Source, list[Run]]:
            runs = session.load(path)
            latest = session.pick(runs)
            return Source.of(latest.dataset.table, latest.settings.dataset, latest.dataset.test_table), runs

        self._open(work, path)

    def prepare(self, settings: DatasetSettings) -> None:
        """Work out the rows and the split that these settings give, to show them before training."""

        def done(job: Job, result: Any) -> None:
            if job is self._preparing:
                self.dataset_prepared.emit(result if self._succeeded(result) else None)

        if self._preparing:
            self._preparing.stop.set()
        if source := self.source:
            self._preparing = self._submit(lambda _: source.prepare(settings), done)

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self.source:
            self._start(lambda stop: train(dataset or source.prepare(settings.dataset), settings, stop))

    def refit(self) -> None:
        if (run := self.focus) and run.can_refit:
            self._start(lambda stop: refit(run, stop))

    def stop(self) -> None:
        for job in self._trainings:
            job.stop.set()
        self.activity_changed.emit()

    def save(self, path: Path, then: Callable[[], Any] = lambda: None) -> None:
        """Save the runs. Those that Stop is ending are waited for, so that they are saved too."""
        if any(job.stop.is_set() for job in self._trainings):
            self._trainer.submit(lambda _: None, lambda *_: self.save(path, then))
            return
        runs = list(self.runs)

        def done(job: Job, result: Any) -> None:
            if self._succeeded(result):
                self.path = path
                self._saved |= {run.identifier for run in runs}
                then()

        if runs:
            self._submit(lambda _: session.save(path, runs), done)
        else:
            then()

    def show(self, focus: Run | None, overlaid: list[Run]) -> None:
        self.focus, self.overlaid = focus, overlaid
        self.runs_changed.emit()

    def _start(self, steps: Callable[[Event], Generator[Progress, None, Run]]) -> None:
        self._trainings.append(self._trainer.submit(lambda job: finish(steps(job.stop), job.report), self._trained))
        self.activity_changed.emit()

    def _submit(self, work: Callable[[Job], Any], done: Callable[[Job, Any], None]) -> Job:
        def ended(job: Job, result: Any) -> None:
            done(job, result)
            self.activity_changed.emit()

        job = self._files.submit(work, ended)
        self.activity_changed.emit()
        return job

    def _succeeded(self, result: Any) -> bool:
        if isinstance(result, UserError):
            self.failed.emit(result)
        return not isinstance(result, Exception)

    def _open(self, work: Callable[[], tuple[Source, list[Run] | None]], path: Path | None) -> None:
        def done(job: Job, result: Any) -> None:
            if job is not self._opening or not self._succeeded(result):
                return
            self.source, runs = result
            if runs:
                self.stop()
                self._trainings.clear()
                self.runs, self.path, self._saved = runs, path, {run.identifier for run in runs}
            self.show(runs[-1] if runs else None, [])
            self.source_opened.emit(self.source, runs[-1].settings if runs else None)

        self._opening = self._submit(lambda _: work(), done)

    def _trained(self, job: Job, result: Any) -> None:
        if job not in self._trainings:  # it belongs to a session that has been closed
            return
        self._trainings.remove(job)
        if self._succeeded(result):
            self.runs.append(replace(result, name=unique_name(result.name, {run.name for run in self.runs})))
            self.focus = self.runs[-1]
        self.runs_changed.emit()
        self.activity_changed.emit()
