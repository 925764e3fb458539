"""MacKay's re-estimation of λ, as a callback."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from wdgui.engine.callbacks import Networks
from wdgui.engine.objective import Objective, Point, dot
from wdgui.model.network import Array

FIRST_EPOCH, PERIOD = 20, 5  # before the fit has settled, the evidence takes all signal for noise
LEAST_DECAY, MOST_DECAY = 1e-13, 100.0


def well_determined(gauss_newton: Array, decay: Array) -> Array:
    """Return each weight's share of γ = P − 2λ·tr((JᵀJ/M + 2λ)⁻¹): 1 where the data fix it, 0 where λ does."""
    factor = tf.linalg.cholesky(gauss_newton + tf.linalg.diag(2 * decay))
    inverse_root = tf.linalg.triangular_solve(factor, tf.linalg.diag(tf.ones_like(decay)))
    return 1 - 2 * decay * tf.reduce_sum(inverse_root * inverse_root, axis=1)


class Reestimation(NamedTuple):
    """Every few epochs, λ ← γσ² / (2M‖W‖²), where σ² = SSE / (N − γ) for N residuals."""

    gamma: Array  # NaN until it is first computed

    @classmethod
    def init(cls, point: Point) -> "Reestimation":
        return cls(np.full_like(point.fit, np.nan))

    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple["Reestimation", Networks]:
        point, decay = networks.point, networks.decay

        def reestimate() -> tuple[Array, Array]:
            gamma = tf.reduce_sum(well_determined(objective.gauss_newton(point.weights), decay), axis=1)
            residuals = objective.architecture.outputs * tf.reduce_sum(tf.sign(objective.rows.training), axis=1)
            new = gamma * point.fit / (tf.maximum(residuals - gamma, 1) * dot(point.weights, point.weights))
            new = tf.clip_by_value(new, LEAST_DECAY, MOST_DECAY)[:, None] * tf.ones_like(decay)
            return tf.where(gamma >= 0, gamma, self.gamma), tf.where(tf.math.is_finite(new), new, decay)

        epoch = tf.reduce_max(networks.epoch)
        due = (epoch >= FIRST_EPOCH) & (epoch % PERIOD == 0)
        gamma, decay = tf.cond(due, reestimate, lambda: (self.gamma, decay))
        return Reestimation(gamma), networks._replace(decay=decay)
