"""The best simple model that a user might have fitted instead: a line, a polynomial or partial least squares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.members.simple import simple_candidates
from wdgui.model.model import Model
from wdgui.model.preparation import Preparation
from wdgui.model.treatment import Treatment
from wdgui.settings import Settings, WaveformSettings

FOLDS = 5
MOST_VALUES, MOST_ROWS, FEWEST_ROWS = 1_000_000, 5000, 1000  # more rows hardly move so few weights


def with_simple_fit(
    evaluation: Evaluation, dataset: Dataset, folds: np.ndarray, fitted: Sequence[tuple[Model, Treatment]]
) -> Evaluation:
    """Add its error to the scores. It gets the scales, weights and waveform steps of each fold's `fitted` model."""
    if not evaluation.scores:
        return evaluation
    likelihood, predicted, names = fitted[0][0].likelihood, np.zeros_like(dataset.targets), []
    for fold, (model, treatment) in zip(folds, fitted, strict=True):
        rng, rows = np.random.default_rng(0), np.flatnonzero(dataset.training_rows(fold))
        most = int(np.clip(MOST_VALUES // dataset.features.width, FEWEST_ROWS, MOST_ROWS))
        sample = np.sort(rng.permutation(len(rows))[:most])
        grouping = dataset.grouping.take(rows[sample])
        if grouping.count < 2:
            return evaluation
        inner, found = np.unique(grouping.hold_out(FOLDS, 1 / FOLDS, rng), axis=0), []
        for steps in _steps_to_try(model):
            prepared = Preparation.of(
                dataset, rows[sample], Settings(waveform=steps), likelihood, treatment.take(sample)
            )
            found.append((simple_candidates(likelihood, prepared.samples, inner)[0], prepared, steps))
        candidate, prepared, steps = min(found, key=lambda each: each[0].error)
        member = candidate.fit(likelihood, prepared.samples)
        predicted[fold] = prepared.model((member,)).predict_values(dataset.inputs_at(fold))
        names.append(member.describe() + _qualifier(treatment, steps))
    errors = likelihood.scores(predicted[evaluation.scored], dataset.targets[evaluation.scored])
    name = max(names, key=names.count)
    scores = (
        replace(score, simple=name, simple_rmse=error) for score, error in zip(evaluation.scores, errors, strict=True)
    )
    return replace(evaluation, results=tuple(scores))


def _steps_to_try(model: Model) -> list[WaveformSettings]:
    """Partial least squares needs the samples, and a quadratic surface a few components."""
    each = {shaped.steps.settings for shaped in model.waveforms}
    steps = each.pop() if len(each) == 1 else WaveformSettings()
    return [replace(steps, components=0), steps] if steps.components else [steps]


def _qualifier(treatment: Treatment, steps: WaveformSettings) -> str:
    if treatment.log_inputs or treatment.log_targets:
        return " in logarithms"
    if steps.any:
        return " on the prepared curves"
    return "" if treatment.weights is None else " with weights"
