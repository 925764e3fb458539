"""Whether the residuals on new rows show a bias or a drift."""

import numpy as np

from wdgui.notes import Note

BLOCKS, FEWEST_ROWS, MOST_ROWS = 10, 10, 100_000
LEVEL = 0.01  # the chance of a false alarm that each test allows
# What matters, in units of the model's own error. With many rows, anything is significant.
LEAST_BIAS, LEAST_DRIFT = 0.5, 1.0
TRIMMED = 0.1  # of a block's residuals at each end, so that a wild reading is no drift
# The courses that a drift may take over the blocks: a ramp, or a step after any of them.
COURSES = np.vstack([np.linspace(0, 1, BLOCKS), np.triu(np.ones((BLOCKS, BLOCKS)))[1:]])


class ResidualLog:
    """One target's residuals with their times, added piece by piece. Of very many it keeps every second, and so on."""

    def __init__(self) -> None:
        self.kept = np.empty((0, 2))
        self._count, self._stride = 0, 1

    def add(self, times: np.ndarray, residuals: np.ndarray) -> None:
        new = np.column_stack([times, residuals])[-self._count % self._stride :: self._stride]
        self.kept, self._count = np.vstack([self.kept, new]), self._count + len(residuals)
        while len(self.kept) > MOST_ROWS:
            self.kept, self._stride = self.kept[::2], 2 * self._stride

    def in_order(self) -> np.ndarray:
        return self.kept[np.argsort(self.kept[:, 0], kind="stable"), 1]


def block_means(values: np.ndarray) -> np.ndarray:
    """Return the trimmed mean of each of `BLOCKS` consecutive parts."""
    blocks = map(np.sort, np.array_split(values, BLOCKS))
    return np.array([block[(cut := int(TRIMMED * len(block))) : len(block) - cut].mean() for block in blocks])


@np.errstate(all="ignore")
def drift_or_bias(residuals: np.ndarray, error: float, target: str, unit: str) -> Note | None:
    """Test residuals, in the order of time, against the model's root-mean-square `error`.

    Neighbouring residuals are often alike, so Student's t is taken of the blocks' means (the method of batch means).
    """
    if len(residuals) < FEWEST_ROWS:
        return None
    means = block_means(residuals)
    correlations = np.corrcoef(means, COURSES)[0, 1:]
    best = np.abs(correlations).argmax()
    course, r = COURSES[best], correlations[best]
    change = r * means.std() / course.std()
    t = r * np.sqrt((BLOCKS - 2) / (1 - r**2))
    if abs(change) > LEAST_DRIFT * error and _p_value(t, BLOCKS - 2) < LEVEL / len(COURSES):
        first = means.mean() - change * course.mean()
        return Note.warning(
            "predictions_drift", target=target, unit=unit, first=first, last=first + change, error=error
        )
    bias = means.mean()
    if abs(bias) > LEAST_BIAS * error and _p_value(bias / means.std(ddof=1) * np.sqrt(BLOCKS), BLOCKS - 1) < LEVEL:
        return Note.warning("predictions_biased", target=target, unit=unit, bias=bias, error=error)
    return None


def _p_value(t: float, freedom: int) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))
