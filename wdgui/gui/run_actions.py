"""What can be done to the selected run, from the Edit menu and from the list's own."""

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QTreeWidget

from wdgui.gui.commands import Commands, allow_action, make_action, why_no_run
from wdgui.gui.workspace import Workspace


class RunActions(QObject):
    def __init__(self, listing: QTreeWidget, workspace: Workspace, commands: Commands) -> None:
        super().__init__(listing)
        self._listing, self._workspace = listing, workspace
        self.rename = make_action(self, "Re&name run…", "F2", "Give the selected run another name")
        self.delete = make_action(self, "&Delete run", "Del", "Remove the selected run; from its session too, on Save")
        self.undo = make_action(self, "&Undo delete", "Ctrl+Z", "Bring back the run that was deleted last")
        self.restore = make_action(
            self, "&Restore these settings", "Ctrl+E", "Put the selected run's table and settings back in the panels"
        )
        self._actions = [self.undo, self.rename, self.delete, self.restore]
        for action in (self.rename, self.delete):  # elsewhere these keys edit a cell
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            listing.addAction(action)
        commands.edit_menu.addSeparator()
        commands.edit_menu.addActions(self._actions)
        listing.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        listing.customContextMenuRequested.connect(self._pop_up)
        self.rename.triggered.connect(self._ask_name)
        self.delete.triggered.connect(workspace.delete)
        self.undo.triggered.connect(workspace.undo_delete)
        self.restore.triggered.connect(workspace.restore)
        workspace.runs_changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        for action in (self.rename, self.delete, self.restore):
            allow_action(action, why_no_run(self._workspace))
        allow_action(self.undo, "" if self._workspace.ledger.deletions else "No run has been deleted.")

    def _pop_up(self, point: QPoint) -> None:
        menu = QMenu(self._listing, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.restore, self.rename, self.delete, self.undo])
        menu.popup(self._listing.viewport().mapToGlobal(point))

    def _ask_name(self) -> None:
        if run := self._workspace.focus:
            name, agreed = QInputDialog.getText(self._listing, "Rename the run", "Name:", text=run.name)
            if agreed:
                self._workspace.rename(run.identifier, name)
