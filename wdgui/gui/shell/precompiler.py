"""Compiling the loops of the next training while the user is still choosing."""

from contextlib import suppress
from functools import partial
from threading import Event

from PySide6.QtCore import QTimer

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.state.workspace import Workspace
from wdgui.training.job import rehearse

PAUSE_MS = 500
MOST_UNUSED = 3  # in a row: XLA never frees what it has compiled


class Precompiler(QTimer):
    """Waits for the settings to rest, and gives way to a real training."""

    def __init__(self, workspace: Workspace, sidebar: Sidebar) -> None:
        super().__init__(workspace, singleShot=True, interval=PAUSE_MS)
        self._workspace, self._sidebar = workspace, sidebar
        self._dataset: Dataset | None = None
        self._stop, self._unused = Event(), 0
        self.timeout.connect(self._rehearse)
        workspace.dataset_prepared.connect(self._prepared)
        workspace.activity_changed.connect(self._give_way)
        for panel in sidebar.panels:
            panel.changed.connect(self._changed)

    def _prepared(self, dataset: Dataset | None) -> None:
        self._dataset = dataset
        self._changed()

    def _changed(self) -> None:
        self._stop.set()
        self.start()

    def _give_way(self) -> None:
        if self._workspace.training:
            self.stop()
            self._stop.set()
            self._unused = 0

    def _rehearse(self) -> None:
        if self._dataset and self._unused < MOST_UNUSED and not self._workspace.training:
            with suppress(UserError):  # Train will say what is wrong
                work = partial(rehearse, self._dataset, self._sidebar.settings(), stop := Event())
                self._stop, self._unused = stop, self._unused + 1
                self._workspace.compute(work, lambda _: None)
