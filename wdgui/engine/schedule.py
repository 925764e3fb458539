"""Callbacks that change λ as training goes: in stages (Vega, Carrillo Calvet and Jiménez Andrade), or by the noise."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from wdgui.engine.callbacks import Networks
from wdgui.engine.objective import Objective, Point, dot, select
from wdgui.model.network import Array
from wdgui.settings.stages import NoisePlan, StagePlan, floored

GENERALISING = 1 / 3  # a network overtrains if no more than this share of its progress shows on validation rows


class Schedule(NamedTuple):
    """At each check, λ is multiplied by the stage's ratio if ‖W‖ has not grown since the last, down to a floor.

    The first check looks back one interval. λ follows from the counts of steps, in float64, so that rounding
    does not build up.
    """

    first: Array  # [networks, stages]: the epoch of a stage's first check
    every: Array
    ratio: Array
    steps: Array  # taken so far in each stage
    start: Array  # λ, [networks]
    floor: Array
    always: Array  # step at every check, whatever ‖W‖ did
    squares: Array  # ‖W‖² at the last check
    lowest: Array  # validation error so far
    at_best: Array  # the λ that led to it

    @classmethod
    def init(cls, networks: int, plan: StagePlan, always: bool) -> "Schedule":
        first, every, ratio = (np.tile(column, (networks, 1)) for column in zip(*plan.stages, strict=True))
        start, floor, squares, lowest = np.outer((plan.start, plan.floor, 0, np.inf), np.ones(networks))
        first, every, steps = first.astype(np.int32), every.astype(np.int32), np.zeros(first.shape, np.int32)
        triggers = np.full(networks, always)
        return cls(first, every, ratio.astype(float), steps, start, floor, triggers, squares, lowest, start)

    def lambda_(self) -> Array:
        lowered = self.start * tf.reduce_prod(tf.pow(self.ratio, tf.cast(self.steps, tf.float64)), axis=1)
        return floored(tf, lowered, self.floor)

    def after(self, epoch: Array, squares: Array) -> "Schedule":
        """Return the state after `epoch` updates have left ‖W‖² at `squares`; both are [networks]."""
        since, squares = epoch[:, None] - self.first, tf.cast(squares, tf.float64)
        latest = tf.reduce_sum(tf.cast(since >= 0, tf.int32), axis=1, keepdims=True) - 1
        due = (tf.range(self.first.shape[1]) == latest) & (since % self.every == 0)
        lower = (self.always | (squares <= self.squares)) & (self.lambda_() > self.floor)
        noted = tf.reduce_any(due, axis=1) | (epoch <= tf.maximum(self.first[:, 0] - self.every[:, 0], 0))
        steps = self.steps + tf.cast(due & lower[:, None], tf.int32)
        return self._replace(steps=steps, squares=tf.where(noted, squares, self.squares))

    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple["Schedule", Networks]:
        state = self.after(networks.epoch, dot(networks.point.weights, networks.point.weights))
        error = tf.cast(networks.point.validation, tf.float64)
        lowest, at_best = select(error < self.lowest, (error, self.lambda_()), (self.lowest, self.at_best))
        return state._replace(lowest=lowest, at_best=at_best), _decayed(networks, state.lambda_())


class NoiseSchedule(NamedTuple):
    """Once a network overtrains, each check sets λ to a planned multiple of Pσ² / 2M‖W‖² (Hoerl et al., 1975).

    P counts the weights and M the training rows, and σ² is the lowest validation error so far. ‖W‖² is the larger of
    its value then and now: otherwise decay would shrink the weights, and so raise itself, until none were left.
    """

    plan: NoisePlan  # of arrays, [networks]
    scale: Array  # Pσ² / 2M for each unit of the validation loss
    current: Array  # λ
    start: Array  # the λ with which decay began, or 0 until it has
    lowest: Array  # validation loss so far
    squares: Array  # ‖W‖² there
    at_best: Array  # the λ that led to it
    lowest_fit: Array  # training loss so far
    next_review: Array  # the epoch at which to look for overtraining; it doubles
    reviewed: Array  # `lowest` at the last review
    reviewed_fit: Array

    @classmethod
    def init(cls, plan: NoisePlan, scale: np.ndarray, first_lambda: float) -> "NoiseSchedule":
        plans = NoisePlan(*(np.full(len(scale), value, float) for value in plan))
        current, zero, unknown = np.outer((first_lambda, 0, np.inf), np.ones(len(scale)))
        return cls(plans, scale, current, zero, unknown, zero, current, unknown, plans.first / 2, unknown, unknown)

    def update(self, networks: Networks, before: Point, objective: Objective) -> tuple["NoiseSchedule", Networks]:
        point, plan = networks.point, self.plan
        measured = (networks.epoch, point.fit, point.validation, dot(point.weights, point.weights))
        epoch, fit, loss, squares = (tf.cast(each, tf.float64) for each in measured)
        best = select(loss < self.lowest, (loss, squares, self.current), (self.lowest, self.squares, self.at_best))
        state = self._replace(lowest=best[0], squares=best[1], at_best=best[2])
        state, overtrains = state._replace(lowest_fit=tf.minimum(fit, self.lowest_fit)).review(epoch)

        begins = overtrains & (self.start == 0)
        due = begins | (epoch % plan.every == 0)
        estimate = tf.math.divide_no_nan(self.scale * state.lowest, tf.maximum(state.squares, squares))
        waiting = tf.minimum(self.current, estimate)  # on clean data even the first λ can be too much
        wanted = tf.where(begins | (self.start > 0), plan.multiple(tf, epoch) * estimate, waiting)
        current = tf.where(due, tf.maximum(wanted, plan.floor), self.current)
        return state._replace(current=current, start=tf.where(begins, current, self.start)), _decayed(networks, current)

    def review(self, epoch: Array) -> tuple["NoiseSchedule", Array]:
        """Mark the networks whose validation loss has followed little of the training loss's fall since half way."""
        due = epoch >= self.next_review
        fall, fit_fall = tf.math.log(self.reviewed / self.lowest), tf.math.log(self.reviewed_fit / self.lowest_fit)
        overtrains = due & (epoch >= self.plan.first) & (fall <= GENERALISING * fit_fall)
        renewed = (2 * self.next_review, self.lowest, self.lowest_fit)
        next_review, reviewed, reviewed_fit = select(due, renewed, (self.next_review, self.reviewed, self.reviewed_fit))
        return self._replace(next_review=next_review, reviewed=reviewed, reviewed_fit=reviewed_fit), overtrains


def _decayed(networks: Networks, lambda_: Array) -> Networks:
    return networks._replace(decay=tf.cast(lambda_, networks.decay.dtype)[:, None] * tf.ones_like(networks.decay))
