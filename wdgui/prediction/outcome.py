"""The numbers behind a table of predictions."""

from dataclasses import dataclass

import numpy as np

from wdgui.prediction.predictor import PredictedValues


@dataclass(frozen=True, eq=False)
class PredictedRows:
    """It has an entry for each row of the table."""

    predicted: PredictedValues
    measured: np.ndarray  # [rows, outputs], with NaN where the table does not hold the truth
    unseen: np.ndarray  # whether the model was not trained on the row
    forecast: np.ndarray  # whether the row lies past the end of its series

    @classmethod
    def unmeasured(cls, predicted: PredictedValues, forecast: np.ndarray) -> "PredictedRows":
        return cls(predicted, np.full(predicted.values.shape, np.nan), np.ones(len(forecast), bool), forecast)

    def of(self, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Return one target's predicted and measured values."""
        return self.predicted.values[:, target], self.measured[:, target]

    def on_rows(self, rows: np.ndarray) -> "PredictedRows":
        return PredictedRows(self.predicted.on_rows(rows), self.measured[rows], self.unseen[rows], self.forecast[rows])

    def followed_by(self, other: "PredictedRows") -> "PredictedRows":
        *predicted, measured, unseen, forecast = map(np.concatenate, zip(self._arrays(), other._arrays(), strict=True))
        return PredictedRows(PredictedValues(*predicted), measured, unseen, forecast)

    def _arrays(self) -> list[np.ndarray]:
        return [*vars(self.predicted).values(), self.measured, self.unseen, self.forecast]
