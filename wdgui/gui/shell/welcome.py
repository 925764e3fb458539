"""What the empty window shows: a place to drop a file, the recent files, and the examples."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from wdgui.gui.shell.documents import RecentMenu

RECENT_SHOWN = 5


def _column(lines: Sequence[str], actions: Sequence[QAction]) -> QWidget:
    layout = QVBoxLayout(column := QWidget())
    for line in lines:
        layout.addWidget(QLabel(line), alignment=Qt.AlignmentFlag.AlignCenter)
    for action in actions:
        button = QPushButton(re.sub("(&&)|&", r"\1", action.text()))  # Alt+F belongs to the File menu
        button.setMinimumSize(300, 30)
        button.setToolTip(action.toolTip())
        button.clicked.connect(action.trigger)
        layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignCenter)
    layout.addStretch()
    return column


class Welcome(QFrame):
    def __init__(self, openers: Sequence[QAction], examples: Sequence[QAction], recent: RecentMenu) -> None:
        super().__init__()
        self.setStyleSheet("Welcome { border: 2px dashed gray; border-radius: 12px; margin: 24px }")
        self._menu, self.recent = recent, QWidget()
        lines = (
            "<h1>Drop a table here</h1>",
            "An instrument's text file, a workbook, HDF5, NumPy, MATLAB, TDMS or ROOT, or a saved session.",
            "Several files, or a folder, are stacked into one table.",
        )
        layout, self._offers = QVBoxLayout(self), QHBoxLayout()
        layout.addStretch(1)
        layout.addWidget(_column(lines, [opener for opener in openers if opener.isVisible()]))
        layout.addLayout(self._offers)
        layout.addStretch(1)
        self._offers.addStretch(1)
        self._offers.addWidget(_column(["Or try an example:"], examples))
        self._offers.addStretch(1)
        recent.changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent.hide()
        self.recent.deleteLater()
        self.recent = _column(["Recent files:"], files := self._menu.files[:RECENT_SHOWN])
        self._offers.insertWidget(1, self.recent)
        self.recent.setVisible(bool(files))
