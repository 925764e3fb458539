"""The job of training: a generator that yields Progress and returns a Run."""

import platform
import sys
import time
import uuid
from collections.abc import Callable, Generator
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.scaling import Scaling
from wdgui.errors import Cancelled
from wdgui.model.committee import Model
from wdgui.model.evaluation import Evaluation, evaluate
from wdgui.run.history import History, Progress
from wdgui.run.record import Run, Training
from wdgui.settings import Settings
from wdgui.version import __version__

if TYPE_CHECKING:
    from wdgui.methods.task import Task

Result = TypeVar("Result")
Job = Generator[Progress, None, Result]


def load_engine() -> None:
    """Import TensorFlow, which takes seconds. A window calls this ahead of the first job, off its own thread."""
    import wdgui.methods.catalogue  # noqa: F401


def train(dataset: Dataset, settings: Settings, stop: Event | None = None) -> Job[Run]:
    """Train by the chosen method. Once `stop` is set, the job ends with what it has learned so far."""
    stop = stop or Event()
    started = yield from _start(stop)
    # The model comes before its outer folds, so that a Stop among them keeps it.
    parts = 1 if dataset.folds is None else 1 + len(dataset.folds)
    model, training, history = yield from _part(_fit(dataset, ~dataset.test, settings, stop), 0, parts)
    evaluation = None
    if dataset.folds is not None:
        evaluation = yield from _test_in_folds(dataset, dataset.folds, settings, stop, history)
    return _run(dataset, settings, model, training, history, evaluation or _evaluate(dataset, model, training), started)


def refit(run: Run, stop: Event | None = None) -> Job[Run]:
    """Repeat a run's method on its training and test rows together. The new run keeps the earlier test error."""
    stop, dataset = stop or Event(), run.dataset
    started = yield from _start(stop)
    model, training, history = yield from _fit(dataset, np.ones_like(dataset.test), run.settings, stop)
    predicted = np.where(dataset.test[:, None], run.evaluation.predicted, model.predict_values(dataset.inputs))
    evaluation = replace(run.evaluation, predicted=predicted, before_refit=True)
    refitted = _run(dataset, run.settings, model, training, history, evaluation, started)
    return replace(refitted, name=f"{run.name}-refit")


def train_and_refit(dataset: Dataset, settings: Settings, stop: Event | None = None) -> Job[list[Run]]:
    """Return the run and then its refit, unless it has already seen all rows or the user stops it."""
    stop = stop or Event()
    if not dataset.test.any():
        return [(yield from train(dataset, settings, stop))]
    # Levenberg–Marquardt's limit counts rows, so the refit alone may pass it.
    whole, _, _ = _task(dataset, np.ones_like(dataset.test), settings, stop)
    whole.optimizer_for(1, "lm" if settings.regularization.method == "evidence" else "")
    run = yield from _part(train(dataset, settings, stop), 0, 2)
    try:
        return [run, (yield from _part(refit(run, stop), 1, 2))]
    except Cancelled:
        return [run]


def finish(job: Job[Result], report: Callable[[Progress], Any] = lambda _: None) -> Result:
    """Run a job to its end, passing each progress record to `report`."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            return end.value
        report(progress)


def _start(stop: Event) -> Job[float]:
    yield Progress("Starting", 0)
    load_engine()
    if stop.is_set():
        raise Cancelled
    return time.perf_counter()


def _part(job: Job[Result], index: int, parts: int, **changes: Any) -> Job[Result]:
    """Run a job as one of some equal parts of a larger one, with `changes` to each progress record."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            return end.value
        yield replace(progress, fraction=(index + progress.fraction) / parts, **changes)


def _task(dataset: Dataset, rows: np.ndarray, settings: Settings, stop: Event) -> tuple["Task", Scaling, Scaling]:
    """Standardise the marked rows, which are all that the method and the scaling see."""
    from wdgui.methods.task import Task

    inputs, targets = dataset.inputs[rows], dataset.targets[rows]
    input_scaling, target_scaling = Scaling.of(inputs), Scaling.of(targets)
    if targets.shape[1] == 1:
        history = History(error_scale=float(target_scaling.scale[0]), error_unit=dataset.target_units[0])
    else:
        history = History(error_unit="SD")
    task = Task(
        input_scaling.apply(inputs),
        target_scaling.apply(targets),
        dataset.bundles[rows],
        dataset.ordered,
        settings,
        stop,
        history,
        np.random.default_rng(settings.model.seed),
    )
    return task, input_scaling, target_scaling


def _fit(dataset: Dataset, rows: np.ndarray, settings: Settings, stop: Event) -> Job[tuple[Model, Training, History]]:
    from wdgui.methods.catalogue import METHODS

    task, input_scaling, target_scaling = _task(dataset, rows, settings, stop)
    committees, training = yield from METHODS[settings.regularization.method](task)
    return Model(dataset.features, input_scaling, target_scaling, committees), training, task.history


def _test_in_folds(
    dataset: Dataset, folds: np.ndarray, settings: Settings, stop: Event, history: History
) -> Job[Evaluation | None]:
    """Repeat the whole method without each fold, while `history` stays on show. A Stop leaves no result."""
    predicted = np.empty_like(dataset.targets)
    for number, fold in enumerate(folds, 1):
        if stop.is_set():
            return None
        stage = f"Testing on outer fold {number} of {len(folds)}"
        job = _fit(dataset, ~fold, settings, stop)
        model, _, _ = yield from _part(job, number, 1 + len(folds), stage=stage, history=history)
        predicted[fold] = model.predict_values(dataset.inputs[fold])
    return None if stop.is_set() else evaluate(dataset, "test", predicted, folds)


def _evaluate(dataset: Dataset, model: Model, training: Training) -> Evaluation:
    predicted = model.predict_values(dataset.inputs)
    if dataset.test.any():
        return evaluate(dataset, "test", predicted, dataset.test[None])
    # Without a test, each row is predicted by the networks that held it out.
    held_out, votes = training.held_out, training.predictions
    predicted = np.where(np.isfinite(votes), model.target_scaling.undo(votes), predicted)
    first_fold = held_out & (np.cumsum(held_out, axis=0) == 1)
    return evaluate(dataset, "validation", predicted, first_fold[first_fold.any(axis=1)])


def _run(
    dataset: Dataset,
    settings: Settings,
    model: Model,
    training: Training,
    history: History,
    evaluation: Evaluation,
    started: float,
) -> Run:
    return Run(
        name=settings.regularization.method,
        identifier=uuid.uuid4().hex,
        settings=settings,
        dataset=dataset,
        model=model,
        training=training,
        history=history,
        evaluation=evaluation,
        seconds=time.perf_counter() - started,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"wdgui": __version__, "python": platform.python_version()}
        | {name: sys.modules[name].__version__ for name in ("numpy", "tensorflow")},
    )
