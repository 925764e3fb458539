"""Opening and saving: which file, the recent ones, and whether work would be lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from wdgui.data.recipe.suggestions import split_drop
from wdgui.files import exists, is_a_folder
from wdgui.gui.controls.actions import allow_action, ask_for_session, files_in
from wdgui.gui.controls.labels import Alert, tip
from wdgui.gui.shell.commands import Commands
from wdgui.gui.shell.preferences import Preferences
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import icon
from wdgui.session import is_session

NAME_WIDTH = 280  # pixels
Button = QMessageBox.StandardButton


class RecentMenu(QMenu):
    """No file is looked for until it is chosen, since a drive that has gone can take long to say so."""

    chosen = Signal(object)  # a Path
    changed = Signal()

    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__("Open recen&t", parent)
        self.setToolTipsVisible(True)
        self._preferences = preferences
        self.files: list[QAction] = []
        # Later, because it deletes the action or the button whose click may have led here.
        preferences.recent_changed.connect(self._refill, Qt.ConnectionType.QueuedConnection)
        self._refill()

    def _refill(self) -> None:
        self.clear()
        self.files = [self._add(path) for path in self._preferences.recent]
        self.addSeparator()
        self.addAction("&Clear the list").triggered.connect(lambda: self._preferences.set_recent([]))
        allow_action(self.menuAction(), "" if self.files else "No file has been opened yet.")
        self.changed.emit()

    def _add(self, path: Path) -> QAction:
        name = " ".join(f"{path.name} ({path.parent.name or path.parent})".split())
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
        action = self.addAction(icon("session" if path.suffix == ".h5" else "table"), name.replace("&", "&&"))
        action.setToolTip(tip(str(path)))
        action.triggered.connect(lambda: self.chosen.emit(path))
        return action


class Documents(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, commands: Commands, alert: Alert, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._alert = window, workspace, alert
        self._preferences, self.recent = preferences, RecentMenu(window, preferences)
        commands.file_menu.insertMenu(commands.saving, self.recent)
        self.recent.chosen.connect(self._open_recent)
        workspace.storage.file_used.connect(preferences.add_recent)
        workspace.source_opened.connect(lambda _: self._remember_lines())
        commands.new.triggered.connect(lambda: self._after_asking(workspace.start_anew))
        commands.open.triggered.connect(self._choose_files)
        commands.open_folder.triggered.connect(self._choose_folder)
        commands.paste.triggered.connect(self._paste)
        commands.save.triggered.connect(lambda: self._save(workspace.storage.path))
        commands.save_as.triggered.connect(lambda: self._save(None))
        commands.recover.triggered.connect(lambda: self._after_asking(workspace.recover))

    def open(self, *paths: Path, may_join: bool = False) -> None:
        """Open files as a table, beside the present runs; or a session in their place.

        Where it `may_join`, a lone file is joined to the open folder if it holds the values for its files.
        """
        self._preferences.set_folder(paths[0].parent)
        data, join = split_drop(paths)
        origin = Origin(tuple(map(Path, data)), join=join, earlier_lines=self._preferences.picked_lines)
        if len(paths) == 1 and is_session(paths[0]):
            self._after_asking(partial(self._workspace.open_session, paths[0]))
        elif may_join and len(paths) == 1 and not is_a_folder(paths[0]) and self._has_stack():
            self._workspace.join(paths[0], otherwise=partial(self._workspace.open_table, origin))
        else:
            self._workspace.open_table(origin)

    def _has_stack(self) -> bool:
        source = self._workspace.source
        return bool(source and source.raw is not None and source.raw.stacked_by)

    def _remember_lines(self) -> None:
        source = self._workspace.source
        if source and source.origin and source.table.reading.lines:
            self._preferences.add_picked_lines(source.table.reading.lines)

    def _open_recent(self, path: Path) -> None:
        if exists(path):
            self.open(path)
        else:
            self._alert.say(f"{path} is no longer there, so it has left the recent files. Use Open if it has moved.")
            self._preferences.set_recent([other for other in self._preferences.recent if other != path])

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(
            self._window, "Open a table, several to stack, or a session", str(self._preferences.folder)
        )[0]:
            self.open(*map(Path, names))

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Open a folder of tables or curves", str(self._preferences.folder)
        ):
            self.open(Path(name))

    def _paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if paths := files_in(clipboard.mimeData()):
            self.open(*paths)
        elif (text := clipboard.text()).strip():
            self._workspace.open_table(Origin(pasted=text))
        else:
            self._alert.say("The clipboard holds no table; copy the cells, with their header, and paste again.")

    def _save(self, path: Path | None, then: Callable[[], Any] = lambda: None) -> None:
        if path := path or self._choose_session():
            self._alert.hide()
            self._workspace.storage.save(path, then)

    def _choose_session(self) -> Path | None:
        data = Path(self._workspace.source.table.source if self._workspace.source else "session")
        stem = f"{data.stem}-session" if data.suffix.lower() == ".h5" else data.stem
        title = "Save the session (an existing one keeps its runs and gains these)"
        return ask_for_session(
            self._window, title, self._workspace.storage.path or self._preferences.folder / f"{stem}.h5"
        )

    def _after_asking(self, proceed: Callable[[], Any]) -> None:
        if self.may_discard(once_saved=partial(self._after_asking, proceed)):
            proceed()

    def may_discard(self, once_saved: Callable[[], Any]) -> bool:
        """Tell whether the runs and studies are saved, or the user lets them go. The user may save them instead."""
        if not (question := self._question()):
            return True
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = QMessageBox.question(self._window, "wdgui", question, buttons, Button.Save)
        if answer == Button.Save and (path := self._workspace.storage.path or self._choose_session()):
            self._workspace.workers.stop()
            self._save(path, once_saved)
        return answer == Button.Discard

    def _question(self) -> str:
        """Ask about what is not saved; or return "" if all is."""
        workspace, storage = self._workspace, self._workspace.storage
        kinds = (storage.unsaved, "run", "runs"), (storage.unsaved_studies, "study", "studies")
        parts = [f"one {one}" if count == 1 else f"{count} {many}" for count, one, many in kinds if count]
        if not parts:
            return ""
        if storage.unsaved and storage.path and workspace.runs.unsaved.edits:
            parts[0] = "changes to the runs"
        is_one = len(parts) == 1 and parts[0].startswith("one ")
        question = " and ".join(parts).capitalize()
        question += " is not saved. Save it?" if is_one else " are not saved. Save them?"
        if workspace.workers.training:
            question += "\nThe training under way is stopped, and saved as far as it has come."
        return question
