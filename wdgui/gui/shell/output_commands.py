"""Ties Predict, Export and Report to the run in focus."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from wdgui import report
from wdgui.gui.dialogs.export_menu import ExportMenu
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.dialogs.output_files import OutputFiles, file_name
from wdgui.gui.dialogs.predict.dialog import PredictDialog
from wdgui.gui.shell.commands import Commands, allow_action, make_action, why_no_run
from wdgui.gui.shell.threads import BackgroundJob, Worker
from wdgui.gui.state.workspace import Workspace
from wdgui.run.record import Run

BUSY = "Wait for the file that is being written, or cancel it."


def _gathered(run: Run, others: Sequence[Run], job: BackgroundJob) -> report.Contents:
    contents = report.gather(run, others)
    job.watch(0)  # a Cancel pressed meanwhile must keep the later steps from starting
    return contents


class OutputCommands(QObject):
    """The window lays out `job_bar`, which shows what became of an export or a report."""

    def __init__(
        self, window: QMainWindow, workspace: Workspace, commands: Commands, folder: Callable[[], Path]
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._writer, self._files, self._typed = self._workers = Worker(self), Worker(self), Worker(self)
        self._outputs = OutputFiles(workspace, folder)
        self.job_bar = JobBar(self._writer)
        self.job_bar.setContentsMargins(8, 4, 8, 4)
        self.dialogs: dict[Run, PredictDialog] = {}
        self.predict = make_action(self, "Pre&dict…", "Ctrl+D", "Predict files or typed values with the selected run")
        self.report = make_action(self, "&Report…", "Ctrl+Shift+P", "Write the selected run as one HTML page")
        self.menu = ExportMenu(window, lambda: workspace.focus, self.job_bar, self._outputs)
        self.export = self.menu.menuAction()
        self.export.setToolTip("Export the selected run's model or rows, or copy what reproduces it")
        commands.add_group([self.predict, self.export, self.report])
        self.predict.triggered.connect(self._open_dialog)
        self.report.triggered.connect(self._write_report)
        for signal in (workspace.source_opened, commands.train.triggered):
            signal.connect(self._drop_outcome)
        for signal in (workspace.runs_changed, workspace.activity_changed, self.job_bar.changed):
            signal.connect(self._update)
        self._update()

    @property
    def busy(self) -> bool:
        return self.job_bar.busy or any(worker.pending for worker in self._workers)

    def shut_down(self) -> None:
        for dialog in list(self.dialogs.values()):
            dialog.reject()
        self.job_bar.abandon()
        for worker in self._workers:
            worker.shut_down()

    def _update(self) -> None:
        reason = why_no_run(self._workspace)
        allow_action(self.predict, reason)
        for action in (self.export, self.report):
            allow_action(action, reason or BUSY * self.job_bar.busy)

    def _drop_outcome(self) -> None:
        """What was written of an earlier run would be read as being about the new one."""
        if not self.job_bar.busy:
            self.job_bar.say("")

    def _open_dialog(self) -> None:
        if not (run := self._workspace.focus):
            return
        if run not in self.dialogs:
            self.dialogs[run] = PredictDialog(self._window, run, self._files, self._typed, self._outputs)
            self.dialogs[run].finished.connect(lambda: self.dialogs.pop(run).deleteLater())
        self.dialogs[run].show()
        self.dialogs[run].raise_()
        self.dialogs[run].activateWindow()

    def _write_report(self) -> None:
        """Gather in the worker, draw in the window's thread as Qt demands, and write in the worker."""
        job_bar, run, others = self.job_bar, self._workspace.focus, tuple(self._workspace.runs)

        def draw(path: Path, contents: report.Contents) -> None:
            def write(pictures: list[report.Picture]) -> None:
                job_bar.start(
                    f"Writing {path.name}…",
                    lambda _: report.write_page(contents, pictures, path),
                    lambda _: job_bar.say(f"Wrote the report to {path}.", offered=path),
                )

            job_bar.collect("Drawing the report's figures…", report.pictures(contents), write)

        if run:
            name = file_name(run, "_report.html")
            self._outputs.write(job_bar, "Write the report", name, lambda _, job: _gathered(run, others, job), draw)
