"""Student's 95% band of a new measurement, for a calibration whose standards are too few for a conformal one."""

from dataclasses import dataclass

import numpy as np

from wdgui.model.members import DirectFit
from wdgui.model.model import Model
from wdgui.model.uncertainty.curve import last_layer_terms
from wdgui.model.uncertainty.intervals import STUDENT_SERIES

FEWEST_DEGREES = 3  # of freedom


@dataclass(frozen=True, eq=False)
class StudentBand:
    """Its half-width is t·s·√(1 + leverage), for normal noise of one size in the transformed targets."""

    model: Model
    half_widths: np.ndarray  # [targets]: t·s
    inverse_gram: np.ndarray | None  # None where s is from held-out residuals, which hold the fit's own error

    @classmethod
    def of(cls, model: Model, inputs: np.ndarray, targets: np.ndarray, held_out: np.ndarray) -> "StudentBand | None":
        """Learn from raw training rows, and from their transformed predictions when they were held out.

        A line or a polynomial gets the textbook's band, less a degree of freedom since these rows chose its degree.
        A network has no count of parameters that would give one.
        """
        scaled, measured, members = model.scaled(inputs), model.scaled_targets(targets), model.ensemble.members
        basis = last_layer_terms(model, scaled)
        degrees = len(inputs) - basis.shape[1] - 1
        if len(members) == 1 and isinstance(members[0], DirectFit) and degrees >= FEWEST_DEGREES:
            residuals, inverse_gram = measured - members[0].predict(scaled), np.linalg.pinv(basis.T @ basis)
        else:
            residuals, inverse_gram = (measured - held_out)[np.isfinite(held_out).all(axis=1)], None
            degrees = len(residuals)
        if degrees < FEWEST_DEGREES:
            return None
        deviations = np.sqrt(np.square(residuals).sum(axis=0) / degrees)
        return cls(model, np.polyval(STUDENT_SERIES, 1 / degrees) * deviations, inverse_gram)

    def limits(self, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the lower and upper limits for raw inputs."""
        scaled, half = self.model.scaled(inputs), self.half_widths
        mean, _ = self.model.ensemble.moments(scaled, spread=False)
        if self.inverse_gram is not None:
            basis = last_layer_terms(self.model, scaled)
            half = half * np.sqrt(1 + np.vecdot(basis @ self.inverse_gram, basis))[:, None]
        return self.model.unscaled(mean - half), self.model.unscaled(mean + half)
