"""From candidates to a model: weigh them by their out-of-fold errors, and train them on all rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from wdgui.jobs import Job
from wdgui.methods.auto.search import Candidate
from wdgui.methods.task import Task, sound
from wdgui.model.committee import Committee
from wdgui.model.linear import linear_fit, linear_fold
from wdgui.model.logistic import choose_penalty, logistic_fit, logistic_fold
from wdgui.model.losses import capped_mean, mean_error
from wdgui.run.history import Curve

DRAWS = 10


def blend(
    best: Candidate, candidates: list[Candidate], targets: np.ndarray, classifies: bool = False
) -> dict[Candidate, float]:
    """Return each chosen candidate's share, `best` first.

    Draw by draw, with replacement, add the one that most lowers the error of the mean so far.
    """
    residuals = {each: each.predictions - targets for each in candidates if np.isfinite(each.error)}
    counts, total = {best: 0}, np.zeros_like(targets)

    def error_with(each: Candidate) -> float:
        summed = total + residuals[each]
        if classifies:
            return mean_error(targets + summed / (1 + sum(counts.values())), targets, True)
        return capped_mean((summed**2).sum(axis=1))

    for _ in range(DRAWS):
        drawn = min(residuals, key=error_with, default=best)
        counts[drawn] = counts.get(drawn, 0) + 1
        total += drawn.predictions - targets
    return {each: count / DRAWS for each, count in counts.items()}


def line_through(task: Task) -> Committee:
    """Return the linear or logistic fit to a task's rows, as a network without hidden units."""
    if task.classifies:
        return Committee(
            replace(task.architecture(), hidden=()), logistic_fit(task.inputs, task.targets).reshape(1, -1)
        )
    width = task.inputs.shape[1]
    values = linear_fit(task.inputs, task.targets, np.eye(width + 1, width))  # at each unit vector, and at 0
    weights = np.vstack([values[:-1] - values[-1], values[-1:]]).T.reshape(1, -1)
    return Committee(replace(task.architecture(), hidden=(), output_activation="linear"), weights)


def straight_line(task: Task, folds: np.ndarray) -> Candidate:
    predictions = np.empty_like(task.targets)
    fit = partial(logistic_fold, penalty=choose_penalty(task.inputs, task.targets)) if task.classifies else linear_fold
    for fold in folds:
        predictions[fold] = fit(task.inputs, task.targets, fold)
    predictions = predictions[task.grouping.testable]
    error, nothing = task.error_of(predictions), np.empty(0)
    return Candidate(line_through(task), predictions, error, 0, nothing, Curve("", nothing, nothing, nothing, nothing))


def train_on_all_rows(
    task: Task, shares: dict[Candidate, float], members: int, span: tuple[float, float]
) -> Job[tuple[Committee, ...]]:
    """Let some of each candidate's networks go on, with nothing held out. Those of one kind train together."""
    committees, shown = {}, task.history
    kinds: dict[tuple, list[Candidate]] = {}
    for each in shares:
        architecture, weights = each.committee.architecture, each.committee.weights[:members]
        committees[each] = Committee(architecture, weights) if architecture.hidden else line_through(task)
        if architecture.hidden:
            kinds.setdefault((architecture, each.optimizer, weights.dtype), []).append(each)
    edges = np.linspace(*span, len(kinds) + 1)
    for index, ((architecture, optimizer, dtype), alike) in enumerate(kinds.items()):
        if task.stop.is_set():
            break
        weights = np.vstack([committees[each].weights for each in alike])
        population = task.populate(
            np.zeros((len(weights), len(task.inputs)), bool),
            np.vstack([each.lambda_on(task) * each.factors[:members] for each in alike]),
            weights=weights,
            architecture=architecture,
            optimizer=optimizer,
            precise=dtype == np.float64,
        )
        for progress in task.train(population, "Training on all rows", (edges[index], edges[index + 1])):
            yield replace(progress, history=shown)  # these networks have no validation error to draw
        weights = np.where(sound(population)[:, None], population.state.networks.point.weights, weights)
        for each, part in zip(alike, np.split(weights, len(alike)), strict=True):
            committees[each] = Committee(architecture, part)
    return tuple(replace(committees[each], share=share) for each, share in shares.items())
