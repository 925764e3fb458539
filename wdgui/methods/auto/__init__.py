"""Auto: from λ̂₁, cross-validate λ and the network's shape, then blend the best and train them on all rows."""

from dataclasses import replace

import numpy as np

from wdgui.data.splits import hold_out
from wdgui.methods.auto.blend import blend, straight_line, train_on_all_rows
from wdgui.methods.auto.search import Candidate, refine, search
from wdgui.methods.auto.words import in_words
from wdgui.methods.estimate import estimate_lambda, first_estimate, sample_rows, stopped_estimating
from wdgui.methods.task import STOPPED, Fit, Steps, Task, best_point, sound
from wdgui.run.record import Training

ESTIMATING_NETWORKS, FOLDS = 40, 5
OFFSETS = np.array([-4.5, -3.2, -2.2, -1.4, -0.7, 0, 0.7])  # of log λ from log λ̂₁, which errs on the high side
NEARBY = np.array([-1.0, -0.3, 0.4])  # from the best log λ, for the second shape
SHAPES, LARGE_SHAPES, LARGE_ROWS = ((24,), (10, 10)), ((32,), (14, 14)), 2000
SEARCH_EPOCHS, FINAL_EPOCHS, TOLERANCE = 800, 200, 1e-8
LOW_NOISE = 1e-4  # a mean squared error of standardised targets


def auto(whole: Task) -> Steps[Fit]:
    model, fixed = whole.settings.model, whole.settings.regularization
    rows = sample_rows(whole)
    task = _budgeted(whole, SEARCH_EPOCHS).on_rows(rows)
    shapes = (model.hidden,) if model.hidden else LARGE_SHAPES if len(rows) > LARGE_ROWS else SHAPES
    architectures = [replace(task.architecture(), hidden=shape) for shape in shapes]
    folds = hold_out(task.bundles, task.ordered, max(FOLDS, fixed.networks or 0), 1 / FOLDS, task.rng)
    for architecture in architectures:
        task.optimizer_for(len(folds) * len(OFFSETS), architecture=architecture)
        whole.optimizer_for(len(folds), architecture=architecture)

    early = yield from estimate_lambda(task, ESTIMATING_NETWORKS, (0, 0.1))
    lambdas = max(first_estimate(task), 1e-9) * 10**OFFSETS if fixed.lambda_ is None else np.array([fixed.lambda_])
    candidates: list[Candidate] = []
    best, tried = None, lambdas
    for index, architecture in enumerate(architectures):
        span = (0.1 + 0.7 * index / len(shapes), 0.1 + 0.7 * (index + 1) / len(shapes))
        if not task.stop.is_set():
            candidates += yield from search(task, architecture, tried, folds, span, guide=best)
            best = min(candidates, key=lambda candidate: candidate.error)
            tried = best.lambda_ * 10**NEARBY if len(lambdas) > 1 else lambdas
    early_error = 2 * best_point(early).validation[sound(early)].mean() / task.targets.shape[1]
    if best is None or (task.stop.is_set() and early_error < best.error):
        whole.history = task.history
        committees, training = stopped_estimating(task, early)
        return committees, _spread(training, rows, whole)
    if best.error < LOW_NOISE and len(lambdas) > 1 and best.lambda_ <= lambdas[2] and not task.stop.is_set():
        candidates += yield from refine(task, best, folds, (0.8, 0.9))
        best = min(candidates, key=lambda candidate: candidate.error)

    # A line joins the blend only if the user has fixed nothing that it would go against.
    line = straight_line(task, folds)
    rivals = [] if model.hidden or fixed.lambda_ is not None else [line]
    shares = {best: 1.0} if fixed.networks else blend(best, candidates + rivals, task.targets)
    whole.history = replace(task.history, curves=(task.history.curves[0], best.curve), trace=best.trace)
    members = fixed.networks or (FOLDS if len(rows) == len(whole.inputs) else 2)
    committees = yield from train_on_all_rows(_budgeted(whole, FINAL_EPOCHS), shares, members, (0.9, 1))
    training = Training(
        lambda_=best.lambda_on(whole),
        choice=in_words(task, whole, best, shares, line),
        networks=sum(len(committee.weights) for committee in committees if committee.architecture.hidden),
        epochs=int(best.curve.epochs[-1]),
        stopped=STOPPED if task.stop.is_set() else best.stopped,
        validation_error=best.error,
        held_out=folds,
        predictions=best.predictions,
        optimizer=best.optimizer,
    )
    return committees, _spread(training, rows, whole)


def _budgeted(task: Task, epochs: int) -> Task:
    """Give a task Auto's ceiling and tolerance, where the user has set none."""
    model = task.settings.model
    tolerance = TOLERANCE if model.tolerance is None else model.tolerance
    model = replace(model, epochs=model.epochs or epochs, tolerance=tolerance)
    return replace(task, settings=replace(task.settings, model=model))


def _spread(training: Training, rows: np.ndarray, whole: Task) -> Training:
    """Put what was held out of the searched rows in its place among all rows."""
    held_out = np.zeros((len(training.held_out), len(whole.inputs)), bool)
    predictions = np.full_like(whole.targets, np.nan)
    held_out[:, rows], predictions[rows] = training.held_out, training.predictions
    return replace(training, held_out=held_out, predictions=predictions)
