"""A finished run: what was asked, what was learned, and how well it predicts."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wdgui.analysis.calibration import Calibration
from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.data.places import comparable
from wdgui.model.model import Model
from wdgui.model.treatment import Treatment
from wdgui.model.uncertainty.domain import TrainingDomain
from wdgui.run.ending import Choice, StepTrial, Stops, cut_short
from wdgui.run.history import History
from wdgui.settings import RegularizationSettings, Settings


@dataclass(frozen=True, eq=False)
class Training:
    """How a method ended."""

    lambda_: float  # 0 without decay
    choice: Choice  # how λ came about
    networks: int  # as the setting counts them
    epochs: int  # of the committee's longest-trained network
    stops: Stops
    validation_error: float  # held-out mean squared error of the standardised targets, or cross-entropy
    held_out: np.ndarray  # [networks or folds, training rows]
    predictions: np.ndarray  # standardised, of each training row by networks that held it out; NaN where none did
    state: dict[str, np.ndarray] = field(default_factory=dict)  # the optimizer's and the callbacks'
    optimizer: str = ""  # of the last stage, as the setting names it
    ceiling: int = 0  # of epochs
    total: int | None = None  # the ceiling given when the run was continued, in place of its settings'
    step_trial: StepTrial | None = None
    treatment: Treatment = field(default_factory=Treatment)
    choices: int = 0  # degrees of freedom that choosing a blend by the `predictions` took
    recorded_choice: str = ""  # the sentence on λ, in a run of format 1 or 2

    @property
    def cut_short(self) -> bool:
        return cut_short(self.stops)


@dataclass(frozen=True, eq=False)
class Run:
    """`identifier` tells runs apart in any session; `name` is for people."""

    name: str
    identifier: str
    settings: Settings
    dataset: Dataset
    model: Model
    training: Training
    history: History
    evaluation: Evaluation
    seconds: float
    created: str
    versions: dict[str, str]

    def __repr__(self) -> str:
        return f"<Run {self.name}: {', '.join(self.model.features.targets)} from {self.dataset.table.source}>"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.features.classes

    @property
    def log10_lambda(self) -> float | None:
        return float(np.log10(self.training.lambda_)) if self.training.lambda_ else None

    @property
    def trained(self) -> np.ndarray:
        """Mark the dataset's rows that the model was trained on: after a refit, all."""
        return ~self.dataset.test | self.evaluation.before_refit

    @property
    def can_refit(self) -> bool:
        """Tell whether there are test rows that the model has not been trained on."""
        return bool(self.dataset.test.any()) and not self.evaluation.before_refit

    @property
    def validation_rmse(self) -> float:
        """Return the validation error in `history.error_unit`; for classes, the cross-entropy."""
        return float(self.history.as_shown(self.training.validation_error))

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration(self.dataset, self.model, self.training.predictions, self.training.choices, self.evaluation)

    @cached_property
    def domain(self) -> TrainingDomain:
        return self.calibration.domain()

    def is_comparable(self, other: "Run") -> bool:
        """Tell whether two validation errors measure the same thing: on the same rows and scale, weighed alike."""
        treatments = self.training.treatment, other.training.treatment
        one, two = ((each.log_targets, each.weighting, len(each.wild) > 0) for each in treatments)
        return one == two and comparable(self.dataset, other.dataset)

    def settings_at(self, lambda_: float) -> Settings:
        """Return the settings that train a committee of this run's size, on its waveform steps, at a fixed λ."""
        shape = self.model.committee.architecture
        model = replace(self.settings.model, hidden=shape.hidden, activation=shape.activation)
        share = self.settings.regularization.validation_share
        fixed = RegularizationSettings("fixed", lambda_, len(self.model.committee.weights), validation_share=share)
        waveforms = self.model.waveforms  # all have the same steps, which Auto may have chosen
        steps = waveforms[0].steps.settings if waveforms else self.settings.waveform
        return replace(self.settings, model=model, regularization=fixed, waveform=steps)


def unique_name(name: str, taken: set[str]) -> str:
    """Return `name`, or else the first of name-2, name-3, … that is free."""
    stem, _, number = name.rpartition("-")
    stem, count = stem if number.isdigit() else name, 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    return name
