"""The open table, its settings, and the rows that they give. A job that fails changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from wdgui.data.dataset import Dataset
from wdgui.data.examples import EXAMPLES
from wdgui.errors import UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.recipe import EditedRecipe
from wdgui.gui.state.settings import EditedReading, EditedSettings
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob, Work, Workers
from wdgui.settings import RecipeSettings, Settings
from wdgui.tables.table import Table


class OpenTable:
    def __init__(self, workers: Workers) -> None:
        self.moving_on: Notifier[[]] = Notifier()  # the user has asked for another table, which is about to open
        self.source_opened: Notifier[[Settings | None]] = Notifier()  # it passes those of a run, if it came with one
        self.file_read: Notifier[[Path]] = Notifier()
        self.dataset_prepared: Notifier[[Dataset | None]] = Notifier()
        self.obstacle_changed: Notifier[[]] = Notifier()
        self.workers = workers
        self.settings = EditedSettings()
        self.reading = EditedReading()
        self.recipe = EditedRecipe()
        self.source: Source | None = None
        self.dataset: Dataset | None = None  # what `prepare` last made
        self.obstacle = ""  # why it made none
        self._preparing: BackgroundJob | None = None
        self._origins: WeakKeyDictionary[Table, Origin] = WeakKeyDictionary()

    def close_table(self) -> None:
        """Drop the table, and put every setting back to its default."""
        self.workers.cancel_opening()
        self._stop_preparing()
        self.source = None
        self.settings.close()
        self.reading.close()
        self.recipe.open(RecipeSettings(), RecipeSettings(), None)
        self._set_dataset(None)
        self._set_obstacle("")

    def open_source(self, source: Source, settings: Settings | None = None) -> None:
        """Move on to a table. `settings` are those to train on it."""
        self.moving_on.emit()
        self._open(source, settings)

    def return_to(self, source: Source, settings: Settings | None) -> None:
        """Open a table that may have been open before, and can then be read again as it was."""
        raw = self.source.raw if self.source and self.source.table is source.table else source.raw
        self._open(replace(source, origin=self._origins.get(source.table), raw=raw), settings)

    def _open(self, source: Source, settings: Settings | None) -> None:
        applied = source.table.recipe.settings
        self._set_source(source, settings)
        self.recipe.open(applied, *(source.failed or (applied, None)))

    def open_table(self, origin: Origin, earlier: Source | None = None) -> None:
        """`earlier` is the open table with the user's choices, where this is another reading of it."""
        self._open_table(lambda job: Source.opened(origin, job.watch, earlier), origin.paths)

    def join(self, path: Path, otherwise: Callable[[], object] | None = None) -> None:
        """Add a join to the recipe. If no key ties the tables, do `otherwise`, or let the step say what is wrong."""

        def done(result: Any) -> None:
            if result is None and otherwise:
                otherwise()
            elif self.workers.succeeded(result):
                self.recipe.assign(result or replace(self.recipe.entered, join=str(path), join_select=(), on=""))
                self.apply_recipe()

        if source := self.source:
            self.workers.start_opening(lambda job: source.recipe_joining(path, job.watch), done)

    def apply_recipe(self) -> None:
        """Make the open table anew, by the edited recipe. Cancel puts the recipe back."""
        recipe, wanted, source = self.recipe, self.recipe.entered, self.as_chosen()
        if not source or (wanted == recipe.applied and not (self.workers.opening or source.failed)):
            return

        def done(result: Any) -> None:
            if isinstance(result, Source):
                self.moving_on.emit()
                self._set_source(result, None, keep_steps=True)
                recipe.settle(wanted, None)
            elif isinstance(result, UserError):
                recipe.settle(wanted, result)
            elif recipe.entered is wanted:
                recipe.assign(recipe.applied)

        self.workers.start_opening(lambda job: source.with_recipe(wanted, job.watch), done)

    def open_example(self, key: str) -> None:
        self._open_table(lambda _: Source.of(EXAMPLES[key].load(), EXAMPLES[key].settings), ())

    def read_again(self) -> None:
        """Read the file in view with the edited reading settings, or raise what is wrong with them."""
        if origin := self.reading.apply():
            own = self.source and self.source.origin
            is_open = own and (own.paths, own.pasted) == (origin.paths, origin.pasted)
            self.open_table(origin, self.as_chosen() if is_open else None)

    def as_chosen(self) -> Source | None:
        """Return the open table with the user's choices as its settings, unless one of them is half typed."""
        with suppress(UserError):
            return self.source and replace(self.source, settings=self.settings.dataset())
        return self.source

    def _set_source(self, source: Source, settings: Settings | None, keep_steps: bool = False) -> None:
        self.source = source
        if source.origin:
            self._origins[source.table] = source.origin
        self._stop_preparing()
        self._set_dataset(None)
        self.settings.open(source, settings, keep_steps)
        self.source_opened.emit(settings)

    def _open_table(self, work: Work, paths: tuple[Path, ...]) -> None:
        def done(result: Any) -> None:
            if self.workers.succeeded(result):
                self.open_source(result)
                if len(paths) == 1:
                    self.file_read.emit(paths[0])

        self.workers.start_opening(work, done)

    def prepare(self) -> None:
        """Work out the rows and the split that the edited settings give, to show them before training."""

        def done(job: BackgroundJob, result: Any) -> None:
            if job is self._preparing:
                self._set_obstacle(str(result) if isinstance(result, UserError) else "")
                self._set_dataset(result if self.workers.succeeded(result) else None)

        if not (source := self.source):
            return
        try:
            settings = self.settings.dataset()
        except UserError as error:
            self._set_obstacle(str(error))
            self.workers.failed.emit(error)
            return
        self._stop_preparing()
        self._preparing = self.workers.submit(lambda _: _with_caches(source.prepare(settings)), done)

    def _stop_preparing(self) -> None:
        if self._preparing:
            self._preparing.stop.set()
        self._preparing = None

    def _set_dataset(self, dataset: Dataset | None) -> None:
        self.dataset = dataset
        self.settings.learn_from(dataset)
        self.dataset_prepared.emit(dataset)

    def _set_obstacle(self, text: str) -> None:
        self.obstacle = text
        self.obstacle_changed.emit()


def _with_caches(dataset: Dataset) -> Dataset:
    """Work out now what the panels would otherwise ask for in the window's thread."""
    _ = dataset.stepped_target
    return dataset
