"""Backpropagation with momentum, on mini-batches or row by row."""

from typing import Any, NamedTuple, Self

import numpy as np

from wdgui.engine.objective import Point
from wdgui.model.network import Array

RATE = 0.03


class Sgd(NamedTuple):
    """Δw ← −η∇E + μΔw. With the penalty in ∇E, each update shrinks the weights by 2ηλ."""

    move: Array  # the last Δw
    rate: Array
    momentum: Array
    epoch: Array

    @classmethod
    def init(cls, weights: np.ndarray, rate: float | None = None, momentum: float = 0, horizon: int = 0) -> Self:
        ones = np.ones_like(weights[:, 0])
        return cls(np.zeros_like(weights), ones * (rate or RATE), ones * momentum, np.zeros(len(weights), np.int32))

    def factors(self, batch: Array, batches: Array) -> Array:
        """Return an empty row for each `batch`, since nothing changes from one to the next."""
        return np.empty((batch.shape[0], 0), np.float32)

    def change(self, gradient: Array, pull: Array, factors: Array) -> tuple[Self, Array]:
        move = self.momentum[:, None] * self.move - self.rate[:, None] * (gradient + pull)
        return self._replace(move=move), move

    def update(self, point: Point, objective: Any) -> tuple[Self, Point]:
        return objective.sweep(self, point)
