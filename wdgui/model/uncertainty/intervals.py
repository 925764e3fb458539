"""95% intervals of half-width q·√(spread² + s²), with q from held-out residuals (conformal prediction)."""

import math
from dataclasses import dataclass

import numpy as np

from wdgui.data.geometry import ranks
from wdgui.model.model import Model
from wdgui.model.uncertainty.noise import Noise

LEVEL = 0.95
STUDENT_SERIES = (2.556, 2.823, 2.372, 1.960)  # its 97.5% quantile in powers of 1/ν (Cornish–Fisher)
CONFORMAL_RESIDUALS = 19  # the largest of so many is passed by one new residual in twenty
FEWEST_RESIDUALS = 3  # for Student's t


@dataclass(frozen=True, eq=False)
class Intervals:
    """Their half-widths are in transformed targets."""

    noise: Noise
    factors: np.ndarray  # [targets]: q
    own_widths: np.ndarray  # [rows, targets]: of the rows calibrated on, with noise levels fitted without them

    @classmethod
    def of(
        cls, model: Model, inputs: np.ndarray, residuals: np.ndarray, groups: np.ndarray, single: bool, choices: int
    ) -> "Intervals":
        """Learn from raw inputs in random order, and their transformed targets' residuals when they were held out.

        `single` residuals are those of one network of each member. They hold its straying too, which the model's own
        errors lack. Where they chose the blend, at a cost of `choices` degrees of freedom, they are a little small,
        and hold only the straying within each member.
        """
        scaled = model.scaled(inputs)
        mean, variance = model.ensemble.moments(scaled)
        noise, levels = Noise.fit(model.ensemble.reliance(scaled.shape[1]), scaled, mean, residuals, groups)
        straying = single * variance
        if choices:
            straying = np.sum([each.share * each.each_output(scaled).var(axis=0) for each in model.members], axis=0)
        scores = residuals / np.sqrt(variance + straying + levels**2)
        factors = np.array([_conformal_quantile(column, groups, choices) for column in scores.T])
        return cls(noise, factors, factors * np.sqrt(variance + levels**2))

    def half_widths(self, scaled: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        return self.factors * np.sqrt(variance + self.noise.level(scaled, mean) ** 2)


def _conformal_quantile(scores: np.ndarray, groups: np.ndarray, choices: int = 0) -> float:
    """Return the size that 95% of new scores stay within, counting those of one group only as far as they differ.

    Where they are worth under 19 independent ones, even the largest is passed too often, so Student's t is a floor.
    """
    sizes = np.abs(scores)
    worth = len(scores) / max(1, _design_effect(scores, groups), _design_effect(sizes, groups))
    rank = math.ceil(round(len(scores) * LEVEL * (worth + 1) / worth, 6))
    if rank <= len(scores):
        return float(np.sort(sizes)[rank - 1] * (1 + choices / worth))
    student = np.polyval(STUDENT_SERIES, 1 / max(worth, 2))
    return float(max(np.quantile(sizes, 0.99, method="higher"), student * np.sqrt(np.mean(scores**2))))


def _design_effect(values: np.ndarray, groups: np.ndarray) -> float:
    """Return the factor by which the groups raise the variance of the mean rank (Kish, 1965)."""
    centred = ranks(values[:, None])[:, 0]
    centred -= centred.mean()
    return float((np.bincount(groups, centred) ** 2).sum() / max(centred @ centred, 1e-30))


def bounded(model: Model, intervals: Intervals | None, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the predictions for raw inputs, and their lower and upper limits, which without `intervals` are NaN."""
    scaled = model.scaled(inputs)
    mean, variance = model.ensemble.moments(scaled, spread=intervals is not None)
    half = intervals.half_widths(scaled, mean, variance) if intervals else np.nan
    return tuple(map(model.unscaled, (mean, mean - half, mean + half)))
