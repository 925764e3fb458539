"""The best simple model that a user might have fitted instead: a line, a polynomial or partial least squares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.simple import simple_candidates
from wdgui.model.preparation import Preparation
from wdgui.model.treatment import Treatment
from wdgui.settings import Settings

FOLDS = 5
MOST_VALUES, MOST_ROWS, FEWEST_ROWS = 1_000_000, 5000, 1000  # more rows hardly move so few weights


def with_simple_fit(
    evaluation: Evaluation, likelihood: Likelihood, dataset: Dataset, folds: np.ndarray, treatments: Sequence[Treatment]
) -> Evaluation:
    """Add its error to the scores. It gets the scales and weights that the model got in each fold of the test."""
    if not evaluation.scores:
        return evaluation
    predicted, names = np.zeros_like(dataset.targets), []
    for fold, treatment in zip(folds, treatments, strict=True):
        rng, rows = np.random.default_rng(0), np.flatnonzero(dataset.training_rows(fold))
        most = int(np.clip(MOST_VALUES // dataset.features.width, FEWEST_ROWS, MOST_ROWS))
        sample = np.sort(rng.permutation(len(rows))[:most])
        prepared = Preparation.of(dataset, rows[sample], Settings(), likelihood, treatment.take(sample))
        samples = prepared.samples
        if samples.grouping.count < 2:
            return evaluation
        inner = np.unique(samples.grouping.hold_out(FOLDS, 1 / FOLDS, rng), axis=0)
        member = simple_candidates(likelihood, samples, inner)[0].fit(likelihood, samples)
        predicted[fold] = prepared.model((member,)).predict_values(dataset.inputs_at(fold))
        names.append(member.describe() + _qualifier(treatment))
    errors = likelihood.scores(predicted[evaluation.scored], dataset.targets[evaluation.scored])
    name = max(names, key=names.count)
    scores = (
        replace(score, simple=name, simple_rmse=error) for score, error in zip(evaluation.scores, errors, strict=True)
    )
    return replace(evaluation, results=tuple(scores))


def _qualifier(treatment: Treatment) -> str:
    if treatment.log_inputs or treatment.log_targets:
        return " in logarithms"
    return "" if treatment.weights is None else " with weights"
