"""The line search of the quasi-Newton rules, spread over epochs so that all networks keep in step."""

from typing import NamedTuple

import tensorflow as tf

from wdgui.engine.objective import Objective, Point, dot, select
from wdgui.model.network import Array

SUFFICIENT_DECREASE, STILL_STEEP = 1e-4, 0.9


class TrialStep(NamedTuple):
    point: Point  # the new one if the step was taken, else the old
    taken: Array
    move: Array  # s, whether taken or not
    change: Array  # y, of the gradient along the move
    slope: Array  # ∇E·s before the move
    length: Array  # for the next try


def try_step(point: Point, objective: Objective, direction: Array, length: Array) -> TrialStep:
    """Measure one step. One that fails to lower E is not taken, but still tells the curvature along it."""
    tried = objective.at(point.weights + length[:, None] * direction)
    move, before, after = tried.weights - point.weights, objective.gradient(point), objective.gradient(tried)
    slope = dot(before, move)
    taken = objective.value(tried) <= objective.value(point) + SUFFICIENT_DECREASE * tf.minimum(slope, 0)
    longer = tf.where(dot(after, move) < STILL_STEEP * slope, 2 * length, tf.minimum(4 * length, 1))
    length = tf.clip_by_value(tf.where(taken, longer, length / 4), 1e-6, 1e3)
    return TrialStep(select(taken, tried, point), taken, move, after - before, slope, length)


def times(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[:, :, None])[:, :, 0]
