"""95% intervals of half-width q·√(spread² + s²), with q calibrated on held-out residuals."""

import math
from dataclasses import dataclass

import numpy as np

from wdgui.model.committee import Model
from wdgui.model.ensemble import in_parts
from wdgui.model.extent import Extent
from wdgui.model.noise import Noise

LEVEL = 0.95
FEWEST_RESIDUALS = 19  # the largest of so many is passed by one new residual in twenty


@dataclass(frozen=True, eq=False)
class Predicted:
    """Predictions [rows, outputs] in the targets' units, with NaN where an input is missing.

    `low` and `high` bound them at 95%. They are None for classes, and NaN if they could not be calibrated.
    """

    values: np.ndarray
    low: np.ndarray | None
    high: np.ndarray | None
    outside: np.ndarray  # [rows]: whether the row lies away from the training rows


@dataclass(frozen=True, eq=False)
class Calibration:
    """Gives the half-widths, in standardised targets."""

    noise: Noise
    factors: np.ndarray  # [targets]: q
    own_widths: np.ndarray  # [rows, targets]: of the rows calibrated on, with noise levels fitted without them

    @classmethod
    def of(
        cls, model: Model, inputs: np.ndarray, residuals: np.ndarray, bundles: np.ndarray, single: bool
    ) -> "Calibration":
        """Learn from raw inputs in random order, and their standardised residuals when they were held out.

        `single` residuals are those of one network or a few. They hold its straying from the committee's mean too,
        which the model's own errors lack, so the spread counts twice for them.
        """
        scaled = model.scaled(inputs)
        mean, variance = model.ensemble.moments(scaled)
        noise, levels = Noise.fit(model.ensemble, scaled, mean, residuals, bundles)
        rank = math.ceil(round(LEVEL * (len(inputs) + 1), 6))
        factors = np.sort(np.abs(residuals) / np.sqrt((1 + single) * variance + levels**2), axis=0)[rank - 1]
        return cls(noise, factors, factors * np.sqrt(variance + levels**2))

    def half_widths(self, scaled: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        return self.factors * np.sqrt(variance + self.noise.level(scaled, mean) ** 2)


def bounded(model: Model, calibration: Calibration | None, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the predictions for raw inputs, and their lower and upper limits."""
    scaled = model.scaled(inputs)
    mean, variance = model.ensemble.moments(scaled, spread=calibration is not None)
    half = calibration.half_widths(scaled, mean, variance) if calibration else np.nan
    return tuple(map(model.target_scaling.undo, (mean, mean - half, mean + half)))


def predicted(model: Model, calibration: Calibration | None, extent: Extent, inputs: np.ndarray) -> Predicted:
    """Predict raw inputs, [rows, inputs], with limits and flags."""
    values, low, high, outside = in_parts(
        lambda part: (*bounded(model, calibration, part), extent.outside(part)), inputs
    )
    return Predicted(values, None, None, outside) if model.features.classes else Predicted(values, low, high, outside)
