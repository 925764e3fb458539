"""The panels follow the run in focus, and what they held before is set aside."""

from contextlib import suppress
from typing import Any, NamedTuple

from wdgui.errors import UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.settings import Snapshot
from wdgui.gui.state.source import Source
from wdgui.gui.state.table import OpenTable
from wdgui.gui.state.workers import BackgroundJob
from wdgui.run.record import Run
from wdgui.settings import ModelSettings


class Described(NamedTuple):
    """A run, and the edited settings that stand for it: they name outright the columns that it may have left open."""

    identifier: str
    model: ModelSettings  # its working point can be revised without training
    values: dict[str, Any]


class Draft(NamedTuple):
    """What the panels held, untrained, when another run was selected. `changes` are those since `described`."""

    source: Source
    settings: Snapshot
    described: Described | None
    changes: list[str]


class Following:
    def __init__(self, table: OpenTable, runs: RunList) -> None:
        self.changed: Notifier[[]] = Notifier()  # the settings have come to stand for a run
        self.described: Described | None = None
        self.drafts: list[Draft] = []  # the latest last
        self._table, self._runs, self._settings = table, runs, table.settings
        self._restoring = ""  # the identifier of the run whose table is being made ready
        self._trained: dict[str, Any] | None = None  # what the panels held when Train was last pressed on this table
        runs.changed.connect(self._follow_focus)
        table.moving_on.connect(self._let_go)
        table.source_opened.connect(lambda _: self._forget())

    def changes(self) -> list[str]:
        """Name the settings that the user has changed since they described the run in focus."""
        return self._changes() if self._describes(self._runs.focus) else []

    def revert(self) -> None:
        """Drop those changes."""
        if run := self._runs.focus:
            self._restore(run, keep_draft=not self._describes(run))

    def go_back(self) -> None:
        """Take up the latest draft, beside the run that it departed from if that is still listed."""
        if not self.drafts:
            return
        source, settings, described, _ = self.drafts.pop()
        run = self._runs.find(described.identifier) if described else None
        self._table.return_to(source, run.settings if run else None)
        self._settings.put_back(settings)
        self.described = described
        self._runs.show(run, self._runs.overlaid if run else [])

    def note_training(self) -> None:
        """Train has been pressed, so what the panels hold is no draft, and the earlier ones are given up."""
        self._trained = self._settings.in_effect()
        self.drafts.clear()

    def expect(self, run: Run) -> None:
        """Do not fetch the table of a run that is about to come into focus: `describe` will bring it."""
        self._restoring = run.identifier
        self.drafts.clear()

    def describe(self, run: Run, source: Source | None) -> None:
        """Put a run's settings in the panels. `source` is its table, unless that is open with the run's columns."""
        settings = run.settings
        if source is None:
            self._settings.assign(**vars(settings.model), **vars(settings.regularization), **vars(settings.waveform))
        else:
            self._table.return_to(source, settings)
        self.described, self._restoring = Described(run.identifier, settings.model, self._settings.in_effect()), ""
        self.changed.emit()

    def _let_go(self) -> None:
        self.drafts.clear()
        self._runs.show(None, [])

    def _forget(self) -> None:
        self.described = self._trained = None

    def _describes(self, run: Run | None) -> bool:
        return bool(run and self.described and self.described.identifier == run.identifier)

    def _changes(self) -> list[str]:
        before = self.described.values if self.described else {}
        return [name for name, value in self._settings.in_effect().items() if value != before.get(name, value)]

    def _follow_focus(self) -> None:
        run, described = self._runs.focus, self.described
        if run and run.identifier == self._restoring:
            return
        self._restoring = ""
        if not run:
            return
        if not (described and self._describes(run)):
            self._restore(run, keep_draft=True)
        elif revised := dict(vars(run.settings.model).items() - vars(described.model).items()):
            self.described = Described(run.identifier, run.settings.model, described.values | revised)
            self._settings.assign(**revised)

    def _restore(self, run: Run, keep_draft: bool) -> None:
        def show(source: Source | None) -> None:
            if keep_draft:
                self._set_aside()
            self.describe(run, source)

        def done(_: BackgroundJob, result: Any) -> None:
            if self._restoring == run.identifier:
                self._restoring = ""
                if self._table.workers.succeeded(result):
                    show(result)

        if self._has_rows_of(run):
            show(None)
        else:
            self._restoring = run.identifier
            self._table.workers.submit(lambda _: Source.of_run(run), done)

    def _set_aside(self) -> None:
        """Keep what the panels hold, unless a run can bring it back."""
        if source := self._table.as_chosen():
            changes = [] if self._settings.in_effect() == self._trained else self._changes()
            if changes or all(run.dataset.table is not source.table for run in self._runs.all):
                self.drafts.append(Draft(source, self._settings.snapshot(), self.described, changes))

    def _has_rows_of(self, run: Run) -> bool:
        """Tell whether the open table, its recipe and the Dataset panel are already those of a run."""
        source = self._table.source
        if source and source.table is run.dataset.table and not self._table.recipe.obstacle:
            with suppress(UserError):
                return self._settings.dataset() == run.settings.dataset
        return False
