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
    """Hidden while the panels are the run's, and nothing has been set aside for it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, following = workspace, workspace.following
        self.text = Text(SMALL)
        self.revert = button("Revert", following.revert, tip("Put the settings of the run on show back."))
        self.back = button(
            "Go back", following.go_back, tip("Put back the table and the settings that were set aside.")
        )
        styled(self, "surface")
        self.setLayout(hbox((self.text, 1), self.revert, self.back, margins=GAP, spacing=TIGHT))
        for notifier in (workspace.runs.changed, following.changed, workspace.workers.changed):
            notifier.connect(self._update)
        workspace.settings.changed.connect(lambda _: self._update())
        self.hide()

    def _update(self) -> None:
        workspace = self._workspace
        run, drafts = workspace.runs.focus, workspace.following.drafts
        changes = [] if workspace.workers.training else workspace.following.changes()
        if run and changes:
            self.text.say(f'Changed since "{shortened(run.name, 24)}": {_labels(changes)}.')
        elif drafts and drafts[-1].changes:
            self.text.say(f"Set aside, not yet trained: {_labels(drafts[-1].changes)}.")
        elif drafts:
            self.text.say(f"{shortened(drafts[-1].source.table.source, 30)} has made way for this run's table.")
        self.revert.setVisible(bool(changes))
        self.back.setVisible(bool(drafts and not changes))
        self.setVisible(bool(changes or drafts))


def _labels(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(ALL_SETTINGS[name].label for name in names[:MOST_NAMED]) + more
