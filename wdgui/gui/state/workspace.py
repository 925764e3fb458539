"""The window's state, and the jobs that open a table and train on it. A job that fails changes nothing."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.data.examples import EXAMPLES
from wdgui.errors import UserError
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.recipe import EditedRecipe
from wdgui.gui.state.recovery import OpenedRuns, Recovery, TryLock
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.settings import EditedReading, EditedSettings
from wdgui.gui.state.source import Source
from wdgui.gui.state.storage import RunStorage
from wdgui.gui.state.workers import BackgroundJob, Work, Worker, Workers
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import Settings
from wdgui.training.job import finish, refit, resume, train
from wdgui.training.recording import Autosaver, NotSaved


class Workspace:
    def __init__(self, new_worker: Callable[[], Worker], try_lock: TryLock) -> None:
        self.source_opened: Notifier[[Settings | None]] = Notifier()  # it passes those of a run, if it came with one
        self.dataset_prepared: Notifier[[Dataset | None]] = Notifier()
        self.obstacle_changed: Notifier[[]] = Notifier()
        self.workers = Workers(new_worker)
        self.runs = RunList()
        self.storage = RunStorage(self.runs, self.workers, Recovery(try_lock))
        self.settings = EditedSettings()
        self.reading = EditedReading()
        self.recipe = EditedRecipe()
        self.source: Source | None = None
        self.dataset: Dataset | None = None  # what `prepare` last made
        self.obstacle = ""  # why it made none
        self._preparing: BackgroundJob | None = None

    def shut_down(self) -> None:
        self.workers.shut_down()
        self.storage.recovery.clear()

    # Opening

    def open_source(self, source: Source, settings: Settings | None = None) -> None:
        """Make a table the open one. `settings` are those of a run on it."""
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
        recipe, wanted, source = self.recipe, self.recipe.entered, self._as_chosen()
        if not source or (wanted == recipe.applied and not (self.workers.opening or source.failed)):
            return

        def done(result: Any) -> None:
            if isinstance(result, Source):
                self.runs.show(None, [])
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
            self.open_table(origin, self._as_chosen() if is_open else None)

    def open_session(self, path: Path) -> None:
        """Replace the runs with a session's."""
        self.workers.start_opening(lambda _: _with_source(OpenedRuns.session(path)), self._runs_opened)

    def recover(self) -> None:
        """Open the latest runs that a crashed window left behind. They count as unsaved."""
        recovery = self.storage.recovery
        if not recovery.abandoned or recovery.recovering:
            return
        place = recovery.abandoned.pop()

        def done(result: Any) -> None:
            recovery.recovering = None
            if isinstance(result, Exception):
                recovery.release([place])
                if not isinstance(result, UserError):
                    recovery.abandoned.append(place)
            self._runs_opened(result, place)

        if recovery.adopt(place):
            recovery.recovering = place
            self.workers.start_opening(lambda _: _with_source(OpenedRuns.left_at(place)), done)
        else:
            self.workers.failed.emit(UserError("Another window has recovered these runs."))
            self.workers.changed.emit()

    def restore(self) -> None:
        """Make the table of the run in focus the open one, with all of that run's settings."""
        if not ((run := self.runs.focus) and self.source):
            return
        own = self.source
        origin, raw = (own.origin, own.raw) if own.table is run.dataset.table else (None, None)

        def done(result: Any) -> None:
            if self.workers.succeeded(result):
                self.open_source(replace(result, origin=origin, raw=raw), run.settings)

        self.workers.start_opening(lambda _: Source.of_run(run), done)

    def _as_chosen(self) -> Source | None:
        """Return the open table with the user's choices as its settings, unless one of them is half typed."""
        with suppress(UserError):
            return self.source and replace(self.source, settings=self.settings.dataset())
        return self.source

    def _set_source(self, source: Source, settings: Settings | None, keep_steps: bool = False) -> None:
        self.source = source
        self._set_dataset(None)
        self.settings.open(source, settings, keep_steps)
        self.source_opened.emit(settings)

    def _open_table(self, work: Work, paths: tuple[Path, ...]) -> None:
        def done(result: Any) -> None:
            if self.workers.succeeded(result):
                self.runs.show(None, [])
                self.open_source(result)
                if len(paths) == 1:
                    self.storage.file_used.emit(paths[0])

        self.workers.start_opening(work, done)

    def _runs_opened(self, result: Any, recovered: Path | None = None) -> None:
        if not self.workers.succeeded(result):
            return
        source, opened = result
        self.storage.replace_runs(opened, recovered)
        self.open_source(source, opened.runs[-1].settings)
        if opened.path:
            self.storage.file_used.emit(opened.path)
        if opened.warning:
            self.workers.failed.emit(UserError(opened.warning))

    # Training

    def prepare(self) -> None:
        """Work out the rows and the split that the edited settings give, to show them before training."""

        def done(job: BackgroundJob, result: Any) -> None:
            if job is self._preparing:
                self._set_obstacle(str(result) if isinstance(result, UserError) else "")
                self._set_dataset(result if self.workers.succeeded(result) else None)

        try:
            settings = self.settings.dataset()
        except UserError as error:
            self._set_obstacle(str(error))
            self.workers.failed.emit(error)
            return
        if self._preparing:
            self._preparing.stop.set()
        if source := self.source:
            self._preparing = self.workers.submit(lambda _: _with_caches(source.prepare(settings)), done)

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self.source:
            name = self.runs.free_name(settings.regularization.method)
            self._start(
                lambda stop, saver: train(dataset or source.prepare(settings.dataset), settings, stop, saver, name)
            )

    def resume(self, run: Run, total: int | None = None) -> None:
        """Continue a run to its ceiling, or to a new total of epochs."""
        self._start(lambda stop, saver: resume(run, total, stop, saver))

    def refit(self) -> None:
        if (run := self.runs.focus) and run.can_refit:
            self._start(lambda stop, _: refit(run, stop))

    def _start(self, steps: Callable[[Event, Autosaver], Generator[Progress, None, Run]]) -> None:
        saver = self.storage.autosaver()
        self.workers.start_training(lambda job: saver.keep(finish(steps(job.stop, saver), job.report)), self._trained)

    def _trained(self, result: Any) -> None:
        if self.workers.succeeded(result):
            self.runs.add(result)
        elif isinstance(result, NotSaved):
            self.runs.add(result.run)
        else:
            self.runs.changed.emit()  # the views turn back to the run in focus

    def _set_dataset(self, dataset: Dataset | None) -> None:
        self.dataset = dataset
        self.dataset_prepared.emit(dataset)

    def _set_obstacle(self, text: str) -> None:
        self.obstacle = text
        self.obstacle_changed.emit()


def _with_caches(dataset: Dataset) -> Dataset:
    """Work out now what the panels would otherwise ask for in the window's thread."""
    _ = dataset.stepped_target
    return dataset


def _with_source(opened: OpenedRuns) -> tuple[Source, OpenedRuns]:
    return Source.of_run(session.pick(opened.runs)), opened
