"""How the window's runs differ from those in its session."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from wdgui.errors import UserError
from wdgui.run.checkpoint import advance
from wdgui.run.record import Run
from wdgui.session.edits import Edits

UNDO_DEPTH = 20  # a run that can be brought back holds its table in memory
LONGEST_NAME = 80


class Deletion(NamedTuple):
    run: Run
    place: int


class UnsavedChanges:
    """`saved` are the runs that the session holds just as they are."""

    def __init__(self, saved: set[Run], edits: Edits) -> None:
        self.saved, self.edits = set(saved), edits
        self._held = {run.identifier for run in saved}
        self.deletions: deque[Deletion] = deque(maxlen=UNDO_DEPTH)

    def unsaved(self, runs: Sequence[Run]) -> int:
        return sum(run not in self.saved for run in runs) + len(self._held & set(self.edits.deleted))

    def note_name(self, run: Run) -> None:
        self.edits = Edits(self.edits.names | {run.identifier: run.name}, self.edits.deleted)

    def note_deleted(self, run: Run, place: int) -> None:
        self.deletions.append(Deletion(run, place))
        self.edits = Edits(self.edits.names, self.edits.deleted | {run.identifier: advance(run)})

    def note_listed(self, run: Run) -> None:
        """A run that is in the list again, by Undo or because it was being continued, is no longer deleted."""
        others = (each for each in self.deletions if each.run.identifier != run.identifier)
        self.deletions = deque(others, UNDO_DEPTH)
        deleted = {key: value for key, value in self.edits.deleted.items() if key != run.identifier}
        self.edits = Edits(self.edits.names, deleted)

    def note_saved(self, runs: Sequence[Run], edits: Edits) -> None:
        """What was edited while the save was under way is still to be saved."""
        self.saved, self._held = set(runs), {run.identifier for run in runs}
        self.edits = Edits(
            dict(self.edits.names.items() - edits.names.items()),
            dict(self.edits.deleted.items() - edits.deleted.items()),
        )


def checked_name(typed: str, taken: set[str]) -> str:
    name = " ".join(typed.split())
    if not (name and name.isprintable() and len(name) <= LONGEST_NAME):
        raise UserError(f"A run's name has 1 to {LONGEST_NAME} printable characters; choose another.")
    if "/" in name or name != name.strip("."):
        raise UserError('A session cannot hold a name with "/", or with "." at either end; choose another.')
    if name in taken:
        raise UserError(f'Another run is named "{name}"; choose another name.')
    return name
