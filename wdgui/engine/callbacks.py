"""Callbacks: named states, like the update rules, that watch each epoch inside the compiled loop."""

from enum import IntEnum
from typing import NamedTuple, Protocol, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, dot, select
from wdgui.model.network import Array

CONVERGENCE_WINDOW = 25
NEVER = np.iinfo(np.int32).max


class Outcome(IntEnum):
    RUNNING = 0
    EARLY_STOP = 1
    CONVERGED = 2
    DIVERGED = 3
    OUTRANKED = 4  # by others in a search


class Networks(NamedTuple):
    """Where each network stands."""

    point: Point
    decay: Array  # λ for each weight, [networks, weights]
    epoch: Array  # updates so far; −1 before the first weights are measured
    outcome: Array

    def stop(self, chosen: Array, outcome: Outcome) -> "Networks":
        return self._replace(outcome=tf.where(chosen & (self.outcome == 0), int(outcome), self.outcome))


class Callback(Protocol):
    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple[Self, Networks]:
        """See the step from `before` to `networks.point`. It may stop networks or change their decay."""


class EarlyStopping(NamedTuple):
    """Remember the point of lowest validation error, and stop `patience` epochs after it."""

    patience: Array
    best: Point
    best_epoch: Array

    @classmethod
    def init(cls, point: Point, patience: int = NEVER) -> "EarlyStopping":
        count = len(point.weights)
        return cls(np.full(count, patience, np.int32), point, np.zeros(count, np.int32))

    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple["EarlyStopping", Networks]:
        better = networks.point.validation < self.best.validation
        best, best_epoch = select(better, (networks.point, networks.epoch), (self.best, self.best_epoch))
        stale = networks.epoch - best_epoch >= self.patience
        return self._replace(best=best, best_epoch=best_epoch), networks.stop(stale, Outcome.EARLY_STOP)


class Convergence(NamedTuple):
    """Stop when |ΔE| / ‖ΔW‖, averaged over a window of epochs, is under the tolerance.

    A change in E that is lost in rounding counts as none, and so does an epoch in which no weight moved.
    """

    tolerance: Array
    total: Array  # of the ratio, in the current window
    value: Array  # E at the last epoch

    @classmethod
    def init(cls, point: Point, tolerance: float) -> "Convergence":
        return cls(np.full_like(point.fit, tolerance), np.zeros_like(point.fit), np.zeros_like(point.fit))

    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple["Convergence", Networks]:
        value, moved = objective.value(networks.point), networks.point.weights - before.weights
        rounding = 2 * np.finfo(value.dtype.as_numpy_dtype).eps * value
        change = tf.maximum(tf.abs(value - self.value) - rounding, 0)
        total = self.total + tf.math.divide_no_nan(change, tf.sqrt(dot(moved, moved)))
        full = (networks.epoch > 0) & (networks.epoch % CONVERGENCE_WINDOW == 0)
        converged = full & (total < CONVERGENCE_WINDOW * self.tolerance)
        state = self._replace(total=tf.where(full, tf.zeros_like(total), total), value=value)
        return state, networks.stop(converged, Outcome.CONVERGED)
