"""How well probabilities tell classes apart, with all that the plots of it need."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.model.statistics import RowWeights, bootstrap, relative, weights_at
from wdgui.model.working_point import WorkingPoint, votes

FALSE_RATES = np.linspace(0, 1, 301) ** 2  # where an ROC curve is kept: closer together where it is steep
BINS = 20
LEAST_PROBABILITY = 1e-15
UNEQUAL = 3  # the ratio of the commonest class's rows to the rarest's from which accuracy misleads


@dataclass(frozen=True)
class Rate:
    """`count` of `rows`."""

    count: int
    rows: int

    @property
    def share(self) -> float:
        return self.count / self.rows if self.rows else np.nan

    @property
    def limits(self) -> tuple[float, float]:
        """Return the exact binomial 95% limits, Clopper and Pearson's."""
        from scipy.special import betaincinv

        count, rest = self.count, self.rows - self.count
        low = betaincinv(count, rest + 1, 0.025) if count else 0
        high = betaincinv(count + 1, rest, 0.975) if rest else 1
        return float(low), float(high)


@dataclass(frozen=True, eq=False)
class Measures:
    """`auc` is the mean over the classes, each against the rest."""

    accuracy: float
    auc: float
    log_loss: float
    roc: np.ndarray  # [classes, FALSE_RATES]: the true positive rate; NaN for a class with none or all of the rows

    @classmethod
    def of(cls, probabilities: np.ndarray, targets: np.ndarray, weights: RowWeights = None) -> "Measures":
        """Both are [rows, classes]."""
        areas, curves = [], np.full((targets.shape[1], len(FALSE_RATES)), np.nan)
        for curve, scores, members in zip(curves, probabilities.T, targets.T > 0, strict=True):
            if members.any() and not members.all():
                false, true = roc_curve(scores, members, relative(weights, len(targets)))
                areas.append(np.trapezoid(true, false))
                curve[:] = np.interp(FALSE_RATES, false, true)
        accuracy = np.average(are_right(probabilities, targets), weights=weights)
        log_loss = np.average(cross_entropies(probabilities, targets), weights=weights)
        return cls(float(accuracy), float(np.mean(areas or np.nan)), float(log_loss), curves)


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
    working_point: WorkingPoint | None = None  # which the model's accuracy and `confusion` follow

    @classmethod
    def of(
        cls, dataset: Dataset, predicted: np.ndarray, logistic: np.ndarray, folds: np.ndarray, weights: RowWeights
    ) -> "Classification":
        """Measure the model's and the baseline's probabilities, [rows, classes], on the rows in `folds`."""
        scored = np.logical_or.reduce(folds)
        weighted = dataset.targets * relative(weights, len(scored))[:, None]
        commonest = sum(weighted[fold, weighted[~fold].sum(axis=0).argmax()].sum() for fold in folds)
        predicted, targets = predicted[scored], dataset.targets[scored]
        weights = weights_at(weights, scored)
        true, count = targets.argmax(axis=1), targets.shape[1]
        shown = predicted[:, 1] if count == 2 else np.vecdot(predicted, targets)
        wrong = ~are_right(predicted, targets)
        return cls(
            Measures.of(predicted, targets, weights),
            *accuracy_limits(wrong, dataset.grouping.groups[scored], dataset.in_blocks, weights),
            Measures.of(logistic[scored], targets, weights),
            float(commonest / weighted[scored].sum()),
            _counts(true, predicted.argmax(axis=1), count, count),
            _counts(true, np.minimum(np.nan_to_num(shown) * BINS, BINS - 1).astype(int), count, BINS),
        )

    def at(
        self, point: WorkingPoint | None, dataset: Dataset, predicted: np.ndarray, scored: np.ndarray
    ) -> "Classification":
        """Count the same rows with the labels that a working point gives them."""
        given, targets = votes(predicted[scored], point), dataset.targets[scored]
        right, count = are_right(given, targets), targets.shape[1]
        low, high = accuracy_limits(~right, dataset.grouping.groups[scored], dataset.in_blocks)
        confusion = _counts(targets.argmax(axis=1), given.argmax(axis=1), count, count)
        model = replace(self.model, accuracy=float(right.mean()))
        return replace(self, model=model, low=low, high=high, confusion=confusion, working_point=point)

    def efficiency(self, place: int) -> Rate:
        """Return how many of a class's rows were found."""
        return Rate(int(self.confusion[place, place]), int(self.confusion[place].sum()))

    def leakage(self, place: int) -> Rate:
        """Return how many of the other classes' rows were taken for a class: its false rate."""
        others = np.delete(self.confusion, place, axis=0)
        return Rate(int(others[:, place].sum()), int(others.sum()))

    @property
    def sought(self) -> int | None:
        """Return the class to lead with: the positive one, or else the rarest of unequal classes."""
        if self.working_point:
            return self.working_point.positive
        sizes = self.confusion.sum(axis=1)
        rarest = int(np.where(sizes > 0, sizes, np.inf).argmin())
        return rarest if sizes.max() >= UNEQUAL * sizes[rarest] else None


def are_right(probabilities: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Mark the rows whose likeliest class is their own."""
    return targets[np.arange(len(targets)), probabilities.argmax(axis=1)] == 1


def cross_entropies(probabilities: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return -np.log(np.maximum(np.vecdot(probabilities, targets), LEAST_PROBABILITY))


def accuracy_limits(
    wrong: np.ndarray, groups: np.ndarray, in_blocks: bool, weights: RowWeights = None
) -> tuple[float, float]:
    """Return 95% limits of the accuracy. With no row wrong all resamples agree, so the binomial limit stands in."""
    low, high = bootstrap(wrong.astype(float), groups, in_blocks, weights)
    return (0.025 ** (1 / len(np.unique(groups))) if high == 0 else 1 - high**2), 1 - low**2


def roc_curve(scores: np.ndarray, members: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the false and the true positive rate at each threshold, from the highest."""
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.append(np.diff(scores[order]) != 0, True))
    true = np.cumsum((weights * members)[order])[ends]
    false = np.cumsum((weights * ~members)[order])[ends]
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def _counts(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
