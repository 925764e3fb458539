"""λ̂ from early stopping (Rögnvaldsson), then a committee at λ̂₁."""

from dataclasses import replace

import numpy as np

from wdgui.engine.estimates import norm_ratio, regression_slope
from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.trainer import Fit, Trainer
from wdgui.run.ending import BY_USER, EarlyStopped, Estimated
from wdgui.run.history import Estimates
from wdgui.settings.offers import RPROP

NETWORKS = 100
MOST_SEARCH_ROWS, MOST_SEARCH_VALUES = 4000, 200_000


def estimates_of(population: Population, chosen: np.ndarray) -> Estimates:
    best = population.best_point
    gradient, weights = best.fit_gradient[chosen].astype(float), best.weights[chosen].astype(float)
    return Estimates(norm_ratio(gradient, weights), regression_slope(gradient, weights))


def on_whole_batches(trainer: Trainer) -> Trainer:
    """λ̂ needs the gradient over all rows, which a rule for mini-batches never has."""
    chosen = trainer.settings.model.chosen_optimizer
    if chosen and chosen.on_batches:
        return trainer.with_model(optimizer=RPROP.name, batch_size=None, learning_rate=None, momentum=0)
    return trainer


def sample_rows(trainer: Trainer, most: int = 0) -> np.ndarray:
    """Return the rows to search on: all, or a random sample of a large table that holds at least two groups."""
    count, width = trainer.samples.inputs.shape
    most = most or int(np.clip(MOST_SEARCH_VALUES // width, MOST_SEARCH_ROWS // 4, MOST_SEARCH_ROWS))
    if count <= most:
        return np.arange(count)
    groups = trainer.samples.grouping.groups
    return np.union1d(trainer.rng.choice(count, most, replace=False), [0, np.argmax(groups != groups[0])])


def estimate_lambda(trainer: Trainer, networks: int, span: tuple[float, float]) -> Job[Population]:
    """Train early-stopped networks, and put their estimates in the history as they stop.

    Validation rows are drawn at random, as in the paper. But the first networks may become the committee, so
    theirs are folds that respect time and give an honest error.
    """

    def record(chosen: np.ndarray) -> None:
        trainer.record(estimates=estimates_of(population, chosen & population.not_diverged))

    members = min(networks, COMMITTEE)
    held_out = np.vstack([trainer.hold_out(members), trainer.hold_out(networks - members, shuffled=True)])
    patience = trainer.settings.regularization.patience
    population = on_whole_batches(trainer).populate(held_out, 0, patience=patience, optimizer=RPROP)
    yield from trainer.train(population, "Early stopping", span, lambda population: record(~population.running))
    record(np.ones(networks, bool))
    return population


def first_estimate(trainer: Trainer) -> float:
    """Return λ̂₁: the geometric mean of the estimates in the history."""
    assert trainer.history.estimates is not None
    return float(np.nan_to_num(10**trainer.history.estimates.log1.mean))


def stopped_estimating(trainer: Trainer, early: Population) -> Fit:
    """Keep what there is when the user stops a method before it has applied any decay."""
    members = np.flatnonzero(early.not_diverged)[:COMMITTEE]
    committees, training = trainer.keep(early, early.best_point, 0, EarlyStopped(premature=True), members)
    return committees, replace(training, stops=BY_USER)


def estimate(trainer: Trainer) -> Job[Fit]:
    networks = trainer.settings.regularization.networks or NETWORKS
    trainer.optimizer_for(min(networks, COMMITTEE))
    early = yield from estimate_lambda(trainer, networks, (0, 0.7))
    if trainer.stopped:
        return stopped_estimating(trainer, early)

    # Going on from early-stopped networks saves epochs, and a Stop from here on still finds a trained model.
    lambda_, members = first_estimate(trainer), np.flatnonzero(early.not_diverged)[:COMMITTEE]
    final = trainer.populate(early.held_out[members], lambda_, weights=early.best_point.weights[members])
    yield from trainer.train(final, "With decay", (0.7, 1))
    choice = Estimated(trainer.why_stopped(early) if early.running.any() or not early.not_diverged.all() else ())
    committees, training = trainer.keep(final, final.point, lambda_, choice)
    return committees, replace(training, networks=networks)
