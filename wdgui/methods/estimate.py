"""λ̂ from early stopping (Rögnvaldsson), then a committee at λ̂₁."""

from dataclasses import replace

import numpy as np

from wdgui.engine.estimates import norm_ratio, regression_slope
from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.methods.task import Fit, Task, best_point, sound
from wdgui.run.ending import BY_USER, EarlyStopped, Estimated
from wdgui.run.history import Estimates
from wdgui.settings.offers import RPROP

NETWORKS = 100
MOST_SEARCH_ROWS, MOST_SEARCH_VALUES = 4000, 200_000


def estimates_of(population: Population, chosen: np.ndarray) -> Estimates:
    best = best_point(population)
    gradient, weights = best.fit_gradient[chosen].astype(float), best.weights[chosen].astype(float)
    return Estimates(norm_ratio(gradient, weights), regression_slope(gradient, weights))


def on_whole_batches(task: Task) -> Task:
    """λ̂ needs the gradient over all rows, which a rule for mini-batches never has."""
    model = task.settings.model
    if model.chosen_optimizer and model.chosen_optimizer.on_batches:
        model = replace(model, optimizer=RPROP.name, batch_size=None, learning_rate=None, momentum=0)
    return replace(task, settings=replace(task.settings, model=model))


def sample_rows(task: Task, most: int = 0) -> np.ndarray:
    """Return the rows to search on: all, or a random sample of a large table that holds at least two groups."""
    count, width = task.inputs.shape
    most = most or int(np.clip(MOST_SEARCH_VALUES // width, MOST_SEARCH_ROWS // 4, MOST_SEARCH_ROWS))
    if count <= most:
        return np.arange(count)
    groups = task.grouping.groups
    return np.union1d(task.rng.choice(count, most, replace=False), [0, np.argmax(groups != groups[0])])


def estimate_lambda(task: Task, networks: int, span: tuple[float, float]) -> Job[Population]:
    """Train early-stopped networks, and put their estimates in the history as they stop.

    Validation rows are drawn at random, as in the paper. But the first networks may become the committee, so
    theirs are folds that respect time and give an honest error.
    """

    def record(chosen: np.ndarray) -> None:
        task.history = replace(task.history, estimates=estimates_of(population, chosen & sound(population)))

    members = min(networks, COMMITTEE)
    held_out = np.vstack([task.hold_out(members), task.hold_out(networks - members, shuffled=True)])
    population = on_whole_batches(task).populate(
        held_out, 0, patience=task.settings.regularization.patience, optimizer=RPROP
    )
    yield from task.train(population, "Early stopping", span, lambda population: record(~population.running))
    record(np.ones(networks, bool))
    return population


def first_estimate(task: Task) -> float:
    """Return λ̂₁: the geometric mean of the estimates in the history."""
    assert task.history.estimates is not None
    return float(np.nan_to_num(10**task.history.estimates.log1.mean))


def stopped_estimating(task: Task, early: Population) -> Fit:
    """Keep what there is when the user stops a method before it has applied any decay."""
    choice = EarlyStopped(premature=True)
    committees, training = task.keep(early, best_point(early), 0, choice, np.flatnonzero(sound(early))[:COMMITTEE])
    return committees, replace(training, stops=BY_USER)


def estimate(task: Task) -> Job[Fit]:
    networks = task.settings.regularization.networks or NETWORKS
    task.optimizer_for(min(networks, COMMITTEE))
    early = yield from estimate_lambda(task, networks, (0, 0.7))
    if task.stop.is_set():
        return stopped_estimating(task, early)

    # Going on from early-stopped networks saves epochs, and a Stop from here on still finds a trained model.
    lambda_, members = first_estimate(task), np.flatnonzero(sound(early))[:COMMITTEE]
    final = task.populate(early.held_out[members], lambda_, weights=best_point(early).weights[members])
    yield from task.train(final, "With decay", (0.7, 1))
    choice = Estimated(task.why_stopped(early) if early.running.any() or not sound(early).all() else ())
    committees, training = task.keep(final, final.state.networks.point, lambda_, choice)
    return committees, replace(training, networks=networks)
