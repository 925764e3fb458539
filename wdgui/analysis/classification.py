"""How well probabilities tell classes apart, with all that the plots of it need."""

from dataclasses import dataclass

import numpy as np

from wdgui.model.losses import mean_error

FALSE_RATES = np.linspace(0, 1, 301) ** 2  # where an ROC curve is kept: closer together where it is steep
BINS = 20


@dataclass(frozen=True, eq=False)
class Measures:
    """`auc` is the mean over the classes, each against the rest."""

    accuracy: float
    auc: float
    log_loss: float
    roc: np.ndarray  # [classes, FALSE_RATES]: the true positive rate; NaN for a class with none or all of the rows

    @classmethod
    def of(cls, probabilities: np.ndarray, targets: np.ndarray) -> "Measures":
        """Both are [rows, classes]."""
        areas, curves = [], np.full((targets.shape[1], len(FALSE_RATES)), np.nan)
        for curve, scores, members in zip(curves, probabilities.T, targets.T > 0, strict=True):
            if members.any() and not members.all():
                false, true = roc_curve(scores, members)
                areas.append(np.trapezoid(true, false))
                curve[:] = np.interp(FALSE_RATES, false, true)
        accuracy = float(np.mean(probabilities.argmax(axis=1) == targets.argmax(axis=1)))
        return cls(accuracy, float(np.mean(areas or np.nan)), mean_error(probabilities, targets, True), curves)


@dataclass(frozen=True, eq=False)
class Classification:
    """What was measured on the held-out rows. `low` and `high` bound the model's accuracy at 95%."""

    model: Measures
    low: float  # NaN where the rows are all one group
    high: float
    logistic: Measures
    commonest: float  # the accuracy of always naming the class with the most training rows
    confusion: np.ndarray  # [true class, predicted class]: rows
    histograms: np.ndarray  # [true class, BINS]: rows by the probability of the second of two classes, else their own


def roc_curve(scores: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the false and the true positive rate at each threshold, from the highest."""
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.append(np.diff(scores[order]) != 0, True))
    true = np.cumsum(members[order])[ends]
    false = ends + 1 - true
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def judge(
    targets: np.ndarray, predicted: np.ndarray, logistic: np.ndarray, folds: np.ndarray, limits: tuple[float, float]
) -> Classification:
    """Measure the model's and the baseline's probabilities, [rows, classes], on the rows in `folds`."""
    commonest = sum(targets[fold, targets[~fold].sum(axis=0).argmax()].sum() for fold in folds)
    scored = np.logical_or.reduce(folds)
    predicted, targets = predicted[scored], targets[scored]
    true, count = targets.argmax(axis=1), targets.shape[1]
    shown = predicted[:, 1] if count == 2 else np.vecdot(predicted, targets)
    return Classification(
        Measures.of(predicted, targets),
        *limits,
        Measures.of(logistic[scored], targets),
        float(commonest / len(true)),
        _counts(true, predicted.argmax(axis=1), count, count),
        _counts(true, np.minimum(np.nan_to_num(shown) * BINS, BINS - 1).astype(int), count, BINS),
    )


def _counts(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
