"""The honest error: on rows that were held out, with its uncertainty, beside simple baselines."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wdgui.analysis.classification import Classification, judge
from wdgui.data.dataset import Dataset
from wdgui.model.committee import Model
from wdgui.model.linear import linear_fold
from wdgui.model.logistic import logistic_fold
from wdgui.model.transforms.preparation import Preparation
from wdgui.settings import WaveformSettings

RESAMPLES = 2000
MOST_BLOCKS = 1000


@dataclass(frozen=True)
class Score:
    """The root-mean-square errors of one target, in its units. `low` and `high` bound `rmse` at 95%."""

    target: str
    unit: str
    rmse: float
    low: float  # NaN where the rows are all one group
    high: float
    linear: float
    last_value: float | None = None  # for a series: repeating the latest known value


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`predicted` is [rows, targets] for all rows of the dataset; `scored` marks those that the scores are of.

    A training row has the prediction from when it was held out for validation, if it ever was.
    """

    basis: str  # "test" or "validation"
    predicted: np.ndarray
    scored: np.ndarray
    scores: tuple[Score, ...]
    before_refit: bool = False  # the scored rows were predicted by an earlier model, and have since been trained on
    classification: Classification | None = None  # for classes, in place of `scores`
    with_excluded: tuple[float, ...] = ()  # each target's RMSE, or the accuracy, with the excluded test rows put back
    coverage: tuple[float, ...] = ()  # each target's share of test rows inside their 95% intervals


def evaluate(dataset: Dataset, basis: str, predicted: np.ndarray, folds: np.ndarray) -> Evaluation:
    """Score predictions. `folds` is [folds, rows]: each fold's rows were predicted without being trained on."""
    scored = np.logical_or.reduce(folds)
    measured = dataset.targets[scored]
    linear, fit = np.zeros_like(predicted), logistic_fold if dataset.features.classes else linear_fold
    for fold in folds:
        seen = slice(np.flatnonzero(fold | dataset.training_rows(fold))[-1] + 1)  # a forecast knows no later rows
        linear[fold] = fit(baseline_inputs(dataset, fold)[seen], dataset.targets[seen], fold[seen])
    groups = dataset.grouping.groups[scored]
    if dataset.features.classes:
        wrong = predicted[scored].argmax(axis=1) != measured.argmax(axis=1)
        limits = accuracy_limits(wrong, groups, dataset.in_blocks)
        classification = judge(dataset.targets, predicted, linear, folds, limits)
        return Evaluation(basis, predicted, scored, (), classification=classification)
    features, scores = dataset.features, []
    for index, (name, unit) in enumerate(zip(features.targets, dataset.target_units, strict=True)):
        residuals = predicted[scored, index] - measured[:, index]
        low, high = bootstrap(residuals, groups, dataset.in_blocks)
        last_value = None
        if features.lags and name in features.inputs:
            latest = dataset.inputs[scored, features.inputs.index(name) * features.lags]
            last_value = rms(latest - measured[:, index])
        line = rms(linear[scored, index] - measured[:, index])
        scores.append(Score(name, unit, rms(residuals), low, high, line, last_value))
    return Evaluation(basis, predicted, scored, tuple(scores))


def counting_excluded(evaluation: Evaluation, dataset: Dataset, model: Model) -> Evaluation:
    """Add the error with the excluded test rows, so that leaving out the worst rows flatters no one unseen."""
    if dataset.excluded_test is None:
        return evaluation
    excluded = replace(dataset, rows=dataset.excluded_test)
    predicted = np.vstack([evaluation.predicted[evaluation.scored], model.predict_values(excluded.inputs)])
    measured = np.vstack([dataset.targets[evaluation.scored], excluded.targets])
    if dataset.features.classes:
        return replace(evaluation, with_excluded=(float(np.mean(predicted.argmax(1) == measured.argmax(1))),))
    return replace(evaluation, with_excluded=tuple(map(rms, (predicted - measured).T)))


def baseline_inputs(dataset: Dataset, fold: np.ndarray) -> np.ndarray:
    """Return all rows' inputs as plain numbers, with fills and categories from the rows that predict `fold`."""
    features, inputs = dataset.features, dataset.inputs
    if not (features.fills or features.categories):
        return inputs
    return Preparation.of(features, inputs[dataset.training_rows(fold)], WaveformSettings()).apply(inputs)


def rms(values: np.ndarray) -> float:
    largest = np.abs(values).max() or 1.0  # so that no square overflows or vanishes
    return float(largest * np.sqrt(np.mean(np.square(values / largest))))


def accuracy_limits(wrong: np.ndarray, groups: np.ndarray, in_blocks: bool) -> tuple[float, float]:
    """Return 95% limits of the accuracy. With no row wrong all resamples agree, so the binomial limit stands in."""
    low, high = bootstrap(wrong.astype(float), groups, in_blocks)
    return (0.025 ** (1 / len(np.unique(groups))) if high == 0 else 1 - high**2), 1 - low**2


def bootstrap(residuals: np.ndarray, groups: np.ndarray, in_blocks: bool) -> tuple[float, float]:
    """Return 95% limits of the RMSE, resampling whole groups or, for a series, about √n blocks of them."""
    groups = np.unique(groups, return_inverse=True)[1]
    total = groups.max() + 1
    count = min(math.ceil(math.sqrt(total)) if in_blocks else total, MOST_BLOCKS)
    if count < 2:
        return math.nan, math.nan
    rng = np.random.default_rng(0)
    blocks = (groups if in_blocks else rng.permutation(total)[groups]) * count // total
    scale = rms(residuals) or 1.0
    squares, sizes = np.bincount(blocks, (residuals / scale) ** 2), np.bincount(blocks)
    draws = rng.integers(count, size=(RESAMPLES, count))
    low, high = np.sqrt(np.quantile(squares[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975]))
    return float(scale * low), float(scale * high)
