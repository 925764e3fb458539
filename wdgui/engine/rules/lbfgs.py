"""L-BFGS: quasi-Newton steps from the last few moves, for networks too large for a full matrix."""

from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, dot, select
from wdgui.engine.rules.line_search import times, try_step
from wdgui.model.network import Array

MEMORY = 24
FIRST_SCALE = 0.1


class Lbfgs(NamedTuple):
    """The two-loop recursion in matrix form (Byrd, Nocedal and Schnabel, 1994).

    With R the upper triangle of S·Yᵀ, each loop is one product with R⁻¹, which is updated as pairs come and go.
    """

    moves: Array  # S, [networks, MEMORY, weights]: a ring, in which an unused pair is zero
    changes: Array  # Y, of the gradient
    curvatures: Array  # s·y, [networks, MEMORY]
    inverse: Array  # R⁻¹, [networks, MEMORY, MEMORY]
    scale: Array  # of the first guess at the inverse Hessian
    length: Array  # of the next step, as a share of the quasi-Newton step
    slot: Array  # in the ring, the same for all networks

    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        count, size = weights.shape
        shapes = ((MEMORY, size), (MEMORY, size), (MEMORY,), (MEMORY, MEMORY))
        moves, changes, curvatures, inverse = (np.zeros((count, *shape), weights.dtype) for shape in shapes)
        ones = np.ones(count, weights.dtype)
        return cls(moves, changes, curvatures, inverse, FIRST_SCALE * ones, ones, np.zeros(count, np.int32))

    def direction(self, gradient: Array) -> Array:
        first = times(self.inverse, times(self.moves, gradient))
        guess = self.scale[:, None] * (gradient - combine(first, self.changes))
        second = combine(self.curvatures * first - times(self.changes, guess), self.inverse)
        return -(guess + combine(second, self.moves))

    def remember(self, move: Array, change: Array) -> Self:
        """Put a pair in place of the oldest. One without clearly positive curvature leaves the place empty."""
        curvature, squares = dot(move, change), dot(change, change)
        usable = curvature > 1e-5 * tf.sqrt(squares) * tf.sqrt(dot(move, move)) + 1e-25
        pair = (move, change, curvature, 1 / curvature)
        move, change, curvature, reciprocal = select(usable, pair, tuple(map(tf.zeros_like, pair)))
        here = tf.one_hot(self.slot, MEMORY, dtype=move.dtype)
        inverse = self.inverse * (1 - here[:, :, None]) * (1 - here[:, None])
        column = (here - times(inverse, times(self.moves, change))) * reciprocal[:, None]
        return self._replace(
            moves=tf.where(here[:, :, None] > 0, move[:, None], self.moves),
            changes=tf.where(here[:, :, None] > 0, change[:, None], self.changes),
            curvatures=tf.where(here > 0, curvature[:, None], self.curvatures),
            inverse=inverse + column[:, :, None] * here[:, None],
            scale=tf.where(usable, curvature / squares, self.scale),
            slot=(self.slot + 1) % MEMORY,
        )

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        trial = try_step(point, objective, self.direction(objective.gradient(point)), self.length)
        return self.remember(trial.move, trial.change)._replace(length=trial.length), trial.point


def combine(shares: Array, matrices: Array) -> Array:
    """Return the sum of each matrix's rows, weighted by `shares`."""
    return (shares[:, None] @ matrices)[:, 0]
