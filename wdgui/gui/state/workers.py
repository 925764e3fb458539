"""Jobs that run off the window's thread, and which of them are under way."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Protocol

from wdgui.errors import Cancelled, UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.run.history import Progress
from wdgui.startup import load_engine_and_freeze
from wdgui.text.time_left import TimeLeft

PAUSE_POLL_SECONDS = 0.05

Work = Callable[["BackgroundJob"], Any]
Done = Callable[["BackgroundJob", Any], object]


@dataclass(eq=False)
class BackgroundJob:
    """`work` runs in the worker. `done` then gets its result, or its exception, in the window's thread."""

    work: Work
    done: Done
    stop: Event = field(default_factory=Event)
    progress: Progress = field(default_factory=lambda: Progress("Starting", 0))
    pause: Event = field(default_factory=Event)
    time_left: str = ""
    _pace: TimeLeft = field(default_factory=TimeLeft)

    def watch(self, share: float) -> None:
        """The progress callback of a long read. It raises Cancelled once the job is stopped."""
        if self.stop.is_set():
            raise Cancelled
        self.progress = Progress("Reading", share)

    def report(self, progress: Progress) -> None:
        """Take the latest record, and hold up the worker for as long as the job is paused."""
        self.progress, self.time_left = progress, self._pace.words(progress.fraction)
        if self.pause.is_set():
            paused = time.monotonic()
            while self.pause.is_set() and not self.stop.wait(PAUSE_POLL_SECONDS):
                pass
            self._pace.leave_out(time.monotonic() - paused)


class Worker(Protocol):
    """Does jobs one after another. A job is `pending` until just before its `done` is called."""

    pending: list[BackgroundJob]

    def submit(self, work: Work, done: Done) -> BackgroundJob: ...

    def shut_down(self) -> None: ...


class Workers:
    """One worker trains, one reads and saves, and one computes for the views, so that none waits for another."""

    def __init__(self, new_worker: Callable[[], Worker]) -> None:
        self.changed: Notifier[[]] = Notifier()
        self.failed: Notifier[[UserError]] = Notifier()
        self.trainer = new_worker()
        self._files = new_worker()
        self._computer = new_worker()
        self.trainings: list[BackgroundJob] = []
        self._opening: BackgroundJob | None = None

    @property
    def training(self) -> BackgroundJob | None:
        """Return the latest training that has not ended."""
        return self.trainings[-1] if self.trainings else None

    @property
    def opening(self) -> BackgroundJob | None:
        """Return the job that is opening a file, unless it has been cancelled."""
        return self._opening if self._opening in self._files.pending else None

    @property
    def paused(self) -> bool:
        return bool((job := self.training) and job.pause.is_set() and not job.stop.is_set())

    @property
    def busy(self) -> bool:
        return bool(self.trainings or self._files.pending)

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

        self.trainer.submit(work, lambda job, result: self.succeeded(result))

    def start_training(self, work: Work, done: Callable[[Any], object]) -> None:
        def ended(job: BackgroundJob, result: Any) -> None:
            if job in self.trainings:  # or else it belongs to a session that has been closed
                self.trainings.remove(job)
                done(result)
                self.changed.emit()

        self.trainings.append(self.trainer.submit(work, ended))
        self.changed.emit()

    def pause(self, paused: bool) -> None:
        if job := self.training:
            (job.pause.set if paused else job.pause.clear)()
        self.changed.emit()

    def stop(self) -> None:
        for job in self.trainings:
            job.stop.set()
        self.changed.emit()

    def start_opening(self, work: Work, done: Callable[[Any], object]) -> None:
        """Open something in place of what is being opened, whose `done` then gets Cancelled."""
        self.cancel_opening()
        self._opening = self.submit(work, lambda job, result: done(result if job is self._opening else Cancelled()))
        self.changed.emit()

    def cancel_opening(self) -> None:
        if self._opening:
            self._opening.stop.set()
        self._opening = None
        self.changed.emit()

    def submit(self, work: Work, done: Done) -> BackgroundJob:
        """Do a job in the worker that reads and saves."""

        def ended(job: BackgroundJob, result: Any) -> None:
            try:
                done(job, result)
            finally:
                self.changed.emit()

        job = self._files.submit(work, ended)
        self.changed.emit()
        return job

    def compute(self, work: Work, done: Callable[[Any], object]) -> BackgroundJob:
        """Compute something for a view. Set the job's `stop` to drop its result."""
        return self._computer.submit(work, self.on_success(done))

    def on_success(self, done: Callable[[Any], object]) -> Done:
        """Return a job's ending that passes its result on or reports its error, unless the job was stopped."""
        return lambda job, result: not job.stop.is_set() and self.succeeded(result) and done(result)

    def succeeded(self, result: Any) -> bool:
        """Tell whether a job gave a result, and report the error if it gave one."""
        if isinstance(result, UserError):
            self.failed.emit(result)
        return not isinstance(result, Exception)

    def shut_down(self) -> None:
        for worker in (self.trainer, self._computer, self._files):
            worker.shut_down()
        self.trainings.clear()


class LatestJob:
    """Computes for a view, where only the latest request counts."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._job: BackgroundJob | None = None

    def ask(self, work: Work, done: Callable[[Any], object]) -> None:
        self.drop()
        self._job = self._workers.compute(work, done)

    def drop(self) -> None:
        if self._job:
            self._job.stop.set()
