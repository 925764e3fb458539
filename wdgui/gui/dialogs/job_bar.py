"""A strip that shows one slow job: its progress and Cancel, then what came of it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from wdgui.errors import Cancelled, UserError
from wdgui.gui.controls.actions import ProgressBar
from wdgui.gui.controls.building import button, hbox, timer
from wdgui.gui.controls.labels import Alert, Text, allow
from wdgui.gui.state.workers import BackgroundJob, Worker

CANCELLED = "Cancelled; nothing was written."


class JobBar(QWidget):
    changed = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._job: BackgroundJob | None = None
        self._offered = Path()
        self.message, self.alert, self.progress = Text(), Alert(), ProgressBar()
        self.cancel, self.open = button("Cancel", self.stop), button("Open", self._open)
        self.dismiss = button("Dismiss", self.hide)
        self.progress.setFixedWidth(200)
        self.setLayout(hbox((self.message, 1), (self.alert, 1), self.progress, self.cancel, self.open, self.dismiss))
        self._timer = timer(self, 100, self._show_progress, once=True)
        self.say("")

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, doing: str, work: Callable[[BackgroundJob], Any], done: Callable[[Any], object]) -> None:
        """Do `work` in place of any earlier job. `done` gets its result; an error is shown here."""

        def ended(job: BackgroundJob, result: Any) -> None:
            if job is not self._job:
                return
            self._job = None
            if isinstance(result, Cancelled):
                self.say(CANCELLED)
            elif isinstance(result, UserError):
                self.fail(result)
            else:
                self._hand_over(result, done)

        self.stop()
        self._job = self._worker.submit(work, ended)
        self.say(doing)

    def stop(self) -> None:
        """Ask the job to end. One that is past stopping still says what it wrote."""
        if self._job:
            self._job.stop.set()
            allow(self.cancel, "It is being cancelled.")

    def abandon(self) -> None:
        self.stop()
        self._job = None
        self.say("")

    def say(self, text: str, offered: Path | None = None) -> None:
        """`offered` is a file that the user may want to open."""
        self._offered = offered or Path()
        self.message.say(text)
        self.alert.say("")
        self.progress.setVisible(self.busy)
        self.cancel.setVisible(self.busy)
        allow(self.cancel, "")
        self.open.setVisible(offered is not None)
        self.dismiss.setVisible(not self.busy)
        self.setVisible(bool(text) and self.parent() is not None)
        self._show_progress()
        self.changed.emit()

    def fail(self, error: UserError) -> None:
        self.say("")
        self.alert.say(str(error))
        self.show()

    def _hand_over(self, result: Any, done: Callable[[Any], object]) -> None:
        self.message.setText("")
        try:
            done(result)
        except UserError as error:
            self.fail(error)
        finally:
            if not (self.message.text() or self.alert.text()):
                self.say("")

    def _show_progress(self) -> None:
        if self._job:
            self.progress.show_fraction(self._job.progress.fraction)
            self._timer.start()

    def _open(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._offered.absolute())):
            self.fail(UserError(f"No program is set to open {self._offered}. Open it from a browser."))
