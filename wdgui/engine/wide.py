"""The gradient of a wide network on a mini-batch, with the backward pass written out."""

import math
from dataclasses import dataclass

import tensorflow as tf

from wdgui.engine.batches import BatchObjective
from wdgui.model.members.wide import SCALE_PACE, WAVE_PACE, Parts, WideArchitecture
from wdgui.model.network import Array

# The series of sin 2πt / t in t², to 10⁻⁷ on ±½. The compiler's own sine takes eight times as long.
SINE_SERIES = [(-1) ** n * (2 * math.pi) ** (2 * n + 1) / math.factorial(2 * n + 1) for n in range(9)]


@dataclass(frozen=True)
class WideObjective(BatchObjective):
    architecture: WideArchitecture

    def split(self, weights: Array) -> list[Array]:
        return self.architecture.parts(tf, weights[0]).pieces

    def join(self, pieces: list[Array]) -> Array:
        return tf.concat([tf.reshape(piece, (1, -1)) for piece in pieces], axis=1)

    def on_batch(self, pieces: list[Array], numbers: Array, shares: Array) -> tuple[list[Array], Array]:
        parts, (inputs, targets) = Parts.of(pieces), self.batch(numbers)
        bounded = tf.tanh(parts.warp[0] * inputs[:-1] + parts.warp[1])
        warped = (parts.mixing[:, :-1] @ bounded + parts.mixing[:, -1:])[:, None]
        waves, wave_slopes = sine(WAVE_PACE * (parts.frequency * warped + parts.phase))
        scale = SCALE_PACE * parts.scale
        values, slopes = [tf.reshape(scale * waves, (-1, inputs.shape[1]))], []
        for matrix, biases in zip(parts.matrices[:-1], parts.biases, strict=False):
            value, slope = silu(matrix @ values[-1] + biases)
            values.append(value)
            slopes.append(slope)
        sums = parts.gain * (parts.matrices[-1] @ values[-1] + parts.biases[-1]) + parts.path @ inputs
        activation = self.architecture.output_activation
        losses, delta = self.likelihood.loss_gradient(tf, activation, sums[None], targets, shares)

        deltas = [delta[0] * parts.gain]
        for matrix, slope in zip(parts.matrices[:0:-1], slopes[::-1], strict=True):
            deltas.insert(0, _carried_back(matrix, deltas[0]) * slope)
        by_feature = tf.reshape(_carried_back(parts.matrices[0], deltas[0]), waves.shape)
        by_turn = by_feature * wave_slopes * (scale * WAVE_PACE)
        gradients = Parts.of([tf.zeros_like(piece) for piece in pieces])._replace(
            frequency=tf.reduce_sum(by_turn * warped, axis=2, keepdims=True),
            phase=tf.reduce_sum(by_turn, axis=2, keepdims=True),
            scale=SCALE_PACE * tf.reduce_sum(by_feature * waves, axis=2, keepdims=True),
            biases=[tf.reduce_sum(delta, axis=1, keepdims=True) for delta in deltas],
            matrices=[tf.matmul(delta, fed, transpose_b=True) for delta, fed in zip(deltas, values, strict=True)],
        )
        return gradients.pieces, losses


def silu(sums: Array) -> tuple[Array, Array]:
    """Return z / (1 + e⁻ᶻ), and its slope."""
    gate = 0.5 + 0.5 * tf.tanh(0.5 * sums)
    value = sums * gate
    return value, gate + value * (1 - gate)


def sine(turns: Array) -> tuple[Array, Array]:
    """Return sin 2πt, and its slope."""
    rest = turns - tf.round(turns)
    square, value, slope = rest * rest, 0, 0
    for power, factor in reversed(list(enumerate(SINE_SERIES))):
        value = value * square + factor
        slope = slope * square + factor * (2 * power + 1)
    return rest * value, slope


def _carried_back(matrix: Array, delta: Array) -> Array:
    """Return matrixᵀ · delta. For a plain transposed product of small matrices, XLA picks a loop 25 times slower."""
    if matrix.shape[0] == 1:
        return tf.transpose(matrix) * delta
    return (tf.transpose(matrix[None], (0, 2, 1)) @ delta[None])[0]
