"""The main window: it lays out the parts, and wires them to the workspace."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from wdgui.errors import UserError
from wdgui.gui.controls.actions import bring_forward, files_in
from wdgui.gui.controls.building import holding, vbox
from wdgui.gui.controls.labels import Alert
from wdgui.gui.dialogs.help import HelpMenu
from wdgui.gui.dialogs.studies.menu import StudyMenu
from wdgui.gui.shell.appearance import AppearanceMenu
from wdgui.gui.shell.commands import Commands
from wdgui.gui.shell.documents import Button, Documents
from wdgui.gui.shell.output_commands import OutputCommands
from wdgui.gui.shell.preferences import Preferences, WindowLayout
from wdgui.gui.shell.run_table import RunActions, RunTable
from wdgui.gui.shell.threads import GarbageCollector, WorkerThread, try_lock
from wdgui.gui.shell.welcome import Welcome
from wdgui.gui.state.origin import Unread
from wdgui.gui.state.source import Source
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import GAP, unstyled
from wdgui.run.record import Run
from wdgui.settings import Settings

if TYPE_CHECKING:
    from wdgui.gui.panels.sidebar import Sidebar
    from wdgui.gui.shell.workbench import Workbench
    from wdgui.gui.tabs.results import Results


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        self.appearance = AppearanceMenu(self, self.preferences)
        self.workspace = workspace = Workspace(lambda: WorkerThread(self), try_lock)
        self._collector = GarbageCollector(self)
        self.commands = commands = Commands(self, workspace, self.appearance)
        self.runs = RunTable(workspace.runs)
        self.alert, self.studies = Alert(padding=GAP), StudyMenu(self, self._choice, workspace.storage.studies)
        self.help = HelpMenu(self)
        self.run_actions = RunActions(self.runs, workspace, commands)
        self._documents = Documents(self, workspace, commands, self.alert, self.preferences)
        self.output_commands = OutputCommands(self, workspace, commands, lambda: self.preferences.folder)
        self._has_closed = False
        self._lay_out()
        self.appearance.restore()  # only now, so that the parts above are built unstyled
        self.setAcceptDrops(True)

        commands.reset_layout.triggered.connect(self._layout.reset)
        commands.train.triggered.connect(self._train)
        for action in (commands.refit, commands.resume):
            action.triggered.connect(self._clear_errors)
        self.studies.run_asked.connect(self._open_and_train)
        workspace.studies_opened.connect(self.studies.open_kept)
        self.studies.session_asked.connect(self.open)
        self.studies.runs_trained.connect(workspace.runs.add_all)
        self.studies.kept_changed.connect(workspace.workers.changed.emit)
        workspace.source_opened.connect(self._opened)
        workspace.closed.connect(self._closed)
        workspace.workers.failed.connect(self._show_error)
        workspace.workers.changed.connect(self._update)
        self._update()

    def _lay_out(self) -> None:
        self.pages = QStackedWidget()
        openers = (self.commands.open, self.commands.open_folder, self.commands.paste)
        self.welcome = Welcome(openers, self.commands.examples, self._documents.recent)
        self.welcome.offer(self.commands.recover)
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(holding(vbox(self.alert, self.output_commands.job_bar, (self.pages, 1), spacing=0)))
        self._layout = WindowLayout(self, self.preferences)

    @cached_property
    def workbench(self) -> "Workbench":
        """It is built after the first screen shows, and at the latest when something starts to open."""
        from wdgui.gui.shell.workbench import Workbench

        with unstyled():
            built = Workbench(self.workspace, self.commands, self.runs)
            self.pages.addWidget(built)
        built.results.training_asked.connect(self._train_at)
        self._layout.keep(built, [340, 1000])
        return built

    @property
    def sidebar(self) -> "Sidebar":
        return self.workbench.sidebar

    @property
    def results(self) -> "Results":
        return self.workbench.results

    def open(self, *paths: Path) -> None:
        self._documents.open(*paths)

    def _opened(self, settings: Settings | None) -> None:
        self._clear_errors()
        self.pages.setCurrentWidget(self.workbench)
        if settings is None:
            self.results.turn_to("Data")

    def _closed(self) -> None:
        self._clear_errors()
        self.pages.setCurrentWidget(self.welcome)

    def _train(self) -> None:
        self._clear_errors()
        try:
            self.workspace.train(self.workspace.settings.complete())
        except UserError as error:
            self._show_error(error)

    def _train_at(self, run: Run, lambda_: float) -> None:
        self._clear_errors()
        self.workspace.train(run.settings_at(lambda_), run.dataset)
        self.results.turn_to("Training")

    def _choice(self) -> tuple[Source, Settings]:
        if not self.workspace.source:
            raise UserError("Open a table or an example in the main window first.")
        if obstacle := self.workspace.recipe.obstacle:
            raise UserError(obstacle)
        return self.workspace.source, self.workspace.settings.complete()

    def _open_and_train(self, source: Source, settings: Settings) -> None:
        self.workspace.open_source(source, settings)
        self._train()
        bring_forward(self)

    def _show_error(self, error: UserError) -> None:
        if isinstance(error, Unread) and (error.origin.text or error.origin.entries or error.misfits):
            self.alert.hide()
            self.pages.setCurrentWidget(self.workbench)
            self.results.turn_to("Data")
            self.results.data.show_failure(error)
        elif not self.workbench.show_error(error):
            self.alert.say(str(error))

    def _clear_errors(self) -> None:
        self.alert.hide()
        self.workbench.clear_errors()

    def _update(self) -> None:
        workspace = self.workspace
        path, source = workspace.storage.path, workspace.source
        name = path.name if path else source.table.source if source else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – wdgui" if name else "wdgui[*]")
        self.setWindowModified(bool(workspace.storage.unsaved or workspace.storage.unsaved_studies))
        if workspace.workers.busy:
            _ = self.workbench  # which has to hear of what is opened

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        if paths := files_in(event.mimeData()):
            self._documents.open(*paths, may_join=True)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._has_closed = self._has_closed or (self._may_end_studies() and self._documents.may_discard(self.close))
        event.setAccepted(self._has_closed)
        if self._has_closed:
            self._layout.save()
            self.hide()  # at once, though TensorFlow may still be loading
            self.shut_down()

    def _may_end_studies(self) -> bool:
        if not self.studies.running:
            return True
        question = "A study is running. To save what it has finished, stop it in its window first."
        buttons = Button.Discard | Button.Cancel
        return QMessageBox.question(self, "wdgui", question, buttons, Button.Cancel) == Button.Discard

    def shut_down(self) -> None:
        """Stop all jobs and threads, and discard what is unsaved."""
        for part in (self.studies, self.output_commands, self.workspace, self._collector):
            part.shut_down()
