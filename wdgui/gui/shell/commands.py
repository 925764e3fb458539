"""The window's actions, with their menus, the toolbar and the progress bar."""

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMainWindow, QToolButton

from wdgui.data.examples import EXAMPLES
from wdgui.gui.controls.actions import ProgressBar, allow_action, make_action
from wdgui.gui.controls.building import hbox, holding, styled, timer
from wdgui.gui.shell.appearance import AppearanceMenu
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import icon
from wdgui.run.continuing import at_ceiling, obstacle
from wdgui.settings import ALL_SETTINGS

NO_RUN = "There is no run yet: train one, or open a session."
TRAINING = "A run is being trained: wait for it, or stop it."
NOT_TRAINING = "No run is being trained."


def why_no_run(workspace: Workspace) -> str:
    if workspace.runs.focus:
        return ""
    return "Select a run in the list first." if workspace.runs.all else NO_RUN


class Commands(QObject):
    """Enables each action when it can work. `Documents` and the window connect those that they carry out."""

    def __init__(self, window: QMainWindow, workspace: Workspace, appearance: AppearanceMenu) -> None:
        super().__init__(window)
        self._window, self._workspace, workers = window, workspace, workspace.workers
        self.new = make_action(self, "&New", "Ctrl+N", "Close the table and the runs, and start from the first screen")
        self.open = make_action(self, "&Open…", "Ctrl+O", "Open a table, several to stack, or a session")
        self.open_folder = make_action(
            self, "Open &folder…", "Ctrl+Shift+O", "Read all the files in a folder as one table"
        )
        self.paste = make_action(self, "&Paste table", "Ctrl+V", "Open the table on the clipboard")
        self.cancel = make_action(
            self, "Cancel", "Esc", "Stop reading, and keep the table that is open", workers.cancel_opening
        )
        self.save = make_action(self, "&Save", "Ctrl+S", "Save the runs and their data as a session")
        self.save_as = make_action(self, "Save &as…", "Ctrl+Shift+S", "Save the session to another file")
        self.recover = QAction("&Recover the runs of a window that crashed", self)
        self.quit = make_action(self, "&Quit", "Ctrl+Q", "Close the window", window.close)
        self.train = make_action(self, "&Train", "Ctrl+R", "Train with the settings on the left")
        self.stop = make_action(self, "&Stop", "Esc", "Stop, and keep what has been learned", workers.stop)
        self.pause = make_action(self, "&Pause", "Ctrl+P", "Hold the training, or let it go on", workers.pause)
        self.pause.setCheckable(True)
        self.resume = make_action(self, "&Continue", "Ctrl+K", "Train the selected run further", self._continue_run)
        self.refit = make_action(
            self,
            "Re&fit on all rows",
            "Ctrl+Shift+R",
            "Repeat this run's method on its training and test rows together",
            workspace.refit,
        )
        for name, action in {
            "new": self.new,
            "open": self.open,
            "folder": self.open_folder,
            "paste": self.paste,
            "save": self.save,
            "train": self.train,
            "pause": self.pause,
            "stop": self.stop,
            "continue": self.resume,
            "refit": self.refit,
        }.items():
            action.setIcon(icon(name))
        self.train.setIconVisibleInMenu(False)  # it is white
        self.examples = {key: QAction(example.title, self) for key, example in EXAMPLES.items()}
        for key, action in self.examples.items():
            action.setToolTip(EXAMPLES[key].line)
            action.triggered.connect(lambda _=False, key=key: workspace.open_example(key))

        self.progress = ProgressBar()
        self.progress.setFixedSize(240, 24)
        self._build_menus(window, appearance)
        self._build_toolbar(window, appearance.switch)

        self._timer = timer(self, 100, self._show_progress, once=True)
        workspace.workers.changed.connect(self._update)
        workspace.runs.changed.connect(self._update)
        workspace.recipe.changed.connect(self._update)
        self._update()

    def _continue_run(self) -> None:
        """Continue the run in focus, asking for a new total where it has reached its ceiling."""
        if not (run := self._workspace.runs.focus):
            return
        total, done, most = None, run.training.epochs, int(ALL_SETTINGS["epochs"].high or 0)
        if at_ceiling(run):
            question = f"The run has reached its ceiling of {done:,} epochs.\nNew total of epochs:"
            total, agreed = QInputDialog.getInt(self._window, "Continue", question, min(2 * done, most), done + 1, most)
            if not agreed:
                return
        self._workspace.resume(run, total)

    def add_group(self, actions: list[QAction]) -> None:
        """Put further actions at the end of the Run menu, and after Continue in the toolbar."""
        self._run_menu.addSeparator()
        self._run_menu.addActions(actions)
        self.toolbar.insertSeparator(self._spacer)
        self.toolbar.insertActions(self._spacer, actions)
        for action in filter(QAction.menu, actions):
            self._button(action).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _build_menus(self, window: QMainWindow, appearance: AppearanceMenu) -> None:
        menus = [window.menuBar().addMenu(title) for title in ("&File", "E&dit", "&View", "&Examples", "&Run")]
        self.file_menu, self.edit_menu, self.view_menu, self._examples_menu, self._run_menu = menus
        for menu in (self.file_menu, self.edit_menu, self._examples_menu, self._run_menu):
            menu.setToolTipsVisible(True)
        self.file_menu.addActions([self.new, self.open, self.open_folder])
        self.saving = self.file_menu.addSeparator()
        self.file_menu.addActions([self.save, self.save_as, self.recover])
        self.file_menu.addSeparator()
        self.file_menu.addAction(self.quit)
        self.edit_menu.addAction(self.paste)
        self.view_menu.addMenu(appearance)
        self.reset_layout = self.view_menu.addAction("&Reset layout")
        self._examples_menu.addActions(list(self.examples.values()))
        self._run_menu.addActions([self.train, self.pause, self.stop, self.resume, self.refit])

    def _build_toolbar(self, window: QMainWindow, switch: QAction) -> None:
        self.toolbar = window.addToolBar("Main")
        self.toolbar.setMovable(False)
        self.toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setIconSize(QSize(24, 18))  # the spare width parts an icon from its text
        examples = QAction(icon("examples"), "Examples", self)  # the menu bar would show the menu's icon for its title
        self.toolbar.addActions([self.open, examples, self.save])
        self.toolbar.addSeparator()
        self.toolbar.addActions([self.train, self.pause, self.stop, self.resume])
        self._spacer = self.toolbar.addWidget(holding(hbox((None, 1))))
        self._progress_slot = self.toolbar.addWidget(self.progress)
        self.toolbar.addActions([self.cancel, switch])
        styled(self._button(self.train), "primary")
        self._button(examples).setMenu(self._examples_menu)
        self._button(examples).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for action in (self.pause, self.stop, self.resume, switch):
            self._button(action).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _button(self, action: QAction) -> QToolButton:
        button = self.toolbar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        return button

    def _update(self) -> None:
        workspace, workers = self._workspace, self._workspace.workers
        running = workers.training is not None and not workers.training.stop.is_set()
        unready = "Wait until the file has been read." if workers.opening else TRAINING if running else ""
        allow_action(
            self.train,
            unready or (workspace.recipe.obstacle if workspace.source else "Open a table or an example first."),
        )
        self.cancel.setVisible(workers.opening is not None)
        self.stop.setShortcut(QKeySequence() if workers.opening else self.cancel.shortcut())  # one key for both
        for action in (self.stop, self.pause):
            allow_action(action, "" if running else NOT_TRAINING)
        self.pause.setChecked(workers.paused)
        run, reason = workspace.runs.focus, TRAINING if workers.training else why_no_run(workspace)
        allow_action(self.resume, reason or (obstacle(run) if run else ""))
        allow_action(self.refit, reason or ("" if run and run.can_refit else "This run has trained on all its rows."))
        self.recover.setVisible(bool(workspace.storage.recovery.abandoned))
        has_work = workspace.runs.all or workspace.storage.studies
        allow_action(self.save, "" if has_work or workspace.storage.path else NO_RUN)
        allow_action(self.save_as, "" if has_work else NO_RUN)
        self._progress_slot.setVisible(workers.busy)
        self._show_progress()

    def _show_progress(self) -> None:
        workers = self._workspace.workers
        if workers.busy:
            self._timer.start()
        job = workers.opening or workers.training
        self.progress.show_fraction(job.progress.fraction if job else 0)
        note = "paused" if workers.paused else job.time_left if job else ""
        if workers.opening:
            note = "reading"
        self.progress.setFormat(f"%p% · {note}" if note else "%p%")
