"""Adam on mini-batches, with a rate that falls along a cosine; and AdamW, with one cycle of the rate."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Point
from wdgui.model.network import Array

RATE, LAST_SHARE = 0.01, 0.003
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.99, 1e-8
RISING = 0.2  # share of the horizon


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

    def share_of_rate(self, done: Array) -> Array:
        """`done` is the share of the horizon that has passed."""
        cosine = (1 + tf.cos(math.pi * done)) / 2
        return LAST_SHARE + (1 - LAST_SHARE) * cosine

    def factors(self, batch: Array, batches: Array) -> Array:
        """Return a row for each `batch` of this epoch: the rate with `mean`'s correction, `square`'s, and the rate."""
        epoch, batch, batches = (tf.cast(each, self.rate.dtype) for each in (self.epoch, batch, batches))
        done = epoch * batches + batch
        rate = self.rate * self.share_of_rate(tf.minimum(done / (batches * self.horizon), 1))
        return tf.stack([rate / (1 - MEAN_DECAY ** (done + 1)), 1 / (1 - SQUARE_DECAY ** (done + 1)), rate], axis=1)

    def change(self, gradient: Array, pull: Array, factors: Array) -> tuple[Self, Array]:
        """Return the new state, and what to add to the weights after a batch. `pull` is the penalty's gradient."""
        return self.scaled(gradient + pull, factors)

    def scaled(self, gradient: Array, factors: Array) -> tuple[Self, Array]:
        mean = MEAN_DECAY * self.mean + (1 - MEAN_DECAY) * gradient
        square = SQUARE_DECAY * self.square + (1 - SQUARE_DECAY) * gradient * gradient
        return self._replace(mean=mean, square=square), -factors[0] * mean / (tf.sqrt(square * factors[1]) + EPSILON)

    def update(self, point: Point, objective: Any) -> tuple[Self, Point]:
        return objective.sweep(self, point)


class AdamW(Adam):
    """Loshchilov and Hutter (2019). The penalty bypasses Adam's scaling: each update shrinks the weights by 2ηλ."""

    def share_of_rate(self, done: Array) -> Array:
        """Rise in a straight line, and fall in one to zero."""
        return tf.minimum(done / RISING, (1 - done) / (1 - RISING))

    def change(self, gradient: Array, pull: Array, factors: Array) -> tuple[Self, Array]:
        state, change = self.scaled(gradient, factors)
        return state, change - factors[2] * pull
