"""The dialog for an exception that nobody expected, in whichever thread."""

import sys
import threading
import time
import traceback
from types import TracebackType

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from wdgui import crash_log as faults
from wdgui.gui.controls.building import USUAL, configured, vbox
from wdgui.gui.controls.labels import Text

QUIET_SECONDS = 3.0  # a fault that recurs sooner than this, as from a timer or in painting, is not told again
MOST_LINES = 2000


class FaultDialog(QDialog):
    """One for the window. It is not modal, and further faults are added to it while it is open."""

    _caught = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("wdgui is at fault")
        self.headline, self.advice = Text(bold=True), Text()
        self.details = configured(
            QPlainTextEdit(), accessibleName="Details", readOnly=True, maximumBlockCount=MOST_LINES
        )
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("Copy the &details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.details.toPlainText()))
        buttons.rejected.connect(self.reject)
        self.setLayout(vbox(self.headline, self.advice, self.details, buttons, margins=USUAL))
        self.resize(720, 420)
        self._last_seen: dict[tuple[object, ...], float] = {}
        self._caught.connect(self.tell, Qt.ConnectionType.QueuedConnection)  # never in the middle of painting

    def listen(self) -> None:
        """Take over the program's uncaught exceptions."""
        sys.excepthook = self._catch
        threading.excepthook = lambda thread: self._catch(thread.exc_type, thread.exc_value, thread.exc_traceback)

    def done(self, result: int) -> None:
        super().done(result)
        self.details.clear()

    def _catch(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if not isinstance(error, Exception):
            return
        origin = (kind, *((frame.f_code, line) for frame, line in traceback.walk_tb(trace)))
        now, before = time.monotonic(), self._last_seen.get(origin)
        self._last_seen[origin] = now
        if before is None or now - before > QUIET_SECONDS:
            self._caught.emit((faults.summary(error), faults.details(error), faults.log(error)))

    def tell(self, fault: tuple[str, str, object]) -> None:
        summary, details, log = fault
        if not self.isVisible():
            self.headline.say(f"Something went wrong inside wdgui: {summary}")
        where = f"They are also in {log}." if log else "The log file could not be written."
        self.advice.say(f"Your runs are kept, and you can go on. Please report this with the details below. {where}")
        self.details.appendPlainText(details)
        self.show()
