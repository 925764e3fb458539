"""What is found at one size."""

from dataclasses import dataclass

import numpy as np

from wdgui.studies.confidence import IntervalEstimate, mean

METHODS = {"early_stopping": "early stopping", "weight_decay": "weight decay"}


@dataclass(frozen=True, eq=False)
class SizeResult:
    """The errors are mean squared errors of the scaled targets, one for each repeat, on its validation rows."""

    rows: int  # the mean over the repeats
    early_stopping: np.ndarray
    weight_decay: np.ndarray
    log_lambda: np.ndarray
    error_scale: float
    error_unit: str
    protocol: str  # in words
    largest: bool

    def rmse(self, method: str) -> IntervalEstimate:
        return mean(getattr(self, method)).root(times=self.error_scale)
