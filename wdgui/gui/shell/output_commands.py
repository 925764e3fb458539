"""Ties Predict, Solve, Export and Report to the run in focus."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from wdgui import report
from wdgui.analysis.solutions import Answer
from wdgui.gui.controls.actions import allow_action, bring_forward, make_action
from wdgui.gui.controls.building import styled
from wdgui.gui.dialogs.export_menu import ExportMenu
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.dialogs.output_files import OutputFiles, file_name
from wdgui.gui.shell.commands import Commands, why_no_run
from wdgui.gui.shell.threads import WorkerThread
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import GAP, MARGIN, TIGHT, icon
from wdgui.prediction.solving import why_unsolvable
from wdgui.run.record import Run

if TYPE_CHECKING:  # at run time they wait until they are needed, since they load pyqtgraph
    from wdgui.gui.dialogs.predict.dialog import PredictDialog
    from wdgui.gui.dialogs.solve import SolveDialog

BUSY = "Wait for the file that is being written, or cancel it."


def _write_report(run: Run, others: Sequence[Run], answer: Answer | None, path: Path, job: BackgroundJob) -> None:
    contents, pictures = report.gather(run, others, answer), []
    for picture in report.pictures(contents):
        job.watch(0)  # Cancel takes effect here
        pictures.append(picture)
    report.write_page(contents, pictures, path)


class OutputCommands(QObject):
    """The window lays out `job_bar`, which shows what became of an export or a report."""

    def __init__(
        self, window: QMainWindow, workspace: Workspace, commands: Commands, folder: Callable[[], Path]
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._workers = [WorkerThread(self) for _ in range(3)]
        self._writer, self._files, self._typed = self._workers
        self._outputs = OutputFiles(workspace, folder)
        self.job_bar = JobBar(self._writer)
        self.job_bar.setContentsMargins(MARGIN, TIGHT, GAP, TIGHT)
        styled(self.job_bar, "notice")
        self.dialogs: dict[Run, PredictDialog] = {}
        self.solvers: dict[Run, SolveDialog] = {}
        self._answers: WeakKeyDictionary[Run, Answer | None] = WeakKeyDictionary()  # the latest, for the report
        self.predict = make_action(
            self, "Pre&dict…", "Ctrl+D", "Predict files or typed values with the selected run", self._open_dialog
        )
        self.solve = make_action(
            self, "So&lve…", "Ctrl+L", "Find the inputs that give a value, or the best one", self._open_solver
        )
        self.report = make_action(
            self, "&Report…", "Ctrl+Shift+P", "Write the selected run as one HTML page", self._ask_for_report
        )
        self.menu = ExportMenu(window, lambda: workspace.runs.focus, self.job_bar, self._outputs)
        self.export = self.menu.menuAction()
        self.export.setToolTip("Export the selected run's model or rows, or copy what reproduces it")
        group = {"predict": self.predict, "solve": self.solve, "export": self.export, "report": self.report}
        for name, action in group.items():
            action.setIcon(icon(name))
        commands.add_group(list(group.values()))
        workspace.source_opened.connect(lambda _: self._drop_outcome())
        workspace.closed.connect(self._drop_outcome)
        commands.train.triggered.connect(self._drop_outcome)
        workspace.runs.changed.connect(self._update)
        workspace.workers.changed.connect(self._update)
        self.job_bar.changed.connect(self._update)
        self._update()

    @property
    def busy(self) -> bool:
        return self.job_bar.busy or any(worker.pending for worker in self._workers)

    def shut_down(self) -> None:
        for dialog in [*self.dialogs.values(), *self.solvers.values()]:
            dialog.reject()
        self.job_bar.abandon()
        for worker in self._workers:
            worker.shut_down()

    def _update(self) -> None:
        reason = why_no_run(self._workspace)
        allow_action(self.predict, reason)
        allow_action(self.solve, why_unsolvable(run) if (run := self._workspace.runs.focus) else reason)
        for action in (self.export, self.report):
            allow_action(action, reason or (BUSY if self.job_bar.busy else ""))

    def _drop_outcome(self) -> None:
        """What was written of an earlier run would be read as being about the new one."""
        if not self.job_bar.busy:
            self.job_bar.say("")

    def _open_dialog(self) -> None:
        from wdgui.gui.dialogs.predict.dialog import PredictDialog

        if not (run := self._workspace.runs.focus):
            return
        if run not in self.dialogs:
            self.dialogs[run] = PredictDialog(self._window, run, self._files, self._typed, self._outputs)
            self.dialogs[run].finished.connect(lambda: self.dialogs.pop(run).deleteLater())
        bring_forward(self.dialogs[run])

    def _open_solver(self) -> None:
        from wdgui.gui.dialogs.solve import SolveDialog

        if not (run := self._workspace.runs.focus):
            return
        if run not in self.solvers:
            self.solvers[run] = SolveDialog(self._window, run, self._typed)
            self.solvers[run].answered.connect(lambda answer: self._answers.update({run: answer}))
            self.solvers[run].finished.connect(lambda: self.solvers.pop(run).deleteLater())
        bring_forward(self.solvers[run])

    def _ask_for_report(self) -> None:
        if run := self._workspace.runs.focus:
            self._outputs.write(
                self.job_bar,
                "Write the report",
                file_name(run, "_report.html"),
                partial(_write_report, run, tuple(self._workspace.runs.all), self._answers.get(run)),
                lambda path, _: self.job_bar.say(f"Wrote the report to {path}.", offered=path),
            )
