"""From a dataset to a method's task, and from its result to a model."""

from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.scaling import Scaling
from wdgui.methods.steps import Job, part
from wdgui.model.committee import Committee, Model
from wdgui.model.evaluation import Evaluation, evaluate
from wdgui.run.history import History
from wdgui.run.record import Training
from wdgui.settings import Settings

if TYPE_CHECKING:
    from wdgui.methods.task import Task

Fitted = tuple[Model, Training, History]


@dataclass
class Fitting:
    """A method at work on the marked rows, which are all that it and the scaling see.

    `total` is a continued run's new ceiling.
    """

    dataset: Dataset
    rows: np.ndarray
    settings: Settings
    stop: Event
    total: int | None = None
    task: "Task" = field(init=False)

    def __post_init__(self) -> None:
        from wdgui.methods.task import Task

        dataset, settings = self.dataset, self.settings
        inputs, targets = dataset.inputs_at(self.rows), dataset.targets[self.rows]
        scale, spread = (Scaling.unit, "ranges") if settings.model.scaling == "unit" else (Scaling.of, "SD")
        self._scalings = input_scaling, target_scaling = scale(inputs), scale(targets)
        if targets.shape[1] == 1:
            history = History(error_scale=float(target_scaling.scale[0]), error_unit=dataset.target_units[0])
        else:
            history = History(error_unit=spread)
        self.task = Task(
            input_scaling.apply(inputs),
            target_scaling.apply(targets),
            dataset.bundles[self.rows],
            dataset.ordered,
            settings,
            self.stop,
            history,
            np.random.default_rng(settings.model.seed),
            total=self.total,
        )

    def fit(self) -> Job[Fitted]:
        from wdgui.methods.catalogue import METHODS

        return self.fitted(*(yield from METHODS[self.settings.regularization.method](self.task)))

    def fitted(self, committees: tuple[Committee, ...], training: Training) -> Fitted:
        return Model(self.dataset.features, *self._scalings, committees), training, self.task.history


def test_in_folds(
    dataset: Dataset, settings: Settings, stop: Event, history: History, total: int | None
) -> Job[Evaluation | None]:
    """Repeat the whole method without each outer fold, while `history` stays on show. A Stop leaves no result."""
    if (folds := dataset.folds) is None:
        return None
    predicted = np.empty_like(dataset.targets)
    for number, fold in enumerate(folds, 1):
        if stop.is_set():
            return None
        stage = f"Testing on outer fold {number} of {len(folds)}"
        job = Fitting(dataset, ~fold, settings, stop, total).fit()
        model, _, _ = yield from part(job, number, 1 + len(folds), stage=stage, history=history)
        predicted[fold] = model.predict_values(dataset.inputs[fold])
    return None if stop.is_set() else evaluate(dataset, "test", predicted, folds)
