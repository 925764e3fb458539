"""A run without its data and its evaluation: what a checkpoint holds."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.model.committee import Model
from wdgui.model.evaluation import Evaluation, evaluate
from wdgui.run.history import History
from wdgui.run.record import Run, Training
from wdgui.settings import Settings


@dataclass(frozen=True, eq=False)
class Draft:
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
            inputs = model.input_scaling.apply(dataset.inputs[~dataset.test])
            training = replace(training, predictions=model.committee.predict(inputs, training.held_out))
        evaluation = evaluation or _evaluate(dataset, model, training)
        return Run(**vars(replace(self, training=training)), dataset=dataset, evaluation=evaluation)


def advance(run: Run | Draft) -> tuple[int, float]:
    """Return what grows as a run goes on, so that the later of two states of it compares as greater."""
    return run.training.epochs, run.seconds


def _evaluate(dataset: Dataset, model: Model, training: Training) -> Evaluation:
    predicted = model.predict_values(dataset.inputs)
    if dataset.test.any():
        return evaluate(dataset, "test", predicted, dataset.test[None])
    # Without a test, each row is predicted by the networks that held it out.
    held_out, votes = training.held_out, training.predictions
    predicted = np.where(np.isfinite(votes), model.target_scaling.undo(votes), predicted)
    first_fold = held_out & (np.cumsum(held_out, axis=0) == 1)
    return evaluate(dataset, "validation", predicted, first_fold[first_fold.any(axis=1)])
