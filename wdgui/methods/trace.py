"""The search that λ̂ replaces: networks at each of 16 values of λ, trained to convergence as one population."""

from dataclasses import replace

import numpy as np

from wdgui.engine.population import Population, first_weights
from wdgui.jobs import Job
from wdgui.methods.estimate import NETWORKS, estimate_lambda, stopped_estimating
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.trainer import Fit, Trainer
from wdgui.run.ending import BY_USER, Traced, cut_short
from wdgui.run.history import Trace

STEP = 0.5
GRID = np.arange(-6.5, 1.01, STEP)
EXTENSION = STEP * np.arange(1, 5)
LOWEST, HIGHEST = -10.5, 3.0
FEWEST_EPOCHS = 50  # a trace that is stopped sooner has learned less than the early-stopped networks


def trace_of(population: Population, grid: np.ndarray) -> Trace:
    """Read the errors of a population that has an equal group of networks for each log λ in `grid`."""
    point, scale = population.point, 2 / population.error_divisor
    training, validation = (
        np.where(population.not_diverged, scale * error.astype(float), np.nan).reshape(len(grid), -1)
        for error in (point.fit, point.validation)
    )
    return Trace(grid, training, validation)


def joined(traces: list[Trace]) -> Trace:
    order = np.argsort(np.concatenate([trace.log_lambda for trace in traces]))
    return Trace(*(np.concatenate(parts)[order] for parts in zip(*(vars(t).values() for t in traces), strict=True)))


def beyond_edge(trace: Trace) -> np.ndarray:
    """Return more values of log λ to try, if the best so far is the lowest or the highest."""
    best = trace.log_lambda[trace.best]
    more = np.concatenate([best - EXTENSION, best + EXTENSION])
    on_edge = trace.best in (0, len(trace.log_lambda) - 1)
    return more[on_edge & ~np.isin(more, trace.log_lambda) & (more >= LOWEST) & (more <= HIGHEST)]


def trace(trainer: Trainer) -> Job[Fit]:
    count = trainer.settings.regularization.networks or COMMITTEE
    optimizer = trainer.optimizer_for(count * len(GRID))  # for the extensions too, so that errors differ by λ alone
    early = yield from estimate_lambda(trainer, NETWORKS, (0, 0.15))
    if trainer.stopped:
        return stopped_estimating(trainer, early)

    # The same splits and first weights at every λ, so that the errors differ by λ alone.
    held_out, weights = trainer.hold_out(count), first_weights(trainer.architecture(), count, trainer.rng)
    parts: list[tuple[Population, np.ndarray]] = []
    earlier, grid, span = trainer.history.curves, GRID, (0.15, 0.9)

    def best() -> tuple[Trace, Population, int]:
        whole = joined([trace_of(*part) for part in parts])
        found = ((part, np.flatnonzero(values == whole.log_lambda[whole.best])) for part, values in parts)
        return next((whole, part, int(groups[0])) for part, groups in found if len(groups))

    def watch(_: Population) -> None:
        whole, population, group = best()
        curve = population.recorder.curve("At the best λ", group)
        trainer.record(trace=whole, curves=(*earlier, curve))

    while len(grid) and not (parts and trainer.stopped):
        tiled, decay = np.tile(held_out, (len(grid), 1)), np.repeat(10.0**grid, count)[:, None]
        first = np.tile(weights, (len(grid), 1))
        parts.append((trainer.populate(tiled, decay, weights=first, optimizer=optimizer, groups=len(grid)), grid))
        yield from trainer.train(parts[-1][0], "Tracing λ", span, watch)
        grid, span = beyond_edge(best()[0]), (span[1], (span[1] + 1) / 2)

    last = parts[-1][0]
    stopped = bool(len(grid)) or cut_short(trainer.why_stopped(last))
    if stopped and len(parts) == 1 and last.epoch < FEWEST_EPOCHS:
        return stopped_estimating(trainer, early)
    whole, population, group = best()
    members, lambda_ = group * count + np.arange(count), float(10 ** whole.log_lambda[whole.best])
    committees, training = trainer.keep(population, population.point, lambda_, Traced(), members)
    return committees, replace(
        training,
        networks=count,
        epochs=int(population.state.networks.epoch[members].max()),
        stops=BY_USER if stopped else training.stops,
        state={name: array[members] for name, array in training.state.items()},
    )
