"""The Studies menu, and the windows that it opens."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMainWindow, QMenu

from wdgui.gui.controls.actions import bring_forward
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.lambda_.results import LambdaStudy
from wdgui.studies.size.results import SizeStudy
from wdgui.studies.size.summary import TITLE as SIZE

if TYPE_CHECKING:
    from wdgui.gui.dialogs.studies.window import Choice, StudyWindow

LAMBDA, BRAGG, METHODS, SWEEP = "The λ study…", "The Bragg study…", "Compare methods", "Sweep settings…"
STUDIES = (LAMBDA, BRAGG, METHODS, SIZE, SWEEP)
KEPT = {LambdaStudy: LAMBDA, BraggStudy: BRAGG, SizeStudy: SIZE}


def _new_window(title: str, choice: "Choice") -> "StudyWindow":
    """The windows are imported only now, since they load pyqtgraph."""
    from wdgui.gui.dialogs.studies import bragg, lambda_, methods, size, sweep

    makers: dict[str, Callable[[], StudyWindow]] = {
        LAMBDA: lambda_.LambdaStudyWindow,
        BRAGG: bragg.BraggStudyWindow,
        METHODS: partial(methods.MethodsWindow, choice),
        SIZE: partial(size.SizeStudyWindow, choice),
        SWEEP: partial(sweep.SweepWindow, choice),
    }
    return makers[title]()


class StudyMenu(QMenu):
    """A study's window is made when it is first asked for, and keeps its results until the main window closes."""

    run_asked = Signal(object, object)  # a Source and its Settings
    session_asked = Signal(object)  # its Path
    runs_trained = Signal(object)  # a sequence of Runs
    kept_changed = Signal()

    def __init__(self, window: QMainWindow, choice: "Choice", kept: dict[str, Any]) -> None:
        super().__init__("S&tudies", window)
        self._choice, self._kept = choice, kept
        self.windows: dict[str, StudyWindow] = {}
        for title in STUDIES:
            self.addAction(title, partial(self.open, title))
        window.menuBar().addMenu(self)

    @property
    def running(self) -> bool:
        return any(window.job for window in self.windows.values())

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
            window = self.windows[title] = _new_window(title, self._choice)
            window.kept = self._kept
            window.resize(window.size().boundedTo(window.screen().availableSize()))
            window.run_asked.connect(self.run_asked)
            window.session_asked.connect(self.session_asked)
            window.runs_trained.connect(self.runs_trained)
            window.kept_changed.connect(self.kept_changed)
        window = self.windows[title]
        bring_forward(window)
        window.opened()
