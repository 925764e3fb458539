"""The honest error: on rows that were held out, with its uncertainty, beside simple baselines."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.model.classification import Classification
from wdgui.model.likelihoods import Likelihood
from wdgui.model.likelihoods.gaussian import Score
from wdgui.model.model import Model
from wdgui.model.statistics import rms
from wdgui.model.transforms import Encoding, Filling, applied, fit_transforms
from wdgui.settings import Settings

__all__ = ["Evaluation", "Score", "baseline_inputs", "counting_excluded", "evaluate", "rms"]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`predicted` is [rows, targets] for all rows of the dataset; `scored` marks those that the scores are of.

    A training row has the prediction from when it was held out for validation, if it ever was.
    """

    basis: str  # "test" or "validation"
    predicted: np.ndarray
    scored: np.ndarray
    results: tuple[Score | Classification, ...]  # one for each target
    before_refit: bool = False  # the scored rows were predicted by an earlier model, and have since been trained on
    with_excluded: tuple[float, ...] = ()  # each target's RMSE, or the accuracy, with the excluded test rows put back
    coverage: tuple[float, ...] = ()  # each target's share of test rows inside their 95% intervals
    wild: np.ndarray | None = None  # marks the readings that training discounted, and the test rows as far off

    @property
    def wild_rows(self) -> np.ndarray:
        return np.zeros_like(self.scored) if self.wild is None else self.wild

    @property
    def scores(self) -> tuple[Score, ...]:
        """Return the results of the targets that are numbers."""
        return tuple(each for each in self.results if isinstance(each, Score))

    @property
    def classification(self) -> Classification | None:
        return next((each for each in self.results if isinstance(each, Classification)), None)


def evaluate(
    likelihood: Likelihood, dataset: Dataset, basis: str, predicted: np.ndarray, folds: np.ndarray
) -> Evaluation:
    """Score predictions. `folds` is [folds, rows]: each fold's rows were predicted without being trained on."""
    baseline = np.zeros_like(predicted)
    for fold in folds:
        seen = slice(np.flatnonzero(fold | dataset.training_rows(fold))[-1] + 1)  # a forecast knows no later rows
        baseline[fold] = likelihood.baseline(baseline_inputs(dataset, fold)[seen], dataset.targets[seen], fold[seen])
    results = likelihood.results(dataset, predicted, baseline, folds)
    return Evaluation(basis, predicted, np.logical_or.reduce(folds), results)


def counting_excluded(evaluation: Evaluation, dataset: Dataset, model: Model) -> Evaluation:
    """Add the error with the excluded test rows, so that leaving out the worst rows flatters no one unseen."""
    if dataset.excluded_test is None:
        return evaluation
    excluded = replace(dataset, rows=dataset.excluded_test)
    predicted = np.vstack([evaluation.predicted[evaluation.scored], model.predict_values(excluded.inputs)])
    measured = np.vstack([dataset.targets[evaluation.scored], excluded.targets])
    return replace(evaluation, with_excluded=model.likelihood.scores(predicted, measured))


def baseline_inputs(dataset: Dataset, fold: np.ndarray) -> np.ndarray:
    """Return all rows' inputs as plain numbers, with fills and categories from the rows that predict `fold`."""
    features, inputs = dataset.features, dataset.inputs
    if not (features.fills or features.categories):
        return inputs
    transforms, _ = fit_transforms([Filling, Encoding], inputs[dataset.training_rows(fold)], features, Settings())
    return applied(transforms, inputs)
