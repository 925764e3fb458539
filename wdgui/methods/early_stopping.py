"""A committee without decay, each network at its lowest validation error."""

from functools import partial

import numpy as np

from wdgui.engine.callbacks import EarlyStopping
from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.trainer import Fit, Trainer
from wdgui.run.ending import EarlyStopped
from wdgui.run.history import Minima


def mark_minima(trainer: Trainer, population: Population) -> None:
    """Put in the history where each network has had its lowest validation error so far."""
    lowest, kept = population.callback(EarlyStopping), population.not_diverged
    minima = Minima(lowest.best_epoch[kept], np.linalg.norm(lowest.best.weights[kept].astype(float), axis=1))
    trainer.record(minima=minima)


def early_stopping(trainer: Trainer) -> Job[Fit]:
    settings = trainer.settings.regularization
    held_out = trainer.hold_out(settings.networks or COMMITTEE)
    population = trainer.populate(held_out, 0, patience=settings.patience)
    return trainer.train_and_keep(
        population,
        "Early stopping",
        lambda: (population.best_point, 0, EarlyStopped()),
        watch=partial(mark_minima, trainer),
    )
