"""The jobs that train, continue and refit, whose runs go into the list."""

from collections.abc import Callable, Generator
from threading import Event
from typing import Any

from wdgui.data.dataset import Dataset
from wdgui.gui.state.following import Described, Following
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.storage import RunStorage
from wdgui.gui.state.table import OpenTable
from wdgui.plots.runs.outputs import classes_of
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import Settings
from wdgui.training.job import finish, refit, resume, train
from wdgui.training.recording import Autosaver, NotSaved

Steps = Callable[[Event, Autosaver], Generator[Progress, None, Run]]


class Trainings:
    def __init__(self, table: OpenTable, runs: RunList, following: Following, storage: RunStorage) -> None:
        self._table, self._runs, self._following, self._storage = table, runs, following, storage

    def train(self, settings: Settings, dataset: Dataset | None = None) -> None:
        """Train on the open table, or on the dataset of an earlier run."""
        if source := self._table.source:
            name = self._runs.free_name(settings.regularization.method)
            if not dataset:
                self._following.note_training()
            self._start(
                lambda stop, saver: train(dataset or source.prepare(settings.dataset), settings, stop, saver, name),
                None if dataset else self._table.settings.in_effect(),
            )

    def resume(self, run: Run, total: int | None = None) -> None:
        """Continue a run to its ceiling, or to a new total of epochs."""
        self._start(lambda stop, saver: resume(run, total, stop, saver))

    def refit(self) -> None:
        if (run := self._runs.focus) and run.can_refit:
            self._start(lambda stop, _: refit(run, stop))

    def _start(self, steps: Steps, entered: dict[str, Any] | None = None) -> None:
        """`entered` is what the panels hold, if the run is theirs. What the user enters meanwhile is kept."""
        workers, following = self._table.workers, self._following
        saver, source, described = self._storage.autosaver(), self._table.source, following.described

        def done(result: Any) -> None:
            run = result if workers.succeeded(result) else result.run if isinstance(result, NotSaved) else None
            if run is None:
                self._runs.changed.emit()  # the views turn back to the run in focus
                return
            now = self._table.source
            is_open = bool(now and source and now.table is source.table)  # or else the user has moved on to another
            if entered and is_open and following.described is described:
                following.described = Described(run.identifier, run.settings.model, entered)
            self._runs.add(run, show=is_open)

        workers.start_training(lambda job: ready_to_show(saver.keep(finish(steps(job.stop, saver), job.report))), done)


def ready_to_show(run: Run) -> Run:
    """Work out now what the tabs would otherwise ask for in the window's thread."""
    if len(run.evaluation.scores) == 2:
        classes_of(run)
    return run
