"""The table of runs, and the actions on the selected one."""

from PySide6.QtCore import QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu, QTreeWidget, QTreeWidgetItem

from wdgui.errors import UserError
from wdgui.gui.controls.actions import allow_action, make_action
from wdgui.gui.controls.building import configured, timer
from wdgui.gui.controls.labels import tip
from wdgui.gui.shell.commands import Commands, why_no_run
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import MARGIN
from wdgui.plots.colours import run_colour
from wdgui.run.record import Run
from wdgui.text.run_list import cells

WIDEST_COLUMN = 240  # pixels, so that one long name does not push the data out of view
HEADINGS = {  # with their tooltips
    "Run": "Select a run to see it, and tick others to overlay them.",
    "Test error": "On rows that had no part in training. Do not choose a run by it, or it is no longer a test.",
    "Validation error": "On training rows while they were held out. The list is ranked by it.",
    "λ": "The weight decay.",
    "Hidden units": "The units in each hidden layer.",
    "Method": "How λ was chosen.",
    "Data": "The targets and their table. ≠ marks a run that cannot be compared with the selected one.",
}
MOST_ROWS_IN_VIEW = 4


class RunTable(QTreeWidget):
    """Ranks by validation error, never by test error. Runs that cannot be compared are marked, and come last."""

    def __init__(self, runs: RunList) -> None:
        super().__init__()
        configured(self, accessibleName="Runs", rootIsDecorated=False, uniformRowHeights=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHeaderLabels(list(HEADINGS))
        for column, meaning in enumerate(HEADINGS.values()):
            self.headerItem().setToolTip(column, tip(meaning))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setMinimumSectionSize(80)
        self._runs = runs
        self._listed: list[Run] = []
        runs.changed.connect(self._refill)
        # The list is rebuilt in answer, which must wait until Qt has finished with the click.
        later = timer(self, 0, self._chosen, once=True)
        self.itemChanged.connect(lambda *_: later.start())
        self.itemSelectionChanged.connect(later.start)
        self._fit_height()

    def sizeHintForColumn(self, column: int) -> int:
        return min(super().sizeHintForColumn(column) + MARGIN, WIDEST_COLUMN)

    def _refill(self) -> None:
        runs, focus, overlaid = self._runs.all, self._runs.focus, self._runs.overlaid
        other = {run: not run.is_comparable(focus or runs[-1]) for run in runs}
        self._listed = sorted(
            runs, key=lambda run: (other[run], run.evaluation.before_refit, run.training.validation_error)
        )
        with QSignalBlocker(self):
            self.clear()
            for run in self._listed:
                item = QTreeWidgetItem(cells(run, comparable=not other[run]))
                item.setCheckState(0, Qt.CheckState.Checked if run in overlaid else Qt.CheckState.Unchecked)
                item.setData(0, Qt.ItemDataRole.DecorationRole, QColor(run_colour(runs.index(run))))
                for column in range(len(HEADINGS)):
                    item.setToolTip(column, tip(item.text(column)))
                self.addTopLevelItem(item)
                if run is focus:
                    self.setCurrentItem(item)
        self._fit_height()
        if current := self.currentItem():
            self.scrollToItem(current)

    def _fit_height(self) -> None:
        rows = min(len(self._listed), MOST_ROWS_IN_VIEW) * max(self.sizeHintForRow(0), 0)
        self.setFixedHeight(self.header().sizeHint().height() + rows + 2 * self.frameWidth())

    def _chosen(self) -> None:
        items = {run: item for index, run in enumerate(self._listed) if (item := self.topLevelItem(index))}
        focus = next((run for run, item in items.items() if item.isSelected()), self._runs.focus)
        ticked = [run for run, item in items.items() if item.checkState(0) == Qt.CheckState.Checked]
        self._runs.show(focus or next(iter(ticked), None), ticked)


class RunActions(QObject):
    def __init__(self, listing: QTreeWidget, workspace: Workspace, commands: Commands) -> None:
        super().__init__(listing)
        self._listing, self._workspace = listing, workspace
        self.rename = make_action(self, "Re&name run…", "F2", "Give the selected run another name")
        self.delete = make_action(self, "&Delete run", "Del", "Remove the selected run; from its session too, on Save")
        self.undo = make_action(self, "&Undo delete", "Ctrl+Z", "Bring back the run that was deleted last")
        self.restore = make_action(
            self, "&Revert to its settings", "Ctrl+E", "Undo what has been changed in the panels since the selected run"
        )
        for action in (self.rename, self.delete):  # elsewhere these keys edit a cell
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            listing.addAction(action)
        commands.edit_menu.addSeparator()
        commands.edit_menu.addActions([self.undo, self.rename, self.delete, self.restore])
        listing.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        listing.customContextMenuRequested.connect(self._pop_up)
        self.rename.triggered.connect(self._ask_name)
        self.delete.triggered.connect(workspace.runs.delete)
        self.undo.triggered.connect(workspace.runs.undo_delete)
        self.restore.triggered.connect(workspace.following.revert)
        workspace.runs.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        for action in (self.rename, self.delete, self.restore):
            allow_action(action, why_no_run(self._workspace))
        allow_action(self.undo, "" if self._workspace.runs.unsaved.deletions else "No run has been deleted.")

    def _pop_up(self, point: QPoint) -> None:
        menu = QMenu(self._listing, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.restore, self.rename, self.delete, self.undo])
        menu.popup(self._listing.viewport().mapToGlobal(point))

    def _ask_name(self) -> None:
        if run := self._workspace.runs.focus:
            name, agreed = QInputDialog.getText(self._listing, "Rename the run", "Name:", text=run.name)
            try:
                if agreed:
                    self._workspace.runs.rename(run.identifier, name)
            except UserError as error:
                self._workspace.workers.failed.emit(error)
