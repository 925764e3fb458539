"""95% limits from a few repeats, by Student's t."""

import math
from dataclasses import dataclass

import numpy as np

STUDENT = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365}  # by the number of repeats


@dataclass(frozen=True)
class IntervalEstimate:
    """A positive value and its 95% limits, which are NaN where there is only one repeat."""

    value: float
    low: float
    high: float

    @property
    def side(self) -> int:
        """Return −1 if it is surely under 1, +1 if surely over, and otherwise 0."""
        return int(self.low > 1) - int(self.high < 1)

    def root(self, times: float = 1) -> "IntervalEstimate":
        return IntervalEstimate(*(times * math.sqrt(each) for each in (self.value, self.low, self.high)))

    def written(self, decimals: int) -> str:
        limits = f" ({self.low:.{decimals}f} to {self.high:.{decimals}f})" if math.isfinite(self.low) else ""
        return f"{self.value:.{decimals}f}{limits}"


def ratio(above: np.ndarray, below: np.ndarray) -> IntervalEstimate:
    """Return the ratio of the means of paired repeats. The limits are those of its logarithm, to first order."""
    value, count = float(above.mean() / below.mean()), len(above)
    if count < 2:
        return IntervalEstimate(value, math.nan, math.nan)
    error = np.std(above / above.mean() - below / below.mean(), ddof=1) / math.sqrt(count)
    factor = math.exp(STUDENT[min(count, max(STUDENT))] * error)
    return IntervalEstimate(value, value / factor, value * factor)


def mean(values: np.ndarray) -> IntervalEstimate:
    return ratio(values, np.ones_like(values))
