"""From a dataset to a method's task, and from its result to a model."""

from dataclasses import dataclass, field, replace
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.jobs import Job, part
from wdgui.limits import check_memory
from wdgui.model.committee import Committee, Model
from wdgui.model.transforms.preparation import Preparation
from wdgui.model.transforms.scaling import Scaling
from wdgui.run.ending import StepTrial
from wdgui.run.history import History
from wdgui.run.record import Training
from wdgui.settings import Settings, WaveformSettings

if TYPE_CHECKING:
    from wdgui.methods.task import Task

VALUE_BYTES = 24  # raw, prepared and scaled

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
        _check_fits_memory(dataset)
        self._preparation, self._input_scaling, inputs = self._prepared(settings.waveform, self.rows)
        targets, classifies = dataset.targets[self.rows], bool(dataset.features.classes)
        if classifies:
            _check_suits_classes(settings)
        self._target_scaling = Scaling.none(targets.shape[1]) if classifies else self._scaling_of(targets)
        self.task = Task(
            inputs,
            self._target_scaling.apply(targets),
            dataset.grouping.take(self.rows),
            settings,
            self.stop,
            self._empty_history(),
            np.random.default_rng(settings.model.seed),
            total=self.total,
            classifies=classifies,
        )

    def _scaling_of(self, values: np.ndarray) -> Scaling:
        return Scaling.unit(values) if self.settings.model.scaling == "unit" else Scaling.of(values)

    def _empty_history(self) -> History:
        """Say in which unit the errors are to be shown."""
        if self.dataset.features.classes:
            return History(cross_entropy=True)
        if self.dataset.features.outputs == 1:
            return History(error_scale=float(self._target_scaling.scale[0]), error_unit=self.dataset.target_units[0])
        return History(error_unit="ranges" if self.settings.model.scaling == "unit" else "SD")

    def _prepared(self, steps: WaveformSettings, rows: np.ndarray) -> tuple[Preparation, Scaling, np.ndarray]:
        """Learn the steps and the scaling from some rows, and return those rows as the networks are fed them."""
        features, inputs = self.dataset.features, self.dataset.inputs_at(rows)
        preparation = Preparation.of(features, inputs, steps)
        inputs = preparation.apply(inputs)
        scaling = preparation.softened(self._scaling_of(inputs), features.width)
        return preparation, scaling, scaling.apply(inputs)

    def fit(self) -> Job[Fitted]:
        from wdgui.methods.auto.plan import on_batches

        method = self.settings.regularization.traits
        steps_open = method.chooses_all and self.dataset.features.waveforms and self.settings.waveform.open
        if not steps_open or on_batches(self.task):  # from so many curves the networks learn the steps themselves
            return self.fitted(*(yield from method.load()(self.task)))
        trial = yield from part(self._choose_steps(), 0, 2)
        committees, training = yield from part(method.load()(self.task), 1, 2)
        return self.fitted(committees, replace(training, step_trial=trial))

    def _choose_steps(self) -> Job[StepTrial | None]:
        """Let Auto try waveform steps on a sample of the rows, and feed the task by the best."""
        from wdgui.methods.auto.steps import MOST_ROWS, try_steps
        from wdgui.methods.estimate import sample_rows

        features, sample = self.dataset.features, sample_rows(self.task, MOST_ROWS)
        rows = np.flatnonzero(self.rows)[sample]
        inputs = self._preparation.complete(self.dataset.inputs_at(rows))
        curves = [inputs[:, block.places] for block in features.waveforms]
        trial = yield from try_steps(self.task.on_rows(sample), curves, lambda s: self._prepared(s, rows)[2])
        if trial and trial.chosen.any:
            self.task.inputs = np.empty(0)  # a large table needs the room
            self._preparation, self._input_scaling, self.task.inputs = self._prepared(trial.chosen, self.rows)
        return trial

    def fitted(self, committees: tuple[Committee, ...], training: Training) -> Fitted:
        model = Model(self.dataset.features, self._input_scaling, self._target_scaling, committees, self._preparation)
        return model, training, self.task.history


def _check_fits_memory(dataset: Dataset) -> None:
    rows, width = len(dataset.rows), dataset.features.width
    values = rows * (width + sum(len(each.labels) for each in dataset.features.categories))
    check_memory(VALUE_BYTES * values, f"Preparing {rows:,} rows of {width:,} inputs", "use fewer", "inputs")


def _check_suits_classes(settings: Settings) -> None:
    if (method := settings.regularization.traits).assumes_gaussian:
        raise UserError(f"{method.label} assumes Gaussian noise, which classes lack; choose another method.", "method")
    if settings.model.output_activation != "linear":
        raise UserError(
            "For classes the outputs are always a softmax; leave Output at its default.", "output_activation"
        )
