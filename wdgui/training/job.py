"""The job of training: a generator that yields Progress and returns a Run."""

import logging
import platform
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event
from typing import Any

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.errors import Cancelled, UserError
from wdgui.jobs import Job, Result, Stopwatch, part, relayed
from wdgui.methods.sizes import committee_ceiling
from wdgui.model.threads import one_matrix_thread
from wdgui.run import continuing
from wdgui.run.checkpoint import Checkpoint
from wdgui.run.ending import INTERRUPTED
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import METHODS, OPTIMIZERS, Settings
from wdgui.settings.stages import late_stages
from wdgui.training.fitting import Fitted, Fitting
from wdgui.training.outer_folds import test_in_folds
from wdgui.version import __version__

__all__ = ["Job", "finish", "load_engine", "refit", "rehearse", "resume", "train", "train_and_refit"]

# Between chunks it is offered a way to take a checkpoint. It returns a warning to show, or "".
Checkpointer = Callable[[Dataset, Callable[[], Checkpoint]], str]

MOST_REHEARSED_VALUES = 200_000  # beyond them, compiling is the smaller part of a job


def load_engine() -> None:
    """Import TensorFlow, which takes seconds. A window calls this ahead of the first job, off its own thread."""
    for each in (*METHODS.values(), *OPTIMIZERS.values()):
        each.load()


def rehearse(dataset: Dataset, settings: Settings, stop: Event) -> None:
    """Take a small table's method through one epoch a stage and drop the result, so that its loops are compiled."""
    if len(dataset.rows) * dataset.features.width <= MOST_REHEARSED_VALUES:
        with suppress(UserError, Cancelled):  # the real job will say what is wrong
            finish(_start(stop))
            finish(_fit_and_test(Fitting(dataset, ~dataset.test, settings, stop, total=1), _Author("", settings), None))


def train(
    dataset: Dataset,
    settings: Settings,
    stop: Event | None = None,
    checkpointer: Checkpointer | None = None,
    name: str = "",
) -> Job[Run]:
    """Train by the chosen method. Once `stop` is set, the job ends with what it has learned so far."""
    stop = stop or Event()
    _warn_of_late_stages(dataset, settings)
    yield from _start(stop)
    author = _Author(name or settings.regularization.method, settings)
    fitting = Fitting(dataset, ~dataset.test, settings, stop)
    return (yield from author.watch.timing(_fit_and_test(fitting, author, checkpointer)))


def resume(
    run: Run, total: int | None = None, stop: Event | None = None, checkpointer: Checkpointer | None = None
) -> Job[Run]:
    """Continue a run to its ceiling, or to a new `total` of epochs. The result has its name and identifier."""
    continuing.check_continuable(run, total)
    stop, training = stop or Event(), run.training
    yield from _start(stop)
    author = _Author(run.name, run.settings, run)
    fitting = Fitting(run.dataset, ~run.dataset.test, run.settings, stop, total or training.total, run)
    return (yield from author.watch.timing(_fit_and_test(fitting, author, checkpointer)))


def refit(run: Run, stop: Event | None = None) -> Job[Run]:
    """Repeat a run's method on its training and test rows together. The new run keeps the earlier test error."""
    stop, dataset = stop or Event(), run.dataset
    yield from _start(stop)
    author = _Author(f"{run.name}-refit", run.settings)
    job = Fitting(dataset, np.ones_like(dataset.test), run.settings, stop, run.training.total).fit()
    checkpoint = author.checkpoint((yield from author.watch.timing(job)))
    return checkpoint.run(dataset, replace(run.evaluation, before_refit=True))


def train_and_refit(
    dataset: Dataset, settings: Settings, stop: Event | None = None, checkpointer: Checkpointer | None = None
) -> Job[list[Run]]:
    """Return the run and then its refit, unless it has already seen all rows or the user stops it."""
    stop = stop or Event()
    if not dataset.test.any():
        return [(yield from train(dataset, settings, stop, checkpointer))]
    # Levenberg–Marquardt's limit counts rows, so the refit alone may pass it.
    Fitting(dataset, np.ones_like(dataset.test), settings, stop).trainer.optimizer_for(1)
    run = yield from part(train(dataset, settings, stop, checkpointer), 0, 2)
    try:
        return [run, (yield from part(refit(run, stop), 1, 2))]
    except Cancelled:
        return [run]


def finish(job: Job[Result], report: Callable[[Progress], Any] = lambda _: None) -> Result:
    """Run a job to its end, passing each progress record to `report`."""
    with one_matrix_thread():
        while True:
            try:
                progress = next(job)
            except StopIteration as end:
                return end.value
            report(progress)


def _warn_of_late_stages(dataset: Dataset, settings: Settings) -> None:
    """The window says the same beside the stages, as they are typed."""
    if stages := settings.regularization.stages:
        sizes = int((~dataset.test).sum()), dataset.features.width, dataset.features.outputs
        if warning := late_stages(stages, committee_ceiling(settings, *sizes)):
            logging.getLogger("wdgui").warning(warning)


def _start(stop: Event) -> Job[None]:
    yield Progress("Starting", 0)
    load_engine()
    if stop.is_set():
        raise Cancelled


class _Author:
    """Gives every checkpoint of one run the same identity, which is that of `earlier` if it is being continued."""

    def __init__(self, name: str, settings: Settings, earlier: Run | None = None) -> None:
        self.watch = Stopwatch(earlier.seconds if earlier else 0)
        self._name, self._settings = name, settings
        self._identifier = earlier.identifier if earlier else uuid.uuid4().hex
        self._created = earlier.created if earlier else datetime.now(UTC).isoformat(timespec="seconds")

    def checkpoint(self, fitted: Fitted) -> Checkpoint:
        versions = {"wdgui": __version__, "python": platform.python_version()}
        versions |= {name: sys.modules[name].__version__ for name in ("numpy", "tensorflow")}
        return Checkpoint(
            self._name, self._identifier, self._settings, *fitted, self.watch.seconds, self._created, versions
        )


def _fit_and_test(fitting: Fitting, author: _Author, checkpointer: Checkpointer | None) -> Job[Run]:
    dataset, monitor = fitting.dataset, fitting.trainer.monitor
    fitted: Fitted | None = None

    def interim() -> Checkpoint:
        if monitor.interim is None:
            assert fitted is not None
            return author.checkpoint(fitted)
        committees, training = monitor.interim()
        if continuing.still_learning(training) and training.epochs < training.ceiling:
            training = replace(training, stops=INTERRUPTED)
        return author.checkpoint(fitting.fitted(committees, training))

    def offer(progress: Progress) -> Progress:
        ready = (monitor.interim or fitted) and fitting.settings.regularization.traits.continuable
        warning = checkpointer(dataset, interim) if checkpointer and ready else ""
        return replace(progress, stage=f"{progress.stage} ({warning})") if warning else progress

    # The model comes before its outer folds, so that a Stop among them keeps it.
    parts = 1 if dataset.folds is None else 1 + len(dataset.folds)
    fitted = yield from relayed(part(fitting.fit(), 0, parts), offer)
    folds = test_in_folds(dataset, fitting.settings, fitting.stop, monitor.history, fitting.total)
    evaluation = yield from relayed(folds, offer)
    return replace(author.checkpoint(fitted).run(dataset, evaluation), seconds=author.watch.seconds)
