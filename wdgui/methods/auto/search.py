"""Cross-validating one shape of network over several values of λ, as one population, while inputs fade.

Fading is automatic relevance determination: the weights of a little-used input get a larger decay.
"""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.engine.callbacks import Convergence
from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.sizes import MOST_REFINED_WEIGHTS
from wdgui.methods.trace import joined, trace_of
from wdgui.methods.trainer import Trainer
from wdgui.model.members import Committee
from wdgui.model.network import Architecture
from wdgui.run.ending import Stops
from wdgui.run.history import Curve, Trace
from wdgui.settings.offers import Optimizer

PERIOD, FADING_EPOCHS = 100, 500
SURVIVORS = {100: 4, 200: 2}  # epoch: how many values of λ go on from it
MOST_FADING = 100_000  # times λ
GUIDES = 3  # values of λ whose networks say which inputs matter
REFINING_OFFSETS = np.array([-4.0, -3.0, -2.0, -1.0])


@dataclass(frozen=True, eq=False)
class Candidate:
    """One shape at one λ, with a network for each fold."""

    committee: Committee
    predictions: np.ndarray  # of the samples' `validation_targets`, each by the networks that held it out
    error: float  # their mean squared error, or cross-entropy
    lambda_: float
    factors: np.ndarray  # [networks, weights]: each weight's decay over λ
    curve: Curve
    rows: int = 0  # that it was searched on
    trace: Trace | None = None  # of its shape
    optimizer: Optimizer | None = None
    stops: Stops = ()
    last_cycle: int = 0  # its epochs on all rows, for networks whose rate runs in cycles
    averaging_gain: float = 0.0  # the share of the error that the networks' mean would lack, where that is known

    @property
    def mean_error(self) -> float:
        """Estimate the error of the networks' mean."""
        return self.error * (1 - self.averaging_gain)

    def lambda_on(self, trainer: Trainer) -> float:
        """Return λ for a trainer's rows. The penalty stands for a prior, which weighs less against more rows."""
        fixed = trainer.settings.regularization.lambda_ is not None
        return self.lambda_ if fixed else self.lambda_ * self.rows / len(trainer.samples)


def search(
    trainer: Trainer,
    architecture: Architecture,
    lambdas: np.ndarray,
    folds: np.ndarray,
    span: tuple[float, float],
    guide: Candidate | None = None,
    fading: bool = True,
) -> Job[list[Candidate]]:
    """Start every network from weights of its own, so that one of them is likely to find each input's use.

    Inputs start out as faded as they are in `guide`, a candidate of another shape.
    """
    count = len(lambdas) * len(folds)
    weights = np.hstack([trainer.rng.normal(0, fed**-0.5, (count, units * fed)) for units, fed in architecture.shapes])
    factors = np.ones((len(folds), architecture.size))
    if guide and len(lambdas) > 1:
        factors = fading_factors(architecture, guide.committee.architecture, guide.committee.weights[None])
    held_out, decay = np.tile(folds, (len(lambdas), 1)), _decay(lambdas, factors)
    population = trainer.populate(held_out, decay, weights=weights, architecture=architecture, groups=len(lambdas))
    return (yield from _cross_validate(trainer, population, lambdas, factors, span, fading and len(lambdas) > 1))


def refine(trainer: Trainer, best: Candidate, folds: np.ndarray, span: tuple[float, float]) -> Job[list[Candidate]]:
    """Go on to far smaller λ in double precision, which nearly noise-free data reward."""
    lambdas, architecture = best.lambda_ * 10**REFINING_OFFSETS, best.committee.architecture
    held_out, weights = (np.tile(array, (len(lambdas), 1)) for array in (folds, best.committee.weights))
    sharper = best.optimizer and best.optimizer.sharper
    population = trainer.populate(
        held_out,
        _decay(lambdas, best.factors),
        weights=weights,
        architecture=architecture,
        optimizer=sharper if sharper and weights.size <= MOST_REFINED_WEIGHTS else best.optimizer,
        groups=len(lambdas),
        precise=True,
    )
    found = yield from _cross_validate(trainer, population, lambdas, best.factors, span, fading=False)
    return [replace(each, trace=joined([trace for trace in (best.trace, each.trace) if trace])) for each in found]


def fading_factors(architecture: Architecture, guiding: Architecture, weights: np.ndarray) -> np.ndarray:
    """Return [folds, weights], each weight's decay over λ, from guiding networks [guides, folds, weights].

    An input's weights decay in inverse proportion to their squared size, so that a little-used input fades
    further. Each fold listens only to its own networks, which have not seen its rows.
    """
    guides, folds, size = weights.shape
    first = guiding.layers(np, weights.reshape(-1, size).astype(float))[0]
    use = (first[:, :, :-1] ** 2).sum(axis=1) + 1e-20
    use = (use / use.sum(axis=1, keepdims=True)).reshape(guides, folds, -1).mean(axis=0)
    relative = use / (use**2).sum(axis=1, keepdims=True)  # 1 for a typical input among those that count
    factors = np.ones((folds, architecture.size))
    architecture.layers(np, factors)[0][:, :, :-1] = 1 / (relative + 1 / MOST_FADING)[:, None]
    return factors


def _decay(lambdas: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return (lambdas[:, None, None] * factors).reshape(-1, factors.shape[1])


def _cross_validate(
    trainer: Trainer,
    population: Population,
    lambdas: np.ndarray,
    factors: np.ndarray,
    span: tuple[float, float],
    fading: bool,
) -> Job[list[Candidate]]:
    architecture, folds, samples = population.architecture, len(factors), trainer.samples
    weights = population.point.weights.reshape(len(lambdas), folds, -1)  # a view, which follows the training
    name = "With decay"
    grid, first_stage = np.log10(np.maximum(lambdas, 1e-30)), trainer.history.curves[:1]
    tolerance = population.callback(Convergence).tolerance.copy()

    def watch(population: Population) -> None:
        trace = trace_of(population, grid)
        ranking = np.argsort(trace.validation.mean(axis=1))
        if fading and 0 < population.epoch <= FADING_EPOCHS and population.epoch % PERIOD == 0:
            factors[:] = fading_factors(architecture, architecture, weights[ranking[:GUIDES]])
            population.set_decay(_decay(lambdas, factors))
        losers = np.repeat(np.isin(range(len(grid)), ranking[SURVIVORS.get(population.epoch, len(grid)) :]), folds)
        population.outrank(losers)
        population.set_tolerance(0 if fading and population.epoch < FADING_EPOCHS else tolerance)
        curves = (*first_stage, population.recorder.curve(name, trace.best))
        trainer.record(curves=curves, trace=trace if len(grid) > 1 else None)

    stage = f"Cross-validation of {','.join(map(str, architecture.hidden))} hidden units"
    yield from trainer.train(population, stage, span, watch, pause_every=PERIOD)
    candidates = []
    for group, members in enumerate(np.arange(len(lambdas) * folds).reshape(-1, folds)):
        committee = Committee(architecture, weights[group])
        predictions = committee.out_of_fold(samples.inputs, population.held_out[members])[samples.grouping.testable]
        error = trainer.error_of(predictions) if population.not_diverged[members].all() else np.inf
        curve, stopped = population.recorder.curve(name, group), trainer.why_stopped(population, members)
        details = (curve, len(samples), trainer.history.trace, population.optimizer, stopped)
        candidates.append(Candidate(committee, predictions, error, float(lambdas[group]), factors, *details))
    return candidates
