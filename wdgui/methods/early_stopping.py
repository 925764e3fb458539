"""A committee without decay, each network at its lowest validation error."""

from dataclasses import replace
from functools import partial

import numpy as np

from wdgui.engine.callbacks import EarlyStopping
from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.task import Fit, Task, best_point, sound
from wdgui.run.ending import EarlyStopped
from wdgui.run.history import Minima


def mark_minima(task: Task, population: Population) -> None:
    """Put in the history where each network has had its lowest validation error so far."""
    lowest, kept = population.callback(EarlyStopping), sound(population)
    minima = Minima(lowest.best_epoch[kept], np.linalg.norm(lowest.best.weights[kept].astype(float), axis=1))
    task.history = replace(task.history, minima=minima)


def early_stopping(task: Task) -> Job[Fit]:
    settings = task.settings.regularization
    held_out = task.hold_out(settings.networks or COMMITTEE)
    population = task.populate(held_out, 0, patience=settings.patience)
    return task.train_and_keep(
        population,
        "Early stopping",
        lambda: (best_point(population), 0, EarlyStopped()),
        watch=partial(mark_minima, task),
    )
