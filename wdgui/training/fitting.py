"""From a dataset to a method's trainer, and from its result to a model."""

from dataclasses import dataclass, field, replace
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.jobs import Job, part
from wdgui.limits import check_memory
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members import Member
from wdgui.model.model import Model
from wdgui.model.preparation import Preparation
from wdgui.model.transforms import Filling, Logarithm, Scaling, applied
from wdgui.model.treatment import Treatment, WeightedDataset, Weighting
from wdgui.run.ending import StepTrial
from wdgui.run.history import History
from wdgui.run.record import Run, Training
from wdgui.settings import Settings, WaveformSettings
from wdgui.training.scales import scales_to_try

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
        self._rows = np.flatnonzero(self.rows)
        self._likelihood = likelihood_for(dataset.features, settings)
        self._likelihood.check(settings)
        self._scales = (
            [self.earlier.training.treatment] if self.earlier else scales_to_try(dataset, self._rows, settings.model)
        )
        self._prepared = self._prepare(self._scales[0], settings.waveform, self._rows)
        monitor, rng = Monitor(self.stop, self._empty_history()), np.random.default_rng(settings.model.seed)
        self.trainer = Trainer(
            self._prepared.samples, settings, monitor, rng, self._likelihood, self.earlier, self.total
        )

    def _empty_history(self) -> History:
        """Say in which unit the errors are to be shown: a single target's own, or per cent of it."""
        match self._prepared.target_transforms:
            case ():
                factor, unit = 1.0, ""
            case (Scaling(scale=scale),) if len(scale) == 1:
                factor, unit = float(scale[0]), self.dataset.target_units[0]
            case (Logarithm(), Scaling(scale=scale)) if len(scale) == 1:
                factor, unit = 100 * float(scale[0]), "%"
            case _:
                factor, unit = 1.0, "ranges" if self.settings.model.scaling == "unit" else "SD"
        if self._prepared.treatment.weighting != Weighting.EQUAL:  # the quiet rows count most, so it is the lower
            unit = f"{unit}, weighted".removeprefix(", ")
        return History(error_scale=factor, error_unit=unit, likelihood=self._likelihood)

    def _prepare(self, treatment: Treatment, steps: WaveformSettings, rows: np.ndarray) -> Preparation:
        return Preparation.of(self.dataset, rows, replace(self.settings, waveform=steps), self._likelihood, treatment)

    def _prepare_anew(self, treatment: Treatment, steps: WaveformSettings) -> None:
        del self._prepared  # a large table needs the room
        self.trainer = self.trainer.on_inputs(np.empty(0))
        self._prepared = self._prepare(treatment, steps, self._rows)
        self.trainer = replace(self.trainer, samples=self._prepared.samples)
        self.trainer.monitor.history = self._empty_history()

    def fit(self) -> Job[Fitted]:
        from wdgui.methods.auto.plan import on_batches

        if not self.earlier:
            yield from self.choose_treatment()
            if isinstance(self.dataset, WeightedDataset) and self.dataset.weights is not None:
                weighted = self._prepared.treatment.times(self.dataset.weights[self._rows])
                self._prepare_anew(weighted, self.settings.waveform)
        method = self.settings.regularization.traits
        steps_open = method.chooses_all and self.dataset.features.waveforms and self.settings.waveform.open
        if not steps_open or on_batches(self.trainer):  # from so many curves the networks learn the steps themselves
            return self.fitted(*(yield from method.load()(self.trainer)))
        trial = yield from part(self._choose_steps(), 0, 2)
        members, training = yield from part(method.load()(self.trainer), 1, 2)
        return self.fitted(members, replace(training, step_trial=trial))

    def choose_treatment(self) -> Job[Preparation]:
        """Let the pilot choose the scales and weights, and feed the trainer by them."""
        from wdgui.training.pilot import Pilot
        from wdgui.training.treating import choose_treatment

        model = self.settings.model
        is_plain = (model.noise, model.wild) == ("constant", "keep") and self.dataset.uncertainties is None
        if self._scales[1:] or (self._likelihood.has_intervals and not is_plain):
            treatment = yield from choose_treatment(Pilot(self.dataset, self._rows, self.trainer), self._scales, model)
            if treatment is not self._scales[0]:
                self._prepare_anew(treatment, self.settings.waveform)
        return self._prepared

    def _choose_steps(self) -> Job[StepTrial | None]:
        """Let Auto try waveform steps on a sample of the rows, and feed the trainer by the best."""
        from wdgui.methods.auto.steps import MOST_ROWS, try_steps
        from wdgui.methods.estimate import sample_rows

        sample, treatment = sample_rows(self.trainer, MOST_ROWS), self._prepared.treatment
        rows, scales = self._rows[sample], Treatment(treatment.log_inputs)
        fillings = [each for each in self._prepared.input_transforms if isinstance(each, Filling)]
        inputs = applied(fillings, self.dataset.inputs_at(rows))
        curves = [inputs[:, block.places] for block in self.dataset.features.waveforms]
        trainer = self.trainer.on_rows(sample)
        trial = yield from try_steps(trainer, curves, lambda steps: self._prepare(scales, steps, rows).samples.inputs)
        if trial and trial.chosen.any:
            self._prepare_anew(treatment, trial.chosen)
        return trial

    def fitted(self, members: tuple[Member, ...], training: Training) -> Fitted:
        training = replace(training, treatment=self._prepared.treatment)
        return self._prepared.model(members), training, self.trainer.history


def _check_fits_memory(dataset: Dataset) -> None:
    rows, width = len(dataset.rows), dataset.features.width
    values = rows * (width + sum(len(each.labels) for each in dataset.features.categories))
    check_memory(VALUE_BYTES * values, f"Preparing {rows:,} rows of {width:,} inputs", "use fewer", "inputs")
