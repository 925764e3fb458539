"""The window's runs, and how they differ from those in its session."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wdgui.errors import UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.run.checkpoint import advance
from wdgui.run.record import Run, unique_name
from wdgui.session.edits import Edits

UNDO_DEPTH = 20  # a run that can be brought back holds its table in memory
LONGEST_NAME = 80


class Deletion(NamedTuple):
    run: Run
    place: int


class UnsavedChanges:
    """How the listed runs differ from the session's. `saved` are the runs that the session holds just as they are."""

    def __init__(self, saved: set[Run], edits: Edits) -> None:
        self.saved, self.edits = set(saved), edits
        self._held = {run.identifier for run in saved}
        self.deletions: deque[Deletion] = deque(maxlen=UNDO_DEPTH)

    def count(self, runs: Sequence[Run]) -> int:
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


class RunList:
    """`all` the runs in order, the one in `focus`, and those `overlaid` on its plots."""

    def __init__(self) -> None:
        self.changed: Notifier[[]] = Notifier()
        self.edited: Notifier[[tuple[Run, ...]]] = Notifier()  # by the user; it passes the runs brought back
        self.all: list[Run] = []
        self.focus: Run | None = None
        self.overlaid: list[Run] = []
        self.unsaved = UnsavedChanges(set(), Edits())

    def free_name(self, name: str) -> str:
        return unique_name(name, {run.name for run in self.all})

    def show(self, focus: Run | None, overlaid: list[Run]) -> None:
        self.focus = focus
        self.overlaid = overlaid
        self.changed.emit()

    def reset(self, runs: list[Run], unsaved: UnsavedChanges) -> None:
        self.all = runs
        self.unsaved = unsaved
        self.show(runs[-1] if runs else None, [])

    def add(self, new: Run, show: bool = True) -> None:
        """Put a run in the list: in the place of its earlier self, or else at the end."""
        earlier = self.find(new.identifier)
        name = earlier.name if earlier else self.free_name(new.name)
        new = new if name == new.name else replace(new, name=name)  # a copy has lost what was cached for the run
        if earlier:
            self._replace(earlier, new)
        else:
            self.all = [*self.all, new]
        if show:
            self.focus = new
        self.unsaved.note_listed(new)
        self.changed.emit()

    def add_all(self, runs: Sequence[Run]) -> None:
        """List runs that were trained in another window, and have them autosaved. The last comes into focus."""
        for run in runs:
            self.add(run)
        added = {run.identifier for run in runs}
        self._edited(*(run for run in self.all if run.identifier in added))

    def rename(self, identifier: str, typed: str) -> None:
        name = _checked_name(typed, {run.name for run in self.all if run.identifier != identifier})
        if (run := self.find(identifier)) and run.name != name:
            renamed = replace(run, name=name)
            self._replace(run, renamed)
            self.unsaved.note_name(renamed)
            self._edited()

    def revise(self, earlier: Run, new: Run) -> None:
        """Put in a run's place the same run with another working point."""
        if earlier in self.all:
            self._replace(earlier, new)
            self._edited(new)

    def delete(self) -> None:
        if run := self.focus:
            place = self.all.index(run)
            self.unsaved.note_deleted(run, place)
            self.all = [each for each in self.all if each is not run]
            self.overlaid = [each for each in self.overlaid if each is not run]
            self.focus = self.all[min(place, len(self.all) - 1)] if self.all else None
            self._edited()

    def undo_delete(self) -> None:
        if self.unsaved.deletions:
            run, place = self.unsaved.deletions[-1]
            if (name := self.free_name(run.name)) != run.name:
                run = replace(run, name=name)
                self.unsaved.note_name(run)
            self.unsaved.note_listed(run)
            self.all = [*self.all[:place], run, *self.all[place:]]
            self.focus = run
            self._edited(run)

    def find(self, identifier: str) -> Run | None:
        return next((run for run in self.all if run.identifier == identifier), None)

    def _replace(self, earlier: Run, new: Run) -> None:
        self.all = [new if run is earlier else run for run in self.all]
        self.overlaid = [new if run is earlier else run for run in self.overlaid]
        self.focus = new if self.focus is earlier else self.focus
        self.unsaved.saved -= {earlier}

    def _edited(self, *restored: Run) -> None:
        self.edited.emit(restored)
        self.changed.emit()


def _checked_name(typed: str, taken: set[str]) -> str:
    name = " ".join(typed.split())
    if not (name and name.isprintable() and len(name) <= LONGEST_NAME):
        raise UserError(f"A run's name has 1 to {LONGEST_NAME} printable characters; choose another.")
    if "/" in name or name != name.strip("."):
        raise UserError('A session cannot hold a name with "/", or with "." at either end; choose another.')
    if name in taken:
        raise UserError(f'Another run is named "{name}"; choose another name.')
    return name
