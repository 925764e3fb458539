"""Compiling the loops of the next training while the user is still choosing."""

from contextlib import suppress
from threading import Event

from PySide6.QtCore import QObject, QTimer

from wdgui.errors import UserError
from wdgui.gui.state.workspace import Workspace
from wdgui.training.job import rehearse

PAUSE_MS = 500
MOST_UNUSED = 3  # in a row: XLA never frees what it has compiled


class Precompiler(QTimer):
    """Waits for the settings to rest, and gives way to a real training."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent, singleShot=True, interval=PAUSE_MS)
        self._workspace = workspace
        self._stop, self._unused = Event(), 0
        self.timeout.connect(self._compile)
        workspace.dataset_prepared.connect(self._changed)
        workspace.settings.changed.connect(self._changed)
        workspace.workers.changed.connect(self._give_way)

    def _changed(self, _: object) -> None:
        self._stop.set()
        self.start()

    def _give_way(self) -> None:
        if self._workspace.workers.training:
            self.stop()
            self._stop.set()
            self._unused = 0

    def _compile(self) -> None:
        workspace = self._workspace
        if (dataset := workspace.dataset) and self._unused < MOST_UNUSED and not workspace.workers.training:
            with suppress(UserError):  # Train will say what is wrong
                settings = workspace.settings.complete()
                job = workspace.workers.compute(lambda job: rehearse(dataset, settings, job.stop), lambda _: None)
                self._stop = job.stop
                self._unused += 1
