"""The window's threads, and what they are doing."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from wdgui.errors import UserError
from wdgui.gui.shell.threads import BackgroundJob, Collector, Worker
from wdgui.startup import load_engine_and_freeze


class Activity(QObject):
    """One thread trains, one reads and saves, and one computes for the views, so that none waits for another."""

    activity_changed = Signal()
    failed = Signal(object)  # a UserError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._trainer, self._files, self._computer = Worker(self), Worker(self), Worker(self)
        self._collector = Collector(self)
        self._trainings: list[BackgroundJob] = []
        self._opening: BackgroundJob | None = None

    @property
    def training(self) -> BackgroundJob | None:
        """Return the latest training that has not ended."""
        return self._trainings[-1] if self._trainings else None

    @property
    def opening(self) -> BackgroundJob | None:
        """Return the job that is opening a file, unless it has been cancelled."""
        return self._opening if self._opening in self._files.pending else None

    @property
    def paused(self) -> bool:
        return bool((job := self.training) and job.pause.is_set() and not job.stop.is_set())

    @property
    def busy(self) -> bool:
        return bool(self._trainings or self._files.pending)

    @property
    def computing(self) -> bool:
        return bool(self._computer.pending)

    def warm_up(self) -> None:
        """Load TensorFlow while the user is still choosing, and say so if it lacks its compiler."""

        def work(job: BackgroundJob) -> None:
            load_engine_and_freeze()
            from wdgui.engine.loop import NO_XLA, xla_works

            if not xla_works():
                raise UserError(NO_XLA)

        self._trainer.submit(work, lambda job, result: self._succeeded(result))

    def cancel_opening(self) -> None:
        if self._opening:
            self._opening.stop.set()
        self._opening = None
        self.activity_changed.emit()

    def pause(self, paused: bool) -> None:
        if job := self.training:
            (job.pause.set if paused else job.pause.clear)()
        self.activity_changed.emit()

    def stop(self) -> None:
        for job in self._trainings:
            job.stop.set()
        self.activity_changed.emit()

    def submit(self, work: Callable[[BackgroundJob], Any], done: Callable[[BackgroundJob, Any], None]) -> BackgroundJob:
        """Do a job in the thread that reads and saves."""

        def ended(job: BackgroundJob, result: Any) -> None:
            try:
                done(job, result)
            finally:
                self.activity_changed.emit()

        job = self._files.submit(work, ended)
        self.activity_changed.emit()
        return job

    def compute(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[UserError], object] | None = None,
    ) -> BackgroundJob:
        """Work something out for a view, in a thread that holds up neither training nor saving.

        An error goes to `failed`, or else to the window. Set the job's `stop` to drop its result.
        """

        def ended(job: BackgroundJob, result: Any) -> None:
            if not job.stop.is_set():
                take = (failed or self.failed.emit) if isinstance(result, UserError) else done
                take(result)

        return self._computer.submit(lambda _: work(), ended)

    def _succeeded(self, result: Any) -> bool:
        if isinstance(result, UserError):
            self.failed.emit(result)
        return not isinstance(result, Exception)

    def shut_down(self) -> None:
        for part in (self._trainer, self._computer, self._files, self._collector):
            part.shut_down()
        self._trainings.clear()
