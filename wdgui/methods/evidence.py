"""λ by MacKay's evidence: each network of a committee re-estimates its own as it trains."""

from dataclasses import replace

import numpy as np

from wdgui.engine.evidence import PERIOD, Reestimation
from wdgui.engine.population import Population
from wdgui.methods.task import COMMITTEE, Fit, Steps, Task, sound
from wdgui.run.history import Evidence
from wdgui.run.summary import power_of_ten

FIRST_LAMBDA = 1e-4


def evidence(task: Task) -> Steps[Fit]:
    held_out = task.hold_out(task.settings.regularization.networks or COMMITTEE)
    population = task.populate(
        held_out, FIRST_LAMBDA, optimizer="lm", more_callbacks=lambda networks: (Reestimation.init(networks.point),)
    )
    course: list[tuple[int, float, float]] = []

    def watch(population: Population) -> None:
        gamma = population.callback(Reestimation).gamma
        known = sound(population) & np.isfinite(gamma)
        if population.epoch % (2 * PERIOD) == 0 and known.any():
            log_lambda = np.log10(population.state.networks.decay[known, 0]).mean()
            course.append((population.epoch, gamma[known].mean(), log_lambda))
            columns = map(np.array, zip(*course, strict=True))
            task.history = replace(task.history, evidence=Evidence(*columns, population.architecture.size))

    yield from task.train(population, "Evidence", watch=watch, pause_every=2 * PERIOD)
    lambda_ = float(10 ** np.log10(population.state.networks.decay[sound(population), 0]).mean())
    choice = f"λ = {power_of_ten(lambda_)}, "
    if course:
        choice += (
            f"by the evidence: the data determine γ = {course[-1][1]:.1f} of {population.architecture.size} weights."
        )
    else:
        choice += "the starting value: training ended before the evidence was computed."
    return task.keep(population, population.state.networks.point, lambda_, choice)
