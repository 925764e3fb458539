"""Worker threads and lock files, which are handed to the state; and garbage collection that is safe beside them."""

import gc
import sys
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QThread, QTimer, Signal

from wdgui import startup
from wdgui.errors import Cancelled, UserError
from wdgui.gui.state.workers import BackgroundJob, Done, Work

STACK_BYTES = 64 * 2**20  # macOS's default is too small for TensorFlow


class WorkerThread(QThread):
    """Does jobs one after another."""

    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.pending: list[BackgroundJob] = []
        self._queue: SimpleQueue[BackgroundJob | None] = SimpleQueue()
        self._ended.connect(self._deliver)

    def submit(self, work: Work, done: Done) -> BackgroundJob:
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


class GarbageCollector(QTimer):
    """Collects reference cycles in the window's thread; in a worker it could destroy Qt objects there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(200)

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0] and not startup.loading.locked():
            gc.collect(2 if due[2] else int(due[1]))

    def shut_down(self) -> None:
        self.stop()
        gc.enable()


def try_lock(path: Path) -> QLockFile | None:
    """Return a lock, which lasts as long as it is kept; or None if a living program has it."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None
