"""λ by MacKay's evidence: each network of a committee re-estimates its own as it trains."""

from dataclasses import replace

import numpy as np

from wdgui.engine.evidence import PERIOD, Reestimation
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.task import MOST_PAUSES, Fit, Task, sound
from wdgui.run.ending import Reestimated
from wdgui.run.history import Evidence

FIRST_LAMBDA = 1e-4
RECORD_EVERY = 2 * PERIOD


def evidence(task: Task) -> Job[Fit]:
    held_out = task.hold_out(task.settings.regularization.networks or COMMITTEE)
    population = task.populate(
        held_out, FIRST_LAMBDA, more_callbacks=lambda networks: (Reestimation.init(networks.point),)
    )
    size = population.architecture.size
    course: dict[int, tuple[float, float]] = {}  # epoch: γ and log λ

    def mean_log_lambda() -> float:
        return float(np.log10(population.state.networks.decay[sound(population), 0]).mean())

    def record(due: bool) -> None:
        gamma = population.callback(Reestimation).gamma[sound(population)]
        if due and np.isfinite(gamma).any():
            course[population.epoch] = float(np.nanmean(gamma)), mean_log_lambda()
        gamma, log_lambda = np.reshape(list(course.values()), (-1, 2)).T
        task.history = replace(task.history, evidence=Evidence(np.array(list(course), int), gamma, log_lambda, size))

    pauses = range(0, MOST_PAUSES * RECORD_EVERY + 1, RECORD_EVERY)  # where chunks end whatever the clock does
    yield from task.train(
        population, "Evidence", watch=lambda _: record(population.epoch in pauses), pause_every=RECORD_EVERY
    )
    record(due=True)
    lambda_ = 10 ** mean_log_lambda()
    choice = Reestimated(course[population.epoch][0] if population.epoch in course else None)
    return task.keep(population, population.state.networks.point, lambda_, choice)
