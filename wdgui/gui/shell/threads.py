"""Work off the window's thread."""

import gc
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from wdgui.errors import Cancelled, UserError
from wdgui.run.history import Progress
from wdgui.text.time_left import TimeLeft

STACK_BYTES = 64 * 2**20  # macOS's default is too small for TensorFlow
PAUSE_POLL_SECONDS = 0.05


@dataclass(eq=False)
class BackgroundJob:
    """`work` runs in the worker. `done` then gets its result, or its exception, in the window's thread."""

    work: Callable[["BackgroundJob"], Any]
    done: Callable[["BackgroundJob", Any], object]
    stop: Event = field(default_factory=Event)
    progress: Progress = field(default_factory=lambda: Progress("Starting", 0))
    pause: Event = field(default_factory=Event)
    time_left: str = ""
    _pace: TimeLeft = field(default_factory=TimeLeft)

    def watch(self, share: float) -> None:
        """Be the Watch of a long read: note the share that is done, and end it once the job is stopped."""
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


class Worker(QThread):
    """Does jobs one after another."""

    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.pending: list[BackgroundJob] = []
        self._queue: SimpleQueue[BackgroundJob | None] = SimpleQueue()
        self._ended.connect(self._deliver)

    def submit(
        self, work: Callable[[BackgroundJob], Any], done: Callable[[BackgroundJob, Any], object]
    ) -> BackgroundJob:
        job = BackgroundJob(work, done)
        self.pending.append(job)
        self._queue.put(job)
        self.start()
        return job

    def shut_down(self) -> None:
        """Stop the jobs, drop their results, and wait for the thread."""
        for job in self.pending:
            job.stop.set()
        self.pending.clear()
        self._queue.put(None)
        self.wait()

    def run(self) -> None:
        while job := self._queue.get():
            try:
                result = Cancelled() if job.stop.is_set() else job.work(job)
            except (UserError, Cancelled) as error:
                result = error
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
                result = UserError(f"wdgui is at fault, and your runs are safe: {error!r}")
            self._ended.emit(job, result)
            del job, result  # an idle thread must not hold on to a table

    def _deliver(self, job: BackgroundJob, result: Any) -> None:
        if job in self.pending:
            self.pending.remove(job)
            job.done(job, result)


class Collector(QTimer):
    """Collects reference cycles in the window's thread; in a worker it could destroy Qt objects there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(200)

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    def shut_down(self) -> None:
        self.stop()
        gc.enable()
