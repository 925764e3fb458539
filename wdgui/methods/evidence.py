"""λ by MacKay's evidence: each network of a committee re-estimates its own as it trains."""

import numpy as np

from wdgui.engine.evidence import PERIOD, Reestimation
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.trainer import MOST_PAUSES, Fit, Trainer
from wdgui.run.ending import Reestimated
from wdgui.run.history import Evidence

FIRST_LAMBDA = 1e-4
RECORD_EVERY = 2 * PERIOD


def evidence(trainer: Trainer) -> Job[Fit]:
    held_out = trainer.hold_out(trainer.settings.regularization.networks or COMMITTEE)
    population = trainer.populate(
        held_out, FIRST_LAMBDA, more_callbacks=lambda networks: (Reestimation.init(networks.point),)
    )
    size = population.architecture.size
    course: dict[int, tuple[float, float]] = {}  # epoch: γ and log λ

    def mean_log_lambda() -> float:
        return float(np.log10(population.state.networks.decay[population.not_diverged, 0]).mean())

    def record(due: bool) -> None:
        gamma = population.callback(Reestimation).gamma[population.not_diverged]
        if due and np.isfinite(gamma).any():
            course[population.epoch] = float(np.nanmean(gamma)), mean_log_lambda()
        gamma, log_lambda = np.reshape(list(course.values()), (-1, 2)).T
        trainer.record(evidence=Evidence(np.array(list(course), int), gamma, log_lambda, size))

    pauses = range(0, MOST_PAUSES * RECORD_EVERY + 1, RECORD_EVERY)  # where chunks end whatever the clock does
    yield from trainer.train(
        population, "Evidence", watch=lambda _: record(population.epoch in pauses), pause_every=RECORD_EVERY
    )
    record(due=True)
    lambda_ = 10 ** mean_log_lambda()
    choice = Reestimated(course[population.epoch][0] if population.epoch in course else None)
    return trainer.keep(population, population.point, lambda_, choice)
