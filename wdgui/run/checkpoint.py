"""A run without its data and its evaluation: what a checkpoint holds."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.analysis.baselines import with_simple_fit
from wdgui.analysis.calibration import Calibration
from wdgui.analysis.evaluation import Evaluation, counting_excluded, evaluate
from wdgui.data.dataset import Dataset
from wdgui.data.splits.split import SplitKind
from wdgui.model.model import Model
from wdgui.run.history import History
from wdgui.run.record import Run, Training
from wdgui.run.working_point import with_working_point
from wdgui.settings import Settings


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Quick to make however many rows there are, since `training.predictions` may be empty."""

    name: str
    identifier: str
    settings: Settings
    model: Model
    training: Training
    history: History
    seconds: float
    created: str
    versions: dict[str, str]

    def run(self, dataset: Dataset, evaluation: Evaluation | None = None) -> Run:
        """Make the whole run. Without an `evaluation`, the model is measured on the dataset."""
        model, training = self.model, self.training
        if not training.predictions.size:
            training = replace(training, predictions=_held_out_predictions(dataset, model, training.held_out))
        if evaluation is None:
            evaluation = _evaluate(dataset, model, training)
        else:
            others = _predictions(dataset, model, training, ~dataset.test | evaluation.before_refit)
            predicted = np.where(evaluation.scored[:, None], evaluation.predicted, others)
            evaluation = replace(evaluation, predicted=predicted)
        wild = evaluation.wild_rows & dataset.test  # before a refit
        wild[np.flatnonzero(~dataset.test | evaluation.before_refit)[training.treatment.wild]] = True
        evaluation = replace(evaluation, wild=wild if wild.any() else None)
        if not evaluation.before_refit:
            evaluation = counting_excluded(evaluation, dataset, model)
            if evaluation.basis == "test":
                evaluation = Calibration(dataset, model, training.predictions, training.choices, evaluation).tested()
        run = Run(**vars(replace(self, training=training)), dataset=dataset, evaluation=evaluation)
        asked = self.settings.model
        return with_working_point(run, asked.positive, asked.false_rate, asked.threshold) if asked.positive else run


def advance(run: Run | Checkpoint) -> tuple[int, float]:
    """Return what grows as a run goes on, so that the later of two states of it compares as greater."""
    return run.training.epochs, run.seconds


def _held_out_predictions(dataset: Dataset, model: Model, held_out: np.ndarray) -> np.ndarray:
    """Ask each network about its own validation rows only, which spares time and memory on a large table."""
    rows, committee = np.flatnonzero(~dataset.test), model.committee
    total = np.zeros((len(rows), committee.architecture.outputs))
    for weights, own in zip(committee.weights, held_out, strict=True):
        inputs = model.scaled(dataset.inputs[rows[own]])
        total[own] += replace(committee, weights=weights[None]).predict(inputs)
    return total / np.where(held_out.any(axis=0), held_out.sum(axis=0), np.nan)[:, None]


def _predictions(dataset: Dataset, model: Model, training: Training, trained: np.ndarray) -> np.ndarray:
    """Predict each row by the networks that held it out, so that a wrong value shows; by the model if none did."""
    predicted = np.full_like(dataset.targets, np.nan)
    predicted[trained] = model.unscaled(training.predictions)
    others = ~np.isfinite(predicted).all(axis=1)
    predicted[others] = model.predict_values(dataset.inputs[others])
    return predicted


def _evaluate(dataset: Dataset, model: Model, training: Training) -> Evaluation:
    predicted = _predictions(dataset, model, training, ~dataset.test)
    if dataset.test.any():
        evaluation = evaluate(model.likelihood, dataset, "test", predicted, dataset.test[None])
        return with_simple_fit(evaluation, dataset, dataset.test[None], [(model, training.treatment)])
    first_fold = training.held_out & (np.cumsum(training.held_out, axis=0) == 1)
    unsplit = replace(dataset, split=SplitKind.NONE)  # these are not its outer folds
    return evaluate(model.likelihood, unsplit, "validation", predicted, first_fold[first_fold.any(axis=1)])
