"""What the empty window shows: a place to drop a file, and the examples."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QVBoxLayout


class Welcome(QFrame):
    def __init__(self, openers: Sequence[QAction], recover: QAction, examples: Sequence[QAction]) -> None:
        super().__init__()
        self.setStyleSheet("Welcome { border: 2px dashed gray; border-radius: 12px; margin: 24px }")
        self._layout = QVBoxLayout(self)
        self._layout.addStretch(1)
        self._label("<h1>Drop a table here</h1>")
        self._label("An instrument's text file, a workbook, HDF5, NumPy, MATLAB, TDMS or ROOT, or a saved session.")
        self._label("Several files, or a folder, are stacked into one table.")
        for opener in openers:
            self._button(opener)
        if recover.isVisible():
            self._button(recover)
        self._layout.addSpacing(24)
        self._label("Or try an example:")
        for example in examples:
            self._button(example)
        self._layout.addStretch(1)

    def _label(self, text: str) -> None:
        self._layout.addWidget(QLabel(text), alignment=Qt.AlignmentFlag.AlignCenter)

    def _button(self, action: QAction) -> None:
        button = QPushButton(action.text())
        button.setMinimumSize(300, 30)
        button.clicked.connect(action.trigger)
        self._layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignCenter)
