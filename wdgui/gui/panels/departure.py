"""The line under the panels that says how they depart from the run on show, with the way back."""

from PySide6.QtWidgets import QWidget

from wdgui.gui.controls.building import button, hbox, styled
from wdgui.gui.controls.labels import Text, tip
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.theme import GAP, SMALL, TIGHT
from wdgui.settings import ALL_SETTINGS
from wdgui.words import shortened

MOST_NAMED = 3


class Departure(QWidget):
    """Hidden while the panels are the run's, and no table has made way for it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.text = Text(SMALL)
        self.revert = button("Revert", workspace.restore, tip("Put the settings of the run on show back."))
        self.back = button("Go back", workspace.go_back, tip("Open that table again, with the columns as they were."))
        styled(self, "surface")
        self.setLayout(hbox((self.text, 1), self.revert, self.back, margins=GAP, spacing=TIGHT))
        for notifier in (workspace.runs.changed, workspace.described, workspace.workers.changed):
            notifier.connect(self._update)
        workspace.settings.changed.connect(lambda _: self._update())
        self.hide()

    def _update(self) -> None:
        workspace = self._workspace
        run, aside = workspace.runs.focus, workspace.set_aside
        changed = [] if workspace.workers.training else [ALL_SETTINGS[name].label for name in workspace.changes()]
        if run and changed:
            more = f" and {len(changed) - MOST_NAMED} more" if len(changed) > MOST_NAMED else ""
            self.text.say(f'Changed since "{shortened(run.name, 24)}": {", ".join(changed[:MOST_NAMED])}{more}.')
        elif aside:
            self.text.say(f"{shortened(aside.table.source, 30)} has made way for this run's table.")
        self.revert.setVisible(bool(changed))
        self.back.setVisible(bool(aside and not changed))
        self.setVisible(bool(changed or aside))
