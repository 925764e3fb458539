"""A finished run: what was asked, what was learned, and how well it predicts."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.labels import most_probable
from wdgui.errors import ResultWarning, UserError
from wdgui.model.committee import Model
from wdgui.model.ensemble import in_parts
from wdgui.model.evaluation import Evaluation
from wdgui.model.extent import Extent
from wdgui.model.intervals import bounded
from wdgui.prediction.arrays import inputs_of
from wdgui.run.calibrating import Calibrated
from wdgui.run.history import History
from wdgui.run.warnings import warnings_of
from wdgui.settings import RegularizationSettings, Settings


@dataclass(frozen=True, eq=False)
class Training:
    """How a method ended."""

    lambda_: float  # 0 without decay
    choice: str  # how λ came about, as a sentence
    networks: int  # as the setting counts them
    epochs: int  # of the committee's longest-trained network
    stopped: str  # why
    validation_error: float  # held-out mean squared error of the standardised targets, or cross-entropy
    held_out: np.ndarray  # [networks or folds, training rows]
    predictions: np.ndarray  # standardised, of each training row by networks that held it out; NaN where none did
    state: dict[str, np.ndarray] = field(default_factory=dict)  # the optimizer's and the callbacks'
    optimizer: str = ""  # of the last stage, as the setting names it
    ceiling: int = 0  # of epochs
    total: int | None = None  # the ceiling given when the run was continued, in place of its settings'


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
    def can_refit(self) -> bool:
        """Tell whether there are test rows that the model has not been trained on."""
        return bool(self.dataset.test.any()) and not self.evaluation.before_refit

    @property
    def validation_rmse(self) -> float:
        """Return the validation error in `history.error_unit`; for classes, the cross-entropy."""
        return float(self.history.as_shown(self.training.validation_error))

    @cached_property
    def warnings(self) -> tuple[ResultWarning, ...]:
        """Return all that makes the result doubtful."""
        return warnings_of(self.dataset, self.evaluation)

    @cached_property
    def calibrated(self) -> Calibrated:
        return Calibrated(self.dataset, self.model, self.training.predictions, self.evaluation)

    @cached_property
    def extent(self) -> Extent:
        return self.calibrated.extent()

    def settings_at(self, lambda_: float) -> Settings:
        """Return the settings that train a committee of this run's size, on its waveform steps, at a fixed λ."""
        shape = self.model.committee.architecture
        model = replace(self.settings.model, hidden=shape.hidden, activation=shape.activation)
        share = self.settings.regularization.validation_share
        fixed = RegularizationSettings("fixed", lambda_, len(self.model.committee.weights), validation_share=share)
        waveforms = self.model.preparation.waveforms  # all have the same steps, which Auto may have chosen
        steps = waveforms[0].steps.settings if waveforms else self.settings.waveform
        return replace(self.settings, model=model, regularization=fixed, waveform=steps)

    def predict(self, rows: Any) -> np.ndarray:
        """Predict the targets: [rows] for one target, else [rows, targets]; NaN where an input is missing.

        `rows` is a table, a DataFrame, a mapping or a path, whose columns are matched by name; or an array
        [rows, inputs] in the order of the training columns. For classes the result is each row's likeliest label.
        """
        outputs = self.model.predict_values(inputs_of(self, rows))
        return most_probable(outputs, self.classes) if self.classes else _flattened(outputs)

    def intervals(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the lower and upper 95% limits, each shaped as `predict` gives them for the same rows."""
        if self.classes:
            raise UserError(f'The run "{self.name}" predicts classes, which have probabilities and no intervals.')
        if self.calibrated.calibration is None:
            raise UserError(self.calibrated.note)
        _, low, high = in_parts(partial(bounded, self.model, self.calibrated.calibration), inputs_of(self, rows))
        return _flattened(low), _flattened(high)

    def outside_range(self, rows: Any) -> np.ndarray:
        """Mark those of the rows that `predict` takes which lie away from the training rows."""
        extent = self.extent
        return in_parts(lambda part: (extent.outside(part),), inputs_of(self, rows))[0]

    def probabilities(self, rows: Any) -> np.ndarray:
        """Return [rows, classes], in the order of `classes`, for the rows that `predict` takes."""
        if not self.classes:
            raise UserError(f'The run "{self.name}" predicts numbers, so it has no probabilities of classes.')
        return self.model.predict_values(inputs_of(self, rows))

    def save(self, path: str | Path) -> None:
        """Add this run to the session at `path`, which is made if it is not there."""
        from wdgui.session import save

        save(path, [self])


def _flattened(values: np.ndarray) -> np.ndarray:
    return values[:, 0] if values.shape[1] == 1 else values


def unique_name(name: str, taken: set[str]) -> str:
    """Return `name`, or else the first of name-2, name-3, … that is free."""
    stem, _, number = name.rpartition("-")
    stem, count = stem if number.isdigit() else name, 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    return name
