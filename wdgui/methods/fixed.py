"""A committee at the λ that the user gives."""

from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.trainer import Fit, Trainer
from wdgui.run.ending import Fixed

USUAL_LAMBDA = 0.002  # 10^−2.7, the mean over Rögnvaldsson's experiments


def fixed(trainer: Trainer) -> Job[Fit]:
    settings = trainer.settings.regularization
    lambda_ = USUAL_LAMBDA if settings.lambda_ is None else settings.lambda_
    held_out = trainer.hold_out(settings.networks or COMMITTEE)
    population = trainer.populate(held_out, lambda_)
    return trainer.train_and_keep(population, "Fixed λ", lambda: (population.point, lambda_, Fixed()))
