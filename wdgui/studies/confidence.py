"""95% limits from a few repeats, by Student's t."""

import math
from dataclasses import dataclass

import numpy as np

NO_LIMIT = 1000  # times: a change that may be so large is written without limits
WIDEST = 100  # in natural logarithms: limits beyond it say nothing, and would overflow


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

    def as_change(self) -> str:
        """Write a ratio as "−12% (−18% to −5%)"."""
        decimals = int(self.high - self.low < 0.05)
        value, low, high = (f"{each - 1:+z,.{decimals}%}".replace("-", "−") for each in vars(self).values())
        return f"{value} ({low} to {high})" if self.high < NO_LIMIT else value


def ratio(above: np.ndarray, below: np.ndarray, level: float = 0.95) -> IntervalEstimate:
    """Return the ratio of the means of paired repeats. The limits are those of its logarithm, to first order."""
    from scipy.special import stdtrit

    value, count = float(above.mean() / below.mean()), len(above)
    if count < 2:
        return IntervalEstimate(value, math.nan, math.nan)
    error = np.std(above / above.mean() - below / below.mean(), ddof=1) / math.sqrt(count)
    factor = math.exp(min(stdtrit(count - 1, (1 + level) / 2) * error, WIDEST))
    return IntervalEstimate(value, value / factor, value * factor)


def mean(values: np.ndarray) -> IntervalEstimate:
    return ratio(values, np.ones_like(values))
