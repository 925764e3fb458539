"""The menu of recent files."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from wdgui.gui.commands import allow_action
from wdgui.gui.labels import tip
from wdgui.gui.preferences import Preferences

NAME_WIDTH = 280  # pixels


class RecentMenu(QMenu):
    """No file is looked for until it is chosen, since a drive that has gone can take long to say so."""

    chosen = Signal(object)  # a Path
    changed = Signal()

    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__("Open Recen&t", parent)
        self.setToolTipsVisible(True)
        self._preferences = preferences
        self.files: list[QAction] = []
        # Later, because it deletes the action or the button whose click may have led here.
        preferences.recent_changed.connect(self._refill, Qt.ConnectionType.QueuedConnection)
        self._refill()

    def _refill(self) -> None:
        self.clear()
        self.files = [self._add(path) for path in self._preferences.recent]
        self.addSeparator()
        self.addAction("&Clear the list").triggered.connect(lambda: self._preferences.set_recent([]))
        allow_action(self.menuAction(), "" if self.files else "No file has been opened yet.")
        self.changed.emit()

    def _add(self, path: Path) -> QAction:
        name = " ".join(f"{path.name} ({path.parent.name or path.parent})".split())
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
        action = self.addAction(name.replace("&", "&&"))
        action.setToolTip(tip(str(path)))
        action.triggered.connect(lambda: self.chosen.emit(path))
        return action
