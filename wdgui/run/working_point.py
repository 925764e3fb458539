"""Giving a finished run its working point, which needs no training."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import counting_excluded
from wdgui.analysis.threshold import threshold_for
from wdgui.errors import UserError
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.working_point import WorkingPoint, positive_class
from wdgui.run.record import Run

EVEN = 0.5


def with_working_point(
    run: Run, positive: str | None = None, false_rate: float | str | None = None, threshold: float | str | None = None
) -> Run:
    """Return the run with another working point; or with none, if no `positive` class is given."""
    if not (result := run.evaluation.classification):
        raise UserError(f'The run "{run.name}" predicts numbers, and only classes have a working point.')
    asked: dict = {"positive": positive, "false_rate": false_rate, "threshold": threshold}
    settings = replace(run.settings, model=replace(run.settings.model, **asked))
    point = _working_point(replace(run, settings=settings))
    model, evaluation = replace(run.model, likelihood=Categorical(point)), run.evaluation
    evaluation = replace(evaluation, results=(result.at(point, run.dataset, evaluation.predicted, evaluation.scored),))
    if not evaluation.before_refit:
        evaluation = counting_excluded(evaluation, run.dataset, model)
    return replace(run, settings=settings, model=model, evaluation=evaluation)


def held_out_training_rows(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of the training rows that were ever held out, and what was then predicted for them."""
    held_out = np.isfinite(run.training.predictions).all(axis=1)
    return np.flatnonzero(run.trained)[held_out], run.training.predictions[held_out]


def _working_point(run: Run) -> WorkingPoint | None:
    settings = run.settings.model
    if (positive := positive_class(run.model.features, settings)) is None:
        return None
    if settings.false_rate is None:
        return WorkingPoint(positive, EVEN if settings.threshold is None else settings.threshold)
    rows, held_out = held_out_training_rows(run)
    negative = run.dataset.targets[:, positive] == 0
    held_out = held_out[negative[rows], positive]
    final = run.model.predict_values(run.dataset.inputs_at(negative & run.trained))[:, positive]
    threshold = threshold_for(settings.false_rate, held_out, final)
    return WorkingPoint(positive, threshold, settings.false_rate, len(held_out))
