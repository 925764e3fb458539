"""The job of training: a generator that yields Progress and returns a Run."""

import platform
import sys
import time
import uuid
from collections.abc import Callable, Generator
from datetime import UTC, datetime
from threading import Event
from typing import Any, TypeVar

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

Result = TypeVar("Result")


def load_engine() -> None:
    """Import TensorFlow, which takes seconds. A window calls this ahead of the first job, off its own thread."""
    import wdgui.methods.catalogue  # noqa: F401


def train(dataset: Dataset, settings: Settings, stop: Event | None = None) -> Generator[Progress, None, Run]:
    """Train by the chosen method. Once `stop` is set, the job ends with what it has learned so far."""
    stop = stop or Event()
    yield Progress("Starting", 0)
    load_engine()
    if stop.is_set():
        raise Cancelled
    started = time.perf_counter()
    model, training, history = yield from _fit(dataset, ~dataset.test, settings, stop)
    return Run(
        name=settings.regularization.method,
        identifier=uuid.uuid4().hex,
        settings=settings,
        dataset=dataset,
        model=model,
        training=training,
        history=history,
        evaluation=_evaluate(dataset, model, training),
        seconds=time.perf_counter() - started,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"wdgui": __version__, "python": platform.python_version()}
        | {name: sys.modules[name].__version__ for name in ("numpy", "tensorflow")},
    )


def finish(job: Generator[Progress, None, Result], report: Callable[[Progress], Any] = lambda _: None) -> Result:
    """Run a job to its end, passing each progress record to `report`."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            return end.value
        report(progress)


def _fit(
    dataset: Dataset, rows: np.ndarray, settings: Settings, stop: Event
) -> Generator[Progress, None, tuple[Model, Training, History]]:
    """Run the method on the marked rows, which are all that it and the scaling see."""
    from wdgui.methods.catalogue import METHODS
    from wdgui.methods.task import Task

    inputs, targets = dataset.inputs[rows], dataset.targets[rows]
    input_scaling, target_scaling = Scaling.of(inputs), Scaling.of(targets)
    if targets.shape[1] == 1:
        history = History(error_scale=float(target_scaling.scale[0]), error_unit=dataset.target_units[0])
    else:
        history = History(error_unit="standard deviations")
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
    committee, training = yield from METHODS[settings.regularization.method](task)
    return Model(dataset.features, input_scaling, target_scaling, committee), training, task.history


def _evaluate(dataset: Dataset, model: Model, training: Training) -> Evaluation:
    predicted = model.predict_values(dataset.inputs)
    if dataset.test.any():
        return evaluate(dataset, "test", predicted, dataset.test[None])
    # Without a test, each row is predicted by the networks that held it out.
    held_out = training.held_out
    votes = model.committee.predict(model.input_scaling.apply(dataset.inputs), held_out)
    predicted = np.where(np.isfinite(votes), model.target_scaling.undo(votes), predicted)
    first_fold = held_out & (np.cumsum(held_out, axis=0) == 1)
    return evaluate(dataset, "validation", predicted, first_fold[first_fold.any(axis=1)])
