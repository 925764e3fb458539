"""The rows that the next run leaves out. The sidebar's field is their only record."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from wdgui.errors import UserError
from wdgui.gui.panels.fields import Field
from wdgui.gui.state.workspace import Workspace
from wdgui.run.record import Run
from wdgui.settings.rows import marked_rows, rows_as_text


class Exclusions(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._field: Field | None = None

    def follow(self, field: Field) -> None:
        self._field = field
        field.changed.connect(lambda: self.changed.emit())

    def marked(self, run: Run) -> np.ndarray | None:
        """Mark the excluded rows of the run's table; None unless it is the open one, and the field can be read."""
        source, table = self._workspace.source, run.dataset.table
        if not (
            self._field
            and source
            and (source.table.paths, source.table.source, len(source.table)) == (table.paths, table.source, len(table))
        ):
            return None
        try:
            return marked_rows(self._field.get(), len(table), table.source)
        except UserError:  # the sidebar says what is wrong, and what the user has half typed is not overwritten
            return None

    def change(self, run: Run, rows: np.ndarray, excluded: bool) -> None:
        """Exclude rows, numbered as in the dataset, or bring them back. Those of a test file stay as they are."""
        if self._field and (marked := self.marked(run)) is not None:
            marked[rows[rows < len(marked)]] = excluded
            self._field.put(rows_as_text(np.flatnonzero(marked)))
