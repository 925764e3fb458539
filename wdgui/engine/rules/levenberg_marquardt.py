"""Levenberg–Marquardt: Gauss–Newton steps, damped until they lower the objective."""

from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, select
from wdgui.model.network import Array

FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 0.1, 1e-14, 1e10
RELAXING, TIGHTENING = 1 / 3, 4.0


class LevenbergMarquardt(NamedTuple):
    """Solve (JᵀJ/M + 2λ + μ) ΔW = −∇E. A step that fails is not taken, and μ grows. Use it in float64."""

    damping: Array  # μ

    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        return cls(np.full(len(weights), FIRST_DAMPING, weights.dtype))

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        matrix = objective.gauss_newton(point.weights) + tf.linalg.diag(2 * objective.decay + self.damping[:, None])
        move = tf.linalg.cholesky_solve(tf.linalg.cholesky(matrix), -objective.gradient(point)[:, :, None])[:, :, 0]
        trial = objective.at(point.weights + move)
        taken = objective.value(trial) <= objective.value(point)
        damping = tf.where(taken, self.damping * RELAXING, self.damping * TIGHTENING)
        return type(self)(tf.clip_by_value(damping, LEAST_DAMPING, MOST_DAMPING)), select(taken, trial, point)
