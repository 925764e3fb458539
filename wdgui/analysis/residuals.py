"""What the scored rows' residuals say beside the headline: R², bias, per cent, pulls, and the far-off rows."""

from dataclasses import dataclass

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.model import Model
from wdgui.model.statistics import rms


@dataclass(frozen=True)
class Diagnostics:
    """Of one target. The errors are root-mean-square, and those that do not apply are None."""

    far_off: int  # scored rows that are taken for wild readings
    without_far_off: float | None
    relative: float | None  # of a logarithmic target: the typical ratio of measured to predicted, less 1
    chi_squared: float | None  # per degree of freedom, where uncertainties are stated; held-out rows have one each
    r_squared: float  # NaN, like `of_spread`, where the scored rows have only one value
    bias: float  # the mean of predicted less measured
    of_spread: float  # the error over the standard deviation of the scored rows' target


def diagnostics(dataset: Dataset, model: Model, evaluation: Evaluation, target: int) -> Diagnostics:
    """The relative error and χ² leave out the far-off rows, which would be all that they measure."""
    rows = np.flatnonzero(evaluation.scored)
    measured, predicted = dataset.targets[:, target].take(rows), evaluation.predicted[:, target].take(rows)
    errors, usual = predicted - measured, ~evaluation.wild_rows[rows]
    far_off = int((~usual).sum())
    positive = usual & (measured > 0)
    has_ratios = target in model.log_targets and positive.any()
    of_spread = rms(errors) / rms(measured - measured.mean()) if np.ptp(measured) else np.nan
    return Diagnostics(
        far_off,
        rms(errors[usual]) if far_off else None,
        float(np.expm1(rms(np.log(measured[positive] / predicted[positive])))) if has_ratios else None,
        None if dataset.uncertainties is None else rms(pulls(dataset, evaluation)[rows[usual]]) ** 2,
        1 - of_spread * of_spread,
        float(errors.mean()),
        of_spread,
    )


def held_out_rows(dataset: Dataset, evaluation: Evaluation, predictions: np.ndarray) -> np.ndarray:
    """Mark the rows whose prediction is by networks that did not learn them. `predictions` are the training's."""
    marks = np.ones_like(evaluation.scored)
    trained = np.flatnonzero(~dataset.test | evaluation.before_refit)
    marks[trained[: len(predictions)]] = np.isfinite(predictions).all(axis=1)
    return marks | evaluation.scored


def pulls(dataset: Dataset, evaluation: Evaluation) -> np.ndarray:
    """Return each row's measured less its predicted value, over its stated uncertainty."""
    assert dataset.uncertainties is not None
    return (dataset.targets[:, 0] - evaluation.predicted[:, 0]) / dataset.uncertainties
