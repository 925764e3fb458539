"""The Studies menu, and the windows that it opens."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMainWindow, QMenu

from wdgui.gui.controls.actions import bring_forward
from wdgui.gui.dialogs.studies.bragg import BraggStudyWindow
from wdgui.gui.dialogs.studies.lambda_ import LambdaStudyWindow
from wdgui.gui.dialogs.studies.methods import MethodsWindow
from wdgui.gui.dialogs.studies.size import TITLE, SizeStudyWindow
from wdgui.gui.dialogs.studies.sweep import SweepWindow
from wdgui.gui.dialogs.studies.window import Choice, StudyWindow
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.lambda_.results import LambdaStudy
from wdgui.studies.size.results import SizeStudy

STUDIES: dict[str, Callable[[Choice], StudyWindow]] = {
    "The λ study…": lambda _: LambdaStudyWindow(),
    "The Bragg study…": lambda _: BraggStudyWindow(),
    "Compare methods": MethodsWindow,
    TITLE: SizeStudyWindow,
    "Sweep settings…": SweepWindow,
}
KEPT = {LambdaStudy: "The λ study…", BraggStudy: "The Bragg study…", SizeStudy: TITLE}


class StudyMenu(QMenu):
    """A study's window is made when it is first asked for, and keeps its results until the main window closes."""

    run_asked = Signal(object, object)  # a Source and its Settings
    session_asked = Signal(object)  # its Path
    runs_trained = Signal(object)  # a sequence of Runs

    def __init__(self, window: QMainWindow, choice: Choice, kept: dict[str, Any]) -> None:
        super().__init__("S&tudies", window)
        self._choice, self._kept = choice, kept
        self.windows: dict[str, StudyWindow] = {}
        for title in STUDIES:
            self.addAction(title, partial(self.open, title))
        window.menuBar().addMenu(self)

    def open_kept(self) -> None:
        """Show the studies of the session that has been opened."""
        for title in {KEPT[type(study)] for study in self._kept.values()}:
            self.open(title)

    def shut_down(self) -> None:
        while self.windows:
            _, window = self.windows.popitem()
            window.shut_down()
            window.deleteLater()

    def open(self, title: str) -> None:
        if title not in self.windows:
            window = self.windows[title] = STUDIES[title](self._choice)
            window.kept = self._kept
            window.resize(window.size().boundedTo(window.screen().availableSize()))
            window.run_asked.connect(self.run_asked)
            window.session_asked.connect(self.session_asked)
            if isinstance(window, MethodsWindow):
                window.runs_trained.connect(self.runs_trained)
        window = self.windows[title]
        bring_forward(window)
        window.opened()
