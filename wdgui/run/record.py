"""A finished run: what was asked, what was learned, and how well it predicts."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.labels import most_probable
from wdgui.data.readers import as_table
from wdgui.errors import UserError
from wdgui.model.committee import Model
from wdgui.model.evaluation import Evaluation
from wdgui.run.history import History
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

    def settings_at(self, lambda_: float) -> Settings:
        """Return the settings that train a committee of this run's size at a fixed λ."""
        shape = self.model.committee.architecture
        model = replace(self.settings.model, hidden=shape.hidden, activation=shape.activation)
        share = self.settings.regularization.validation_share
        fixed = RegularizationSettings("fixed", lambda_, len(self.model.committee.weights), validation_share=share)
        return replace(self.settings, model=model, regularization=fixed)

    def predict(self, rows: Any) -> np.ndarray:
        """Predict the targets: [rows] for one target, else [rows, targets]; NaN where an input is missing.

        `rows` is a table, a DataFrame, a mapping or a path, whose columns are matched by name; or an array
        [rows, inputs] in the order of the training columns. For classes the result is each row's likeliest label.
        """
        predicted = self._outputs(rows)
        if self.classes:
            return most_probable(predicted, self.classes)
        return predicted[:, 0] if predicted.shape[1] == 1 else predicted

    def probabilities(self, rows: Any) -> np.ndarray:
        """Return [rows, classes], in the order of `classes`, for the rows that `predict` takes."""
        if not self.classes:
            raise UserError(f'The run "{self.name}" predicts numbers, so it has no probabilities of classes.')
        return self._outputs(rows)

    def _outputs(self, rows: Any) -> np.ndarray:
        if isinstance(rows, np.ndarray | list | tuple):
            return self.model.predict_values(self._as_matrix(rows))
        return self.model.predict(as_table(rows, like=self.dataset.table.reading))

    def _as_matrix(self, rows: Any) -> np.ndarray:
        width = self.model.features.width
        try:
            values = np.asarray(rows, float)
        except (TypeError, ValueError) as error:
            raise UserError(f"The rows are not an array of numbers: {error}.") from error
        values = values[:, None] if width == 1 and values.ndim == 1 else np.atleast_2d(values)
        if values.shape[1:] != (width,):
            raise UserError(f"The model takes rows of {width} inputs, not an array of shape {values.shape}.")
        return values

    def save(self, path: str | Path) -> None:
        """Add this run to the session at `path`, which is made if it is not there."""
        from wdgui.session import save

        save(path, [self])


def unique_name(name: str, taken: set[str]) -> str:
    """Return `name`, or else the first of name-2, name-3, … that is free."""
    stem, _, number = name.rpartition("-")
    stem, count = stem if number.isdigit() else name, 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    return name
