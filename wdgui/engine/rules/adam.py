"""Adam on mini-batches, with a rate that falls along a cosine."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Point
from wdgui.model.network import Array

RATE, LAST_SHARE = 0.01, 0.003
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.99, 1e-8


class Adam(NamedTuple):
    """Kingma and Ba (2015). Past the horizon the rate stays at its last value."""

    mean: Array  # of the gradient
    square: Array
    rate: Array
    horizon: Array  # in epochs
    epoch: Array

    @classmethod
    def init(cls, weights: np.ndarray, rate: float | None = None, momentum: float = 0, horizon: int = 100) -> Self:
        zeros, ones = np.zeros_like(weights), np.ones_like(weights[:, 0])
        return cls(zeros, zeros, ones * (rate or RATE), ones * horizon, np.zeros(len(weights), np.int32))

    def factors(self, batches: int) -> Array:
        """Return [batches, 2]: for each batch of this epoch the rate, and the correction of `square`."""
        dtype = self.rate.dtype
        done = tf.cast(self.epoch, dtype) * batches + tf.range(batches, dtype=dtype)
        cosine = (1 + tf.cos(math.pi * tf.minimum(done / (batches * self.horizon), 1))) / 2
        rate = self.rate * (LAST_SHARE + (1 - LAST_SHARE) * cosine) / (1 - MEAN_DECAY ** (done + 1))
        return tf.stack([rate, 1 / (1 - SQUARE_DECAY ** (done + 1))], axis=1)

    def change(self, gradient: Array, factors: Array) -> tuple[Self, Array]:
        """Return the new state, and what to add to the weights after a batch."""
        mean = MEAN_DECAY * self.mean + (1 - MEAN_DECAY) * gradient
        square = SQUARE_DECAY * self.square + (1 - SQUARE_DECAY) * gradient * gradient
        return self._replace(mean=mean, square=square), -factors[0] * mean / (tf.sqrt(square * factors[1]) + EPSILON)

    def update(self, point: Point, objective: Any) -> tuple[Self, Point]:
        return objective.sweep(self, point)
