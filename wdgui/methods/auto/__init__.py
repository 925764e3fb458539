"""Auto: from λ̂₁, cross-validate λ and the network's shape, then blend the best and train them on all rows."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from wdgui.jobs import Job
from wdgui.methods.auto.blend import Shares, blend, train_on_all_rows
from wdgui.methods.auto.findings import findings
from wdgui.methods.auto.plan import HURRIED_ROWS, TUNINGS, SearchPlan, budgeted, is_hurried, plan_for, wide_plan_for
from wdgui.methods.auto.search import Candidate, refine, search
from wdgui.methods.auto.wide import compile_ahead, race
from wdgui.methods.estimate import estimate_lambda, first_estimate, sample_rows, stopped_estimating
from wdgui.methods.trainer import Fit, Trainer
from wdgui.model.members import Committee
from wdgui.model.members.simple import simple_candidates
from wdgui.run.ending import BY_USER
from wdgui.run.record import Training

ESTIMATING_EPOCHS = 800
CHOICES = 4  # degrees of freedom: on simulations, held-out residuals are too small by this over their number
NEARBY = (-1.0, -0.3, 0.4)  # from the best log λ, for the second shape
RECTIFIED_OFFSETS = (-1.5, -0.8, -0.2, 0.4)


def auto(whole: Trainer) -> Job[Fit]:
    """Estimate λ, search small networks, race wide ones, blend them with simple models, and finish."""
    model, fixed = whole.settings.model, whole.settings.regularization
    sample = sample_rows(whole, HURRIED_ROWS if is_hurried(whole) else 0)
    plan, tuning = plan_for(whole, sample), TUNINGS[whole.likelihood.kind]
    estimating = budgeted(whole, ESTIMATING_EPOCHS).on_rows(sample)
    batched = whole.with_model(batch_size=model.batch_size or plan.batch_size)
    trainer = budgeted(batched, plan.search_epochs).on_rows(plan.rows)
    folds = trainer.folds(max(plan.folds, fixed.networks or 0), 1 / plan.folds)
    for shape in (*plan.architectures(trainer), *plan.rectified_architectures(trainer)):
        trainer.optimizer_for(len(folds) * len(plan.offsets), architecture=shape)
        whole.optimizer_for(len(folds), architecture=shape)
    if wide_plan := wide_plan_for(whole):
        compile_ahead(whole, wide_plan)

    early = yield from estimate_lambda(estimating, plan.estimators, (0, 0.1))
    estimated = whole.history
    start = max(first_estimate(trainer), 1e-9) * len(sample) / len(plan.rows)
    small = yield from _small_networks(trainer, plan, folds, max(start, tuning.least_penalty / len(plan.rows)))
    best = min(small, key=lambda candidate: candidate.error, default=None)
    early_error = 2 * early.best_point.validation[early.not_diverged].mean() / early.error_divisor
    if best is None or (trainer.stopped and early_error < best.error):
        whole.monitor.history = estimated
        committees, training = stopped_estimating(estimating, early)
        return committees, _spread(training, sample, whole)

    simple, wide = simple_candidates(trainer.likelihood, trainer.samples, folds), []
    to_beat = min(best.error, simple[0].error)
    if wide_plan and to_beat > tuning.low_noise and not trainer.stopped:
        wide = yield from race(whole, wide_plan, plan.rows, folds, to_beat, (0.5, 0.75))
    # Simple models join the blend only if the user has fixed nothing that they would go against.
    rivals = [] if model.hidden or fixed.lambda_ is not None else simple
    shares: Shares = {best: 1.0}
    if not fixed.networks:
        shares = blend(best, [*small, *wide, *rivals], trainer.samples, trainer.likelihood)
    wide_curves = [each.curve for each in wide if shares.get(each)][:1]
    whole.record(curves=(trainer.history.curves[0], best.curve, *wide_curves), trace=best.trace)
    final = budgeted(batched, plan.final_epochs).unseen()
    members = yield from train_on_all_rows(final, shares, fixed.networks or plan.members, plan.wide_members, (0.75, 1))
    blended = np.sum([share * each.predictions for each, share in shares.items() if share], axis=0)
    predictions = np.full_like(trainer.samples.targets, np.nan)
    predictions[trainer.samples.grouping.testable] = blended
    training = Training(
        lambda_=best.lambda_on(whole),
        choice=findings(trainer, whole, best, shares, simple[0], members),
        networks=sum(each.count for each in members if isinstance(each, Committee)),
        epochs=int(best.curve.epochs[-1]),
        stops=BY_USER if trainer.stopped else best.stops,
        validation_error=trainer.error_of(blended),
        held_out=folds,
        predictions=predictions,
        choices=CHOICES,
        optimizer=best.optimizer.name if best.optimizer else "",
    )
    return members, _spread(training, plan.rows, whole)


def _small_networks(trainer: Trainer, plan: SearchPlan, folds: np.ndarray, start: float) -> Job[list[Candidate]]:
    """Search each shape: the first at values of λ around `start`, and the next ones around the best so far."""
    given, shapes = trainer.settings.regularization.lambda_, plan.architectures(trainer)

    def around(lambda_: float, offsets: ArrayLike) -> np.ndarray:
        return lambda_ * 10.0 ** np.array(offsets) if given is None else np.array([given])

    found: list[Candidate] = []
    best, lambdas = None, around(start, plan.offsets)
    for shape, span in zip(shapes, pairwise(np.linspace(0.1, 0.4, len(shapes) + 1)), strict=True):
        if not trainer.stopped:
            tried = around(best.lambda_, NEARBY) if best else lambdas
            found += yield from search(trainer, shape, tried, folds, span, guide=best)
            best = min(found, key=lambda candidate: candidate.error)
    for shape in () if trainer.stopped else plan.rectified_architectures(trainer):
        brief = trainer.with_model(epochs=plan.rectified_epochs)
        found += yield from search(brief, shape, around(start, RECTIFIED_OFFSETS), folds, (0.4, 0.5), fading=False)
    noiseless = best and best.error < TUNINGS[trainer.likelihood.kind].low_noise
    if best and noiseless and given is None and best.lambda_ <= lambdas[2] and not trainer.stopped:
        found += yield from refine(trainer, best, folds, (0.4, 0.5))
    return found


def _spread(training: Training, rows: np.ndarray, whole: Trainer) -> Training:
    """Put what was held out of the searched rows in its place among all rows."""
    held_out = np.zeros((len(training.held_out), len(whole.samples)), bool)
    predictions = np.full_like(whole.samples.targets, np.nan)
    held_out[:, rows], predictions[rows] = training.held_out, training.predictions
    return replace(training, held_out=held_out, predictions=predictions)
