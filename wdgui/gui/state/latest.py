"""Work of which only the latest request counts."""

from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from wdgui.gui.shell.threads import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.tables.table import Watch


class Latest:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._job: BackgroundJob | None = None

    def ask(self, work: Callable[[Watch], Any], done: Callable[[Any], object]) -> None:
        """Drop the earlier request. The Watch that `work` is given ends it once it is dropped in its turn."""
        self.drop()
        own: SimpleQueue[BackgroundJob] = SimpleQueue()  # the worker may start before `compute` has returned the job
        self._job = self._workspace.compute(lambda: work(own.get().watch), done)
        own.put(self._job)

    def drop(self) -> None:
        if self._job:
            self._job.stop.set()
