"""Whole batches: an epoch as an inner loop over blocks of rows, whose count the compiler need not know."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from wdgui.engine.curve import granule
from wdgui.engine.objective import Objective, Point, Rows
from wdgui.engine.padding import padded, rounded_up, row_capacity
from wdgui.model.network import Array, with_ones
from wdgui.model.statistics import RowWeights

BLOCK_ROWS, LONG_BLOCK_ROWS, LONG_TABLE = 128, 512, 4096
FEWEST_ROWS = 64  # the compiler does not vectorise an activation over fewer, which then takes ten times as long


class Blocks(NamedTuple):
    """The data, in equal blocks. Inputs and targets may have a first axis of networks, as in `Rows`."""

    count: Array  # of the blocks that hold rows
    weights: Array  # [blocks, rows in a block]
    inputs: Array  # [blocks, inputs + 1, rows in a block]
    targets: Array
    training: Array  # [networks, blocks, rows in a block]: marks each network's rows
    validation: Array

    @classmethod
    def of(
        cls,
        inputs: np.ndarray,
        targets: np.ndarray,
        training: np.ndarray,
        validation: np.ndarray,
        dtype: Any,
        weights: RowWeights = None,
        single: bool = False,
    ) -> "Blocks":
        """A `single` block just holds the rows. That wastes least, but few other tables can share its loop."""
        rows = training.shape[1]
        if single:
            capacity = size = max(rounded_up(rows, granule(rows, 16)), FEWEST_ROWS)
        else:
            capacity = row_capacity(rows, inputs.shape[-1], (LONG_TABLE,))
            size = LONG_BLOCK_ROWS if rows > LONG_TABLE else BLOCK_ROWS

        def cut(array: np.ndarray) -> np.ndarray:
            return padded(array, capacity).reshape(*array.shape[:-1], -1, size)

        weights = np.ones(rows, dtype) if weights is None else weights.astype(dtype)
        columns = with_ones(inputs.astype(dtype)), targets.astype(dtype).swapaxes(-1, -2)
        inputs, targets = (cut(array).swapaxes(-2, -3) for array in columns)
        return cls(
            np.array(math.ceil(rows / size), np.int32), cut(weights), inputs, targets, cut(training), cut(validation)
        )

    def with_shares(self) -> "Blocks":
        """Turn the masks into each row's share of a network's error."""

        def shares(mask: Array) -> Array:
            weights = tf.cast(mask, self.weights.dtype) * self.weights
            return tf.math.divide_no_nan(weights, tf.reduce_sum(weights, axis=(1, 2), keepdims=True))

        return self._replace(training=shares(self.training), validation=shares(self.validation))

    def block(self, index: Array) -> Rows:
        data = (tf.gather(array, index, axis=len(array.shape) - 3) for array in (self.inputs, self.targets))
        return Rows(*data, *(tf.gather(array, index, axis=1) for array in (self.training, self.validation)))


@dataclass(frozen=True)
class BlockObjective(Objective):
    rows: Any  # Blocks, with shares

    def at(self, weights: Array) -> Point:
        layers = self.architecture.layers(tf, weights)

        def step(index: Array, totals: list[Array]) -> tuple[Array, list[Array]]:
            rows = self.rows.block(index)
            parts, losses = Objective(self.architecture, rows, self.decay, self.likelihood).by_layer(layers)
            own = [*parts, losses * rows.training, losses * rows.validation]
            return index + 1, [total + tf.reshape(part, total.shape) for total, part in zip(totals, own, strict=True)]

        by_row = tf.zeros_like(self.rows.training[:, 0])
        start = (tf.constant(0), [*map(tf.zeros_like, layers), by_row, by_row])
        _, (*parts, fit, validation) = tf.while_loop(lambda index, _: index < self.rows.count, step, start)
        gradient = tf.concat([tf.reshape(part, (weights.shape[0], -1)) for part in parts], axis=1)
        return Point(weights, gradient, tf.reduce_sum(fit, axis=1), tf.reduce_sum(validation, axis=1))
