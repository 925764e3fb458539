"""RPROP: each weight has a step of its own, which grows while its gradient keeps its sign."""

from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point
from wdgui.model.network import Array

GROWTH, SHRINKAGE = 1.2, 0.5
FIRST_STEP, SMALLEST_STEP, LARGEST_STEP = 0.03, 1e-6, 50.0


class Rprop(NamedTuple):
    """iRprop⁻ (Igel and Hüsken, 2000): on a change of sign, shrink the step, stay, and forget the gradient."""

    step: Array
    sign: Array  # of the last gradient; 0 once forgotten

    @classmethod
    def init(cls, weights: np.ndarray) -> Self:
        return cls(np.full_like(weights, FIRST_STEP), np.zeros_like(weights))

    def change(self, gradient: Array) -> tuple[Self, Array]:
        """Return the new state, and what to add to the weights."""
        sign = tf.sign(gradient)
        agreement = sign * self.sign
        step = tf.where(agreement > 0, self.step * GROWTH, tf.where(agreement < 0, self.step * SHRINKAGE, self.step))
        step = tf.clip_by_value(step, SMALLEST_STEP, LARGEST_STEP)
        sign = tf.where(agreement < 0, tf.zeros_like(sign), sign)
        return type(self)(step, sign), -sign * step

    def update(self, point: Point, objective: Objective) -> tuple[Self, Point]:
        state, change = self.change(objective.gradient(point))
        return state, objective.at(point.weights + change)


class Rprop1993(Rprop):
    """Riedmiller and Braun's rule (1993): the same, but a change of sign also takes the last step back."""

    def change(self, gradient: Array) -> tuple[Self, Array]:
        state, change = super().change(gradient)
        return state, tf.where(gradient * self.sign < 0, self.sign * self.step, change)
