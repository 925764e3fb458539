"""BFGS with a full matrix, scaled as it goes. On small networks it takes far fewer epochs than L-BFGS."""

from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, dot, select
from wdgui.engine.rules.line_search import times, try_step
from wdgui.model.network import Array

FIRST_LENGTH, MOST_GROWTH = 0.1, 2.0


class Bfgs(NamedTuple):
    """H ← (I − ρsyᵀ) τH (I − ρysᵀ) + ρssᵀ, with ρ = 1 / s·y.

    τ = sᵀH⁻¹s / s·y where that is above 1. Plain BFGS is slow to mend steps that are too short, and a network's
    many flat directions all start out so.
    """

    inverse: Array  # H, the guess at the inverse Hessian, [networks, weights, weights]
    length: Array  # of the next step, as a share of the quasi-Newton step

    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        count, size = weights.shape
        identity = np.broadcast_to(np.eye(size, dtype=weights.dtype), (count, size, size))
        return cls(identity, np.full(count, FIRST_LENGTH, weights.dtype))

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        trial = try_step(point, objective, -times(self.inverse, objective.gradient(point)), self.length)
        move, mapped = trial.move, times(self.inverse, trial.change)
        curvature, expected = dot(move, trial.change), dot(mapped, trial.change)
        usable = (curvature > 1e-30) & (expected > 0) & (trial.slope < 0) & tf.math.is_finite(expected)
        rho = 1 / curvature
        growth = tf.clip_by_value(-self.length * trial.slope * rho, 1, MOST_GROWTH)
        growth = tf.where(usable & trial.taken, growth, tf.ones_like(growth))
        partner = (rho * (1 + growth * rho * expected) / 2)[:, None] * move - (growth * rho)[:, None] * mapped
        partner = select(usable, partner, tf.zeros_like(partner))
        inverse = growth[:, None, None] * self.inverse + partner[:, :, None] * move[:, None]
        return type(self)(inverse + move[:, :, None] * partner[:, None], trial.length), trial.point
