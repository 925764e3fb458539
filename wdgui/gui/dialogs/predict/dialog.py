"""The Predict dialog."""

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from wdgui.gui.controls.actions import files_in
from wdgui.gui.controls.building import USUAL, vbox
from wdgui.gui.controls.labels import Text
from wdgui.gui.dialogs.output_files import OutputFiles
from wdgui.gui.dialogs.predict.files_page import FilesPage
from wdgui.gui.dialogs.predict.typed_page import TypedPage, why_not_typed
from wdgui.gui.state.workers import Worker
from wdgui.run.record import Run


class PredictDialog(QDialog):
    """It stays with its run, whichever comes into focus later. Closing it cancels its work."""

    def __init__(self, parent: QWidget, run: Run, slow: Worker, quick: Worker, outputs: OutputFiles) -> None:
        super().__init__(parent)
        self.setWindowTitle("Predict")
        self.setAcceptDrops(True)
        features, reason = run.model.features, why_not_typed(run)
        self.heading, self.tabs = Text(bold=True), QTabWidget()
        self.tabs.tabBar().setAccessibleName("What to predict")
        self.heading.say(f'{", ".join(features.targets)[:200]}, by the run "{run.name}" on {run.dataset.table.source}')
        self.files = FilesPage(run, slow, outputs)
        self.typed = None if reason else TypedPage(run, quick)
        self.tabs.addTab(self.files, "&Files")
        self.tabs.addTab(self.typed or QWidget(), "&Typed values")
        self.tabs.setTabEnabled(1, not reason)
        self.tabs.setTabToolTip(1, reason)
        self.setLayout(vbox(self.heading, (self.tabs, 1), margins=USUAL))
        self.resize(1040, 680)
        self.finished.connect(self.files.job_bar.abandon)
        if self.typed:
            self.finished.connect(self.typed.abandon)
        if features.lags:
            self.files.forecast()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self.files.job_bar.busy:
            self.files.job_bar.stop()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()) and not self.files.job_bar.busy:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        if paths := files_in(event.mimeData()):
            self.tabs.setCurrentIndex(0)
            self.files.predict(paths)
