"""What the empty window shows: a place to drop a file, the recent files, and the examples."""

import re
from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from wdgui.gui.controls.building import USUAL, button, hbox, holding, vbox
from wdgui.gui.shell.documents import RecentMenu

RECENT_SHOWN = 5


def _column(lines: Sequence[str], actions: Sequence[QAction]) -> QWidget:
    buttons = [
        button(re.sub("(&&)|&", r"\1", each.text()), each.trigger, each.toolTip()) for each in actions
    ]  # Alt+F is the File menu's
    for each in buttons:
        each.setMinimumSize(300, 30)
    parts: list[QWidget] = [*map(QLabel, lines), *buttons]
    return holding(vbox(*(hbox((None, 1), part, (None, 1)) for part in parts), None, margins=USUAL))


class Welcome(QFrame):
    def __init__(self, openers: Sequence[QAction], examples: Sequence[QAction], recent: RecentMenu) -> None:
        super().__init__()
        self.setStyleSheet("Welcome { border: 2px dashed gray; border-radius: 12px; margin: 24px }")
        self._menu, self.recent = recent, QWidget()
        lines = (
            "<h1>Drop a table here</h1>",
            "An instrument's text file, a workbook, HDF5, NumPy, MATLAB, TDMS or ROOT, or a saved session.",
            "Several files, or a folder, become one table. Drop a workbook of reference values with them to join it.",
        )
        self._offers = hbox((None, 1), _column(["Or try an example:"], examples), (None, 1))
        opening = _column(lines, [opener for opener in openers if opener.isVisible()])
        self.setLayout(vbox((None, 1), opening, self._offers, (None, 1), margins=USUAL))
        recent.changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent.hide()
        self.recent.deleteLater()
        self.recent = _column(["Recent files:"], files := self._menu.files[:RECENT_SHOWN])
        self._offers.insertWidget(1, self.recent)
        self.recent.setVisible(bool(files))
