"""The window's state, and the jobs that open a table and train on it. A job that fails changes nothing."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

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
from wdgui.plots.runs.outputs import classes_of
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import ModelSettings, RecipeSettings, Settings
from wdgui.tables.table import Table
from wdgui.training.job import finish, refit, resume, train
from wdgui.training.recording import Autosaver, NotSaved

Steps = Callable[[Event, Autosaver], Generator[Progress, None, Run]]


class Described(NamedTuple):
    """A run, and the edited settings that stand for it: they name outright the columns that it may have left open."""

    identifier: str
    model: ModelSettings  # its working point can be revised without training
    values: dict[str, Any]


class Workspace:
    def __init__(self, new_worker: Callable[[], Worker], try_lock: TryLock) -> None:
        self.source_opened: Notifier[[Settings | None]] = Notifier()  # it passes those of a run, if it came with one
        self.dataset_prepared: Notifier[[Dataset | None]] = Notifier()
        self.obstacle_changed: Notifier[[]] = Notifier()
        self.studies_opened: Notifier[[]] = Notifier()  # from a session that has no runs
        self.closed: Notifier[[]] = Notifier()
        self.described: Notifier[[]] = Notifier()  # the settings have come to stand for a run
        self.workers = Workers(new_worker)
        self.runs = RunList()
        self.storage = RunStorage(self.runs, self.workers, Recovery(try_lock))
        self.settings = EditedSettings()
        self.reading = EditedReading()
        self.recipe = EditedRecipe()
        self.source: Source | None = None
        self.dataset: Dataset | None = None  # what `prepare` last made
        self.obstacle = ""  # why it made none
        self.set_aside: Source | None = None  # a table without runs, which made way for that of a selected run
        self._preparing: BackgroundJob | None = None
        self._described: Described | None = None
        self._restoring = ""  # the identifier of the run whose table is being made ready
        self._origins: WeakKeyDictionary[Table, Origin] = WeakKeyDictionary()
        self.runs.changed.connect(self._follow_focus)

    def shut_down(self) -> None:
        self.workers.shut_down()
        self.storage.recovery.clear()

    def start_anew(self) -> None:
        """Drop the runs, the table and the settings, as if the window had just opened."""
        self.workers.cancel_opening()
        self._stop_preparing()
        self.source = self.set_aside = None
        self.storage.replace_runs(OpenedRuns([]), None)
        self.settings.close()
        self.reading.close()
        self.recipe.open(RecipeSettings(), RecipeSettings(), None)
        self._set_dataset(None)
        self._set_obstacle("")
        self.closed.emit()
        self.workers.changed.emit()

    # Opening

    def open_source(self, source: Source, settings: Settings | None = None) -> None:
        """Make a table the open one, with no run on show. `settings` are those to train on it."""
        self.set_aside = None
        self.runs.show(None, [])
        self._open(source, settings)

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

    def _as_chosen(self) -> Source | None:
        """Return the open table with the user's choices as its settings, unless one of them is half typed."""
        with suppress(UserError):
            return self.source and replace(self.source, settings=self.settings.dataset())
        return self.source

    def _set_source(self, source: Source, settings: Settings | None, keep_steps: bool = False) -> None:
        self.source, self._described = source, None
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
                    self.storage.file_used.emit(paths[0])

        self.workers.start_opening(work, done)

    def _runs_opened(self, result: Any, recovered: Path | None = None) -> None:
        if not self.workers.succeeded(result):
            return
        source, opened = result
        if source is None:
            self.start_anew()
            self.storage.replace_runs(opened, recovered)
            self.studies_opened.emit()
        else:
            self.set_aside, self._restoring = None, opened.runs[-1].identifier
            self.storage.replace_runs(opened, recovered)
            self._describe(opened.runs[-1], source)
        if opened.path:
            self.storage.file_used.emit(opened.path)
        if opened.warning:
            self.workers.failed.emit(UserError(opened.warning))

    # The panels describe the run in focus

    def changes(self) -> list[str]:
        """Name the settings that the user has changed since they described the run in focus."""
        run, described = self.runs.focus, self._described
        if not (run and described and described.identifier == run.identifier):
            return []
        return [name for name, value in self.settings.in_effect().items() if value != described.values[name]]

    def restore(self) -> None:
        """Make the table of the run in focus the open one, with all of that run's settings."""
        if not (run := self.runs.focus):
            return

        def done(_: BackgroundJob, result: Any) -> None:
            if self._restoring == run.identifier:
                self._restoring = ""
                if self.workers.succeeded(result):
                    if self.source and all(each.dataset.table is not self.source.table for each in self.runs.all):
                        self.set_aside = self._as_chosen()
                    self._describe(run, result)

        if self._has_rows_of(run):
            self._describe(run, None)
        else:
            self._restoring = run.identifier
            self.workers.submit(lambda _: Source.of_run(run), done)

    def go_back(self) -> None:
        """Open again the table that was set aside."""
        if self.set_aside:
            self.open_source(self.set_aside)

    def _follow_focus(self) -> None:
        run, described = self.runs.focus, self._described
        if run and run.identifier == self._restoring:
            return
        self._restoring = ""
        if not (run and described and described.identifier == run.identifier):
            self.restore()
        elif revised := dict(vars(run.settings.model).items() - vars(described.model).items()):
            self._described = Described(run.identifier, run.settings.model, described.values | revised)
            self.settings.assign(**revised)

    def _has_rows_of(self, run: Run) -> bool:
        """Tell whether the open table, its recipe and the Dataset panel are already those of a run."""
        if self.source and self.source.table is run.dataset.table and not self.recipe.obstacle:
            with suppress(UserError):
                return self.settings.dataset() == run.settings.dataset
        return False

    def _describe(self, run: Run, source: Source | None) -> None:
        """`source` is the run's table, unless that is open with the run's columns."""
        own, settings = self.source, run.settings
        if source is None:
            self.settings.assign(**vars(settings.model), **vars(settings.regularization), **vars(settings.waveform))
        else:
            raw = own.raw if own and own.table is source.table else None
            self._open(replace(source, origin=self._origins.get(source.table), raw=raw), settings)
        self._described, self._restoring = Described(run.identifier, settings.model, self.settings.in_effect()), ""
        self.described.emit()

    # Training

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

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self.source:
            self.set_aside = None
            name = self.runs.free_name(settings.regularization.method)
            self._start(
                lambda stop, saver: train(dataset or source.prepare(settings.dataset), settings, stop, saver, name),
                None if dataset else self.settings.in_effect(),
            )

    def resume(self, run: Run, total: int | None = None) -> None:
        """Continue a run to its ceiling, or to a new total of epochs."""
        self._start(lambda stop, saver: resume(run, total, stop, saver))

    def refit(self) -> None:
        if (run := self.runs.focus) and run.can_refit:
            self._start(lambda stop, _: refit(run, stop))

    def _start(self, steps: Steps, entered: dict[str, Any] | None = None) -> None:
        """`entered` is what the panels hold, if the run is theirs. What the user enters meanwhile is kept."""
        saver, table, described = self.storage.autosaver(), self.source and self.source.table, self._described

        def done(result: Any) -> None:
            run = result if self.workers.succeeded(result) else result.run if isinstance(result, NotSaved) else None
            if run is None:
                self.runs.changed.emit()  # the views turn back to the run in focus
                return
            is_open = bool(self.source and self.source.table is table)  # or else the user has moved on to another
            if entered and is_open and self._described is described:
                self._described = Described(run.identifier, run.settings.model, entered)
            self.runs.add(run, show=is_open)

        self.workers.start_training(
            lambda job: _ready_to_show(saver.keep(finish(steps(job.stop, saver), job.report))), done
        )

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


def _ready_to_show(run: Run) -> Run:
    """Work out now what the tabs would otherwise ask for in the window's thread."""
    if len(run.evaluation.scores) == 2:
        classes_of(run)
    return run


def _with_source(opened: OpenedRuns) -> tuple[Source | None, OpenedRuns]:
    only_studies = opened.studies and not opened.runs
    return None if only_studies else Source.of_run(_ready_to_show(session.pick(opened.runs))), opened
