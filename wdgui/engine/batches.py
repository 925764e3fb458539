"""Mini-batches: an epoch as an inner loop over rows that stay resident."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, Rows, dot, select
from wdgui.model.network import Array
from wdgui.model.statistics import RowWeights, relative

SMALLEST_BLOCK, VALIDATION_BLOCK = 64, 512
STRIDE = 1_610_612_741  # a prime: how far each epoch's first row lies beyond the last one's


class Batches(NamedTuple):
    """The data, shuffled once and with rows first so that a batch lies together, and each network's row numbers."""

    inputs: Array  # [rows, inputs + 1]
    targets: Array  # [rows, targets]
    weights: Array  # [rows], with a mean of 1
    training: Array  # [networks, batches, rows in a batch]
    validation: Array  # [networks, blocks, rows in a block]; −1 fills the last

    @classmethod
    def of(
        cls,
        inputs: np.ndarray,
        targets: np.ndarray,
        training: np.ndarray,
        validation: np.ndarray,
        size: int,
        dtype: Any,
        weights: RowWeights = None,
    ) -> "Batches":
        """Make equal batches of at most `size` rows. A network with too few rows for them repeats some."""
        most = int(training.sum(axis=1).max())
        count = math.ceil(most / size)
        shape = (count, size if count > 32 else math.ceil(most / count))
        order = np.random.default_rng(0).permutation(len(inputs))
        batches = np.stack([np.resize(np.flatnonzero(mask[order]), shape) for mask in training])
        held_out = int(validation.sum(axis=1).max())
        block = min(VALIDATION_BLOCK, max(SMALLEST_BLOCK, 1 << held_out.bit_length()))
        blocks = np.full((len(validation), held_out // block + 1, block), -1)
        for numbers, mask in zip(blocks, validation, strict=True):
            numbers.flat[: mask.sum()] = np.flatnonzero(mask[order])
        fed = np.ones((len(inputs), inputs.shape[1] + 1), dtype)
        fed[np.argsort(order), :-1] = inputs
        targets, weights = (array[order].astype(dtype) for array in (targets, relative(weights, len(inputs))))
        return cls(fed, targets, weights, batches.astype(np.int32), blocks.astype(np.int32))


@dataclass(frozen=True)
class BatchObjective(Objective):
    """The objective of a single network: on batches, a tile holds one."""

    rows: Any  # Batches

    def sweep(self, rule: Any, point: Point) -> tuple[Any, Point]:
        """Take a rule through one epoch, whose number alone decides where in the shuffled rows it starts.

        The training error is the mean over the batches as they are met. The validation error is measured at
        the end. There is no gradient over all rows, so the point's stays zero.
        """
        _, count, size = self.rows.training.shape
        numbers, dtype = tf.reshape(self.rows.training, [-1]), point.weights.dtype
        epoch, measured = tf.cast(rule.epoch[0], tf.int64), tf.math.is_finite(point.fit)
        numbers = tf.concat([numbers, numbers], axis=0)
        first = tf.cast(epoch * STRIDE % (count * size), tf.int32)
        moving = tf.cast(measured, dtype)

        split, join = self.split, self.join
        decays, factors = split(2 * self.decay), rule.factors(count)
        each_weight = {name: split(array) for name, array in rule._asdict().items() if len(array.shape) == 2}

        def step(index: Array, pieces: list[Array], memory: dict[str, list[Array]], total: Array) -> tuple:
            batch = tf.slice(numbers, [first + index * size], [size])
            weights = tf.gather(self.rows.weights, batch)[None]
            gradients, losses = self.on_batch(pieces, batch, weights * (1 / size))
            own = tf.gather(factors, index)
            moved, states = [], []
            for n, piece in enumerate(pieces):
                state = rule._replace(**{name: parts[n] for name, parts in memory.items()})
                state, change = state.change(gradients[n], decays[n] * piece, own)
                moved.append(piece + moving * change)
                states.append(state)
            memory = {name: [getattr(state, name) for state in states] for name in memory}
            return index + 1, moved, memory, total + weights * losses

        start = (tf.constant(0), split(point.weights), each_weight, tf.zeros((1, size), dtype))
        _, pieces, memory, total = tf.while_loop(lambda index, *_: index < count, step, start)
        swept = rule._replace(epoch=rule.epoch + 1, **{name: join(parts) for name, parts in memory.items()})
        weights, fit = join(pieces), tf.reduce_mean(total, axis=1) / count
        return select(measured, swept, rule), Point(weights, point.fit_gradient, fit, self._validation_error(pieces))

    def split(self, weights: Array) -> list[Array]:
        """Return the pieces in which the loop keeps [1, weights]."""
        return _apart(self.architecture.layers(tf, weights))

    def join(self, pieces: list[Array]) -> Array:
        return tf.concat([tf.reshape(layer, (1, -1)) for layer in _together(pieces)], axis=1)

    def batch(self, numbers: Array) -> list[Array]:
        """Return some rows' inputs and targets, with the rows last."""
        return [tf.transpose(tf.gather(array, numbers)) for array in self.rows[:2]]

    def on_batch(self, pieces: list[Array], numbers: Array, shares: Array) -> tuple[list[Array], Array]:
        """Return each piece's part of ∇E₀ on some rows, each with its share of the error, and the rows' losses."""
        inputs, targets = self.batch(numbers)
        objective = Objective(self.architecture, Rows(inputs, targets, shares, shares), self.decay, self.likelihood)
        gradients, losses = objective.by_layer(_together(pieces))
        return _apart(gradients), losses

    def _validation_error(self, pieces: list[Array]) -> Array:
        blocks, dtype = self.rows.validation[0], self.decay.dtype
        present = tf.cast(blocks >= 0, dtype) * tf.gather(self.rows.weights, tf.maximum(blocks, 0))

        def step(index: Array, total: Array) -> tuple[Array, Array]:
            _, losses = self.on_batch(pieces, tf.maximum(blocks[index], 0), present[index][None])
            return index + 1, total + dot(losses, present[index][None])  # the compiler drops the unused backward pass

        start = (tf.constant(0), tf.zeros(1, dtype))
        _, total = tf.while_loop(lambda index, _: index < blocks.shape[0], step, start)
        return tf.math.divide_no_nan(total, tf.reduce_sum(present))


def _apart(layers: list[Array]) -> list[Array]:
    """Take each later layer's biases out. Kept so inside the loop, no step has to copy weights apart or together."""
    first, *later = layers
    pieces = (piece for layer in later for piece in (layer[:, :, :-1], layer[:, :, -1:]))
    return [tf.reshape(first, (1, *first.shape[-2:])), *pieces]


def _together(pieces: list[Array]) -> list[Array]:
    later = (tf.concat(pair, axis=2) for pair in zip(pieces[1::2], pieces[2::2], strict=True))
    return [pieces[0], *later]
