"""From a dataset to a method's trainer, and from its result to a model."""

from dataclasses import dataclass, field, replace
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.samples import Samples
from wdgui.jobs import Job, part
from wdgui.limits import check_memory
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members import Member
from wdgui.model.model import Model
from wdgui.model.transforms import (
    INPUT_TRANSFORMS,
    Filling,
    Scaling,
    Transform,
    applied,
    fit_transforms,
)
from wdgui.run.ending import StepTrial
from wdgui.run.history import History
from wdgui.run.record import Run, Training
from wdgui.settings import Settings, WaveformSettings

if TYPE_CHECKING:
    from wdgui.methods.trainer import Trainer

VALUE_BYTES = 24  # raw, prepared and scaled

Fitted = tuple[Model, Training, History]


@dataclass
class Fitting:
    """A method at work on the marked rows, which are all that it and the scaling see.

    `earlier` is a run that is being continued, and `total` its new ceiling.
    """

    dataset: Dataset
    rows: np.ndarray
    settings: Settings
    stop: Event
    total: int | None = None
    earlier: Run | None = None
    trainer: "Trainer" = field(init=False)

    def __post_init__(self) -> None:
        from wdgui.methods.trainer import Monitor, Trainer

        dataset, settings = self.dataset, self.settings
        _check_fits_memory(dataset)
        self._likelihood = likelihood_for(dataset.features, settings)
        self._likelihood.check(settings)
        self._input_transforms, inputs = self._prepared(settings.waveform, self.rows)
        kinds = self._likelihood.target_transforms
        self._target_transforms, targets = fit_transforms(kinds, dataset.targets[self.rows], dataset.features, settings)
        samples = Samples(inputs, targets, dataset.grouping.take(self.rows))
        monitor, rng = Monitor(self.stop, self._empty_history()), np.random.default_rng(settings.model.seed)
        self.trainer = Trainer(samples, settings, monitor, rng, self._likelihood, self.earlier, self.total)

    def _empty_history(self) -> History:
        """Say in which unit the errors are to be shown: the target's own, if it is the only one and only scaled."""
        history = History(likelihood=self._likelihood)
        match self._target_transforms:
            case ():
                return history
            case (Scaling(scale=scale),) if len(scale) == 1:
                return replace(history, error_scale=float(scale[0]), error_unit=self.dataset.target_units[0])
        return replace(history, error_unit="ranges" if self.settings.model.scaling == "unit" else "SD")

    def _prepared(self, steps: WaveformSettings, rows: np.ndarray) -> tuple[tuple[Transform, ...], np.ndarray]:
        """Fit the inputs' transforms to some rows, and return those rows as the networks are fed them."""
        settings = replace(self.settings, waveform=steps)
        dataset = self.dataset
        facts = {"swept": dataset.swept, "targets": dataset.targets[rows]}
        return fit_transforms(INPUT_TRANSFORMS, dataset.inputs_at(rows), dataset.features, settings, **facts)

    def fit(self) -> Job[Fitted]:
        from wdgui.methods.auto.plan import on_batches

        method = self.settings.regularization.traits
        steps_open = method.chooses_all and self.dataset.features.waveforms and self.settings.waveform.open
        if not steps_open or on_batches(self.trainer):  # from so many curves the networks learn the steps themselves
            return self.fitted(*(yield from method.load()(self.trainer)))
        trial = yield from part(self._choose_steps(), 0, 2)
        members, training = yield from part(method.load()(self.trainer), 1, 2)
        return self.fitted(members, replace(training, step_trial=trial))

    def _choose_steps(self) -> Job[StepTrial | None]:
        """Let Auto try waveform steps on a sample of the rows, and feed the trainer by the best."""
        from wdgui.methods.auto.steps import MOST_ROWS, try_steps
        from wdgui.methods.estimate import sample_rows

        features, sample = self.dataset.features, sample_rows(self.trainer, MOST_ROWS)
        rows = np.flatnonzero(self.rows)[sample]
        fillings = [each for each in self._input_transforms if isinstance(each, Filling)]
        inputs = applied(fillings, self.dataset.inputs_at(rows))
        curves = [inputs[:, block.places] for block in features.waveforms]
        trial = yield from try_steps(self.trainer.on_rows(sample), curves, lambda s: self._prepared(s, rows)[1])
        if trial and trial.chosen.any:
            self._feed(np.empty(0))  # a large table needs the room
            self._input_transforms, inputs = self._prepared(trial.chosen, self.rows)
            self._feed(inputs)
        return trial

    def _feed(self, inputs: np.ndarray) -> None:
        self.trainer = replace(self.trainer, samples=replace(self.trainer.samples, inputs=inputs))

    def fitted(self, members: tuple[Member, ...], training: Training) -> Fitted:
        model = Model(self.dataset.features, self._likelihood, self._input_transforms, self._target_transforms, members)
        return model, training, self.trainer.history


def _check_fits_memory(dataset: Dataset) -> None:
    rows, width = len(dataset.rows), dataset.features.width
    values = rows * (width + sum(len(each.labels) for each in dataset.features.categories))
    check_memory(VALUE_BYTES * values, f"Preparing {rows:,} rows of {width:,} inputs", "use fewer", "inputs")
