"""A committee whose λ falls as it trains, each network kept at its lowest validation error."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from wdgui.engine.population import Population
from wdgui.engine.schedule import NoiseSchedule, Schedule
from wdgui.errors import Cancelled
from wdgui.jobs import Job
from wdgui.methods.early_stopping import mark_minima
from wdgui.methods.estimate import estimate_lambda, first_estimate, on_whole_batches, sample_rows
from wdgui.methods.sizes import COMMITTEE, committee_ceiling
from wdgui.methods.trainer import Fit, Trainer, Verdict
from wdgui.run.ending import Scheduled
from wdgui.settings.stages import NoisePlan, StagePlan, given_start

ESTIMATING_NETWORKS, LEAST_START = 20, 1e-9
FIRST_DECAY = 0.002  # λ times the rows, until a network overtrains: enough only to keep the weights finite
ESTIMATING_COST = 500  # in epochs of the schedule, for its share of the progress


def schedule(trainer: Trainer) -> Job[Fit]:
    settings = trainer.settings.regularization
    held_out = trainer.hold_out(settings.networks or COMMITTEE)
    trainer.optimizer_for(len(held_out))
    rows, inputs = trainer.samples.inputs.shape
    horizon = committee_ceiling(trainer.settings, rows, inputs, trainer.samples.targets.shape[1])
    return (yield from (_by_noise if settings.follows_noise else _in_stages)(trainer, held_out, horizon))


def _by_noise(trainer: Trainer, held_out: np.ndarray, horizon: int) -> Job[Fit]:
    plan, rows = NoisePlan.of(horizon, trainer.settings.regularization.floor), (~held_out).sum(axis=1)
    architecture, first_lambda = trainer.architecture(), max(FIRST_DECAY / rows.mean(), plan.floor)
    scale = architecture.size / (rows * trainer.likelihood.error_divisor(architecture.outputs))
    callback = NoiseSchedule.init(plan, scale, first_lambda)
    population = trainer.populate(held_out, first_lambda, more_callbacks=lambda _: (callback,))
    return _train(trainer, population, _noise_verdict, 0)


def _in_stages(trainer: Trainer, held_out: np.ndarray, horizon: int) -> Job[Fit]:
    settings = trainer.settings.regularization
    start, begun = given_start(settings.stages, settings.lambda_), 0.0
    if trainer.earlier:
        start = float(trainer.earlier.training.state["Schedule.start"][0])
    elif start is None:
        begun = min(0.2, ESTIMATING_COST / horizon)
        start = yield from _estimated_start(trainer, (0, begun))
        if trainer.stopped:  # continued from half an estimate, it would differ from a run that was not stopped
            raise Cancelled
    plan = StagePlan.of(settings.stages, start, settings.floor, horizon)
    callback = Schedule.init(len(held_out), plan, settings.trigger == "always")
    population = trainer.populate(held_out, plan.start, more_callbacks=lambda _: (callback,))
    return (yield from _train(trainer, population, _staged_verdict, begun))


def _train(trainer: Trainer, population: Population, judge: Callable[[Population], Verdict], begun: float) -> Job[Fit]:
    if trainer.settings.model.tolerance is None:  # a network that has converged is only waiting for the next λ
        population.set_tolerance(0)
    verdict, watch = partial(judge, population), partial(mark_minima, trainer)
    return trainer.train_and_keep(population, "Scheduled decay", verdict, (begun, 1), watch)


def _estimated_start(trainer: Trainer, span: tuple[float, float]) -> Job[float]:
    """Return λ̂₁ of a sample of the rows. The user's ceiling is the schedule's, and does not cut this short."""
    sample = replace(on_whole_batches(trainer), rng=trainer.rng.spawn(1)[0], total=None).with_model(epochs=None)
    sample = sample.on_rows(sample_rows(sample))
    yield from estimate_lambda(sample, ESTIMATING_NETWORKS, span)
    return max(first_estimate(sample), LEAST_START)


def _noise_verdict(population: Population) -> Verdict:
    state, kept = population.callback(NoiseSchedule), population.not_diverged
    decayed = kept & (state.start > 0)
    ends = (state.start[decayed], state.current[decayed]) if decayed.any() else (state.current[kept],) * 2
    first, last = map(_geometric_mean, ends)
    choice = Scheduled(first, last, bool(decayed.any()), averaged=bool(kept.sum() > 1))
    return population.best_point, _geometric_mean(state.at_best[kept]), choice


def _staged_verdict(population: Population) -> Verdict:
    state, kept = population.callback(Schedule), population.not_diverged
    last, at_best = (_geometric_mean(values[kept]) for values in (state.lambda_().numpy(), state.at_best))
    choice = Scheduled(float(state.start[0]), last, bool(state.steps[kept].any()), averaged=bool(kept.sum() > 1))
    return population.best_point, at_best, choice


def _geometric_mean(values: np.ndarray) -> float:
    return float(np.exp(np.log(values).mean())) if values.all() else 0.0
