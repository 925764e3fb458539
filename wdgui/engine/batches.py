"""Mini-batches: an epoch as an inner loop over rows that stay resident."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from wdgui.engine.objective import Objective, Point, Rows, select
from wdgui.engine.padding import padded, row_capacity
from wdgui.model.network import Array
from wdgui.model.statistics import RowWeights, relative

CAPACITIES = (4096, 65_536)  # in rows
SMALLEST_BLOCK = 128  # of validation rows
MOST_EVEN_BATCHES = 32  # that are made smaller, so that hardly a row is repeated to fill them
STRIDE = 1_610_612_741  # a prime: how far each epoch's first row lies beyond the last one's


class Batches(NamedTuple):
    """The data, shuffled once and with rows first so that a batch lies together, and each network's row numbers."""

    count: Array  # of batches in an epoch
    size: Array  # rows in a batch
    shares: Array  # [places in a batch]: 1 / size, and 0 in the places that are left over
    blocks: Array  # of validation rows
    inputs: Array  # [rows, inputs + 1]
    targets: Array  # [rows, targets]
    weights: Array  # [rows], with a mean of 1
    training: Array  # [networks, places]: an epoch's rows, and then its first ones again
    validation: Array  # [networks, places]; −1 fills the rest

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
        rows, most = len(inputs), int(training.sum(axis=1).max())
        count = math.ceil(most / size)
        filled = size if count > MOST_EVEN_BATCHES else math.ceil(most / count)
        shares = padded(np.full(filled, 1 / filled, dtype), min(size, 1 << (filled - 1).bit_length()))
        block, capacity = _block_rows(shares), row_capacity(rows, inputs.shape[1], CAPACITIES)
        order = np.random.default_rng(0).permutation(rows)
        numbers = np.zeros((len(training), capacity + 2 * block), np.int32)
        held_out = np.full_like(numbers, -1)
        for own, mask in zip(numbers, training, strict=True):
            epoch = np.resize(np.flatnonzero(mask[order]), count * filled)
            own[: len(epoch) + len(shares)] = np.resize(epoch, len(epoch) + len(shares))
        for own, mask in zip(held_out, validation, strict=True):
            own[: mask.sum()] = np.flatnonzero(mask[order])
        fed = np.ones((capacity, inputs.shape[1] + 1), dtype)
        fed[np.argsort(order), :-1] = inputs
        targets, weights = (
            padded(each[order].astype(dtype), capacity, 0) for each in (targets, relative(weights, rows))
        )
        counts = count, filled, math.ceil(validation.sum(axis=1).max() / block)
        batches, batch_rows, blocks = (np.array(each, np.int32) for each in counts)
        return cls(batches, batch_rows, shares, blocks, fed, targets, weights, numbers, held_out)


def _block_rows(shares: Array) -> int:
    return max(shares.shape[0], SMALLEST_BLOCK)


@dataclass(frozen=True)
class BatchObjective(Objective):
    """The objective of a single network: on batches, a tile holds one."""

    rows: Any  # Batches

    def sweep(self, rule: Any, point: Point) -> tuple[Any, Point]:
        """Take a rule through one epoch, whose number alone decides where in the shuffled rows it starts.

        The training error is the mean over the batches as they are met. The validation error is measured at
        the end. There is no gradient over all rows, so the point's stays zero.
        """
        count, size, places = self.rows.count, self.rows.size, self.rows.shares.shape[0]
        numbers, dtype = self.rows.training[0], point.weights.dtype
        epoch, measured = tf.cast(rule.epoch[0], tf.int64), tf.math.is_finite(point.fit)
        first = tf.cast(epoch * STRIDE % tf.cast(count * size, tf.int64), tf.int32)
        moving = tf.cast(measured, dtype)

        split, join = self.split, self.join
        most_batches = max(numbers.shape[0] // places, MOST_EVEN_BATCHES)
        decays, factors = split(2 * self.decay), rule.factors(tf.range(most_batches), count)
        each_weight = {name: split(array) for name, array in rule._asdict().items() if len(array.shape) == 2}

        def step(index: Array, pieces: list[Array], memory: dict[str, list[Array]], total: Array) -> tuple:
            batch = _window(numbers, tf.truncatemod(first + index * size, count * size), places)
            shares = (tf.gather(self.rows.weights, batch) * self.rows.shares)[None]
            gradients, losses = self.on_batch(pieces, batch, shares)
            own = tf.gather(factors, index)
            moved, states = [], []
            for n, piece in enumerate(pieces):
                state = rule._replace(**{name: parts[n] for name, parts in memory.items()})
                state, change = state.change(gradients[n], decays[n] * piece, own)
                moved.append(piece + moving * change)
                states.append(state)
            memory = {name: [getattr(state, name) for state in states] for name in memory}
            return index + 1, moved, memory, total + shares * losses

        start = (tf.constant(0), split(point.weights), each_weight, tf.zeros((1, places), dtype))
        _, pieces, memory, total = tf.while_loop(lambda index, *_: index < count, step, start)
        swept = rule._replace(epoch=rule.epoch + 1, **{name: join(parts) for name, parts in memory.items()})
        weights, fit = join(pieces), tf.reduce_sum(total, axis=1) / tf.cast(count, dtype)
        return select(measured, swept, rule), Point(weights, point.fit_gradient, fit, self._validation_error(pieces))

    def split(self, weights: Array) -> list[Array]:
        """Return the pieces in which the loop keeps [1, weights]."""
        return _apart(self.architecture.layers(tf, weights))

    def join(self, pieces: list[Array]) -> Array:
        return tf.concat([tf.reshape(layer, (1, -1)) for layer in _together(pieces)], axis=1)

    def batch(self, numbers: Array) -> list[Array]:
        """Return some rows' inputs and targets, with the rows last."""
        return [tf.transpose(tf.gather(array, numbers)) for array in (self.rows.inputs, self.rows.targets)]

    def on_batch(self, pieces: list[Array], numbers: Array, shares: Array) -> tuple[list[Array], Array]:
        """Return each piece's part of ∇E₀ on some rows, each with its share of the error, and the rows' losses."""
        inputs, targets = self.batch(numbers)
        objective = Objective(self.architecture, Rows(inputs, targets, shares, shares), self.decay, self.likelihood)
        gradients, losses = objective.by_layer(_together(pieces))
        return _apart(gradients), losses

    def _validation_error(self, pieces: list[Array]) -> Array:
        block, dtype = _block_rows(self.rows.shares), self.decay.dtype

        def step(index: Array, total: Array, weight: Array) -> tuple[Array, Array, Array]:
            numbers = _window(self.rows.validation[0], index * block, block)
            rows = tf.maximum(numbers, 0)
            present = (tf.cast(numbers >= 0, dtype) * tf.gather(self.rows.weights, rows))[None]
            _, losses = self.on_batch(pieces, rows, present)  # the compiler drops the unused backward pass
            return index + 1, total + present * losses, weight + present

        start = (tf.constant(0), *[tf.zeros((1, block), dtype)] * 2)
        _, total, weight = tf.while_loop(lambda index, *_: index < self.rows.blocks, step, start)
        return tf.math.divide_no_nan(tf.reduce_sum(total, axis=1), tf.reduce_sum(weight, axis=1))


def _window(numbers: Array, start: Array, length: int) -> Array:
    """With `tf.slice`, XLA would compile anew for each value of the arguments that `start` comes from."""
    return tf.gather(numbers, start + tf.range(length))


def _apart(layers: list[Array]) -> list[Array]:
    """Take each later layer's biases out. Kept so inside the loop, no step has to copy weights apart or together."""
    first, *later = layers
    pieces = (piece for layer in later for piece in (layer[:, :, :-1], layer[:, :, -1:]))
    return [tf.reshape(first, (1, *first.shape[-2:])), *pieces]


def _together(pieces: list[Array]) -> list[Array]:
    later = (tf.concat(pair, axis=2) for pair in zip(pieces[1::2], pieces[2::2], strict=True))
    return [pieces[0], *later]
