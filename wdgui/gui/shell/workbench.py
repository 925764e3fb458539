"""What the window shows once a table is open: the panels, the results and the table of runs."""

from PySide6.QtWidgets import QSplitter

from wdgui.errors import UserError
from wdgui.gui.controls.building import configured, holding, styled, vbox
from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.shell.commands import Commands
from wdgui.gui.shell.remedies import Remedies
from wdgui.gui.shell.run_table import RunTable
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.results import Results


class Workbench(QSplitter):
    def __init__(self, workspace: Workspace, commands: Commands, runs: RunTable) -> None:
        super().__init__()
        configured(styled(self, "ruled"), objectName="across", childrenCollapsible=False)
        self._workspace, self._runs = workspace, runs
        self.sidebar = Sidebar(workspace.settings)
        self.results = Results(workspace, commands.resume, commands.refit)
        self.results.remedy_for = Remedies(workspace, commands, self.sidebar, self.results)
        self.addWidget(self.sidebar)
        self.addWidget(styled(holding(vbox((self.results, 1), runs, spacing=0)), "surface"))
        self.setStretchFactor(1, 1)
        commands.cancel.triggered.connect(self.results.data.show_source)
        self.sidebar.follow(workspace)
        self.sidebar.pause.timeout.connect(self.results.data.follow_target)
        workspace.workers.changed.connect(self._update)
        self._update()

    def show_error(self, error: UserError) -> bool:
        """Show an error beside the setting that it is about, and tell whether there is one."""
        return self._workspace.source is not None and self.sidebar.show_error(error)

    def clear_errors(self) -> None:
        self.sidebar.clear_errors()
        self.results.data.show_source()

    def _update(self) -> None:
        for part in (self.sidebar, self.results.tabs.tabBar()):  # a first file that fails has only the Data tab
            part.setVisible(self._workspace.source is not None)
        self.results.target.setVisible(self.results.target.count() > 1)
        self._runs.setVisible(bool(self._workspace.runs.all))
