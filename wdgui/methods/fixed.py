"""A committee at the λ that the user gives."""

from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.task import Fit, Task
from wdgui.run.ending import Fixed

USUAL_LAMBDA = 0.002  # 10^−2.7, the mean over Rögnvaldsson's experiments


def fixed(task: Task) -> Job[Fit]:
    settings = task.settings.regularization
    lambda_ = USUAL_LAMBDA if settings.lambda_ is None else settings.lambda_
    held_out = task.hold_out(settings.networks or COMMITTEE)
    population = task.populate(held_out, lambda_)
    return task.train_and_keep(population, "Fixed λ", lambda: (population.state.networks.point, lambda_, Fixed()))
