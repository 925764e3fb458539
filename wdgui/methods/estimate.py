"""λ̂ from early stopping (Rögnvaldsson), then a committee at λ̂₁."""

from dataclasses import replace

import numpy as np

from wdgui.engine.estimates import norm_ratio, regression_slope
from wdgui.engine.population import Population
from wdgui.methods.task import COMMITTEE, STOPPED, Fit, Steps, Task, best_point, sound
from wdgui.run.history import Estimates
from wdgui.run.summary import power_of_ten

NETWORKS = 100


def estimates_of(population: Population, chosen: np.ndarray) -> Estimates:
    best = best_point(population)
    gradient, weights = best.fit_gradient[chosen].astype(float), best.weights[chosen].astype(float)
    return Estimates(norm_ratio(gradient, weights), regression_slope(gradient, weights))


def estimate_lambda(task: Task, population: Population, span: tuple[float, float]) -> Steps[float]:
    """Train an early-stopping population, put its estimates in the history, and return λ̂₁."""

    def watch(population: Population) -> None:
        task.history = replace(
            task.history, estimates=estimates_of(population, sound(population) & ~population.running)
        )

    yield from task.train(population, "Early stopping", span, watch)
    estimates = estimates_of(population, sound(population))
    task.history = replace(task.history, estimates=estimates)
    return float(np.nan_to_num(10**estimates.log1.mean))


def early_splits(task: Task, count: int) -> np.ndarray:
    """Return validation rows drawn at random, as in the paper.

    The first networks become the committee, so theirs are folds that respect time and give an honest error.
    """
    members = min(count, COMMITTEE)
    return np.vstack([task.hold_out(members), task.hold_out(count - members, shuffled=True)])


def estimate(task: Task) -> Steps[Fit]:
    settings = task.settings.regularization
    held_out = early_splits(task, settings.networks or NETWORKS)
    early = task.populate(held_out, 0, settings.patience)
    lambda_ = yield from estimate_lambda(task, early, (0, 0.7))
    members = np.flatnonzero(sound(early))[:COMMITTEE]
    if task.stop.is_set():
        choice = "Stopped before λ was applied: the model is made of early-stopped networks, without decay."
        committee, training = task.keep(early, best_point(early), held_out, 0, choice, members)
        return committee, replace(training, stopped=STOPPED)

    # Going on from early-stopped networks saves epochs, and a Stop from here on still finds a trained model.
    final = task.populate(held_out[members], lambda_, weights=best_point(early).weights[members])
    yield from task.train(final, "With decay", (0.7, 1))
    choice = f"λ = {power_of_ten(lambda_)}, from {len(held_out)} early-stopped networks"
    if early.running.any() or not sound(early).all():
        choice += f" ({task.why_stopped(early)})"
    committee, training = task.keep(final, final.state.networks.point, held_out[members], lambda_, choice + ".")
    return committee, replace(training, networks=len(held_out))
