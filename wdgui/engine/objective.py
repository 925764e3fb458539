"""The objective E = E₀ + Σ λw² and its gradient, with the backward pass written out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import tensorflow as tf

from wdgui.model.network import ACTIVATIONS, Architecture, Array, log_softmax


class Point(NamedTuple):
    """Weights and what was measured there. The penalty is left out, so that λ may change under a point."""

    weights: Array  # [networks, weights]
    fit_gradient: Array  # ∇E₀
    fit: Array  # E₀, which is SSE / 2M or the mean cross-entropy, on the training rows, [networks]
    validation: Array  # the same on the validation rows


class Rows(NamedTuple):
    """The data. Inputs and targets may have a first axis of networks, to give each a sample of its own."""

    inputs: Array  # [inputs + 1, rows]
    targets: Array  # [targets, rows]
    training: Array  # [networks, rows]: 1/M on each of a network's M training rows, else 0
    validation: Array


@dataclass(frozen=True)
class Objective:
    architecture: Architecture
    rows: Rows
    decay: Array  # λ for each weight, [networks, weights]

    def value(self, point: Point) -> Array:
        return point.fit + dot(self.decay * point.weights, point.weights)

    def gradient(self, point: Point) -> Array:
        return point.fit_gradient + 2 * self.decay * point.weights

    def at(self, weights: Array) -> Point:
        """Measure both errors and the gradient from one forward pass."""
        parts, squares = self.by_layer(self.architecture.layers(tf, weights))
        gradient = tf.concat([tf.reshape(part, (weights.shape[0], -1)) for part in parts], axis=1)
        return Point(weights, gradient, dot(squares, self.rows.training), dot(squares, self.rows.validation))

    def by_layer(self, layers: list[Array]) -> tuple[list[Array], Array]:
        """Return each layer's part of ∇E₀, and each row's part of M·E₀, [networks, rows]."""
        if self.architecture.classifies:
            *hidden, sums = self.architecture.up_to_sums(tf, layers, self.rows.inputs)
            logs = log_softmax(tf, sums)
            outputs = tf.exp(logs)
        else:
            *hidden, outputs = self.architecture.forward(tf, layers, self.rows.inputs)
        residuals = outputs - self.rows.targets
        first, *later = self._backward(layers, hidden, outputs, residuals * self.rows.training[:, None])
        if len(self.rows.inputs.shape) == 2:
            first = tf.reshape(first, (-1, first.shape[-1]))
        parts = [tf.matmul(first, self.rows.inputs, transpose_b=True)]
        for delta, fed in zip(later, hidden, strict=True):
            biases = tf.reduce_sum(delta, axis=2, keepdims=True)
            parts.append(tf.concat([tf.matmul(delta, fed, transpose_b=True), biases], axis=2))
        if self.architecture.classifies:
            return parts, -tf.reduce_sum(self.rows.targets * logs, axis=1)
        return parts, tf.reduce_sum(residuals * residuals, axis=1) / 2

    def gauss_newton(self, weights: Array) -> Array:
        """Return JᵀJ / M, [networks, weights, weights], where J is the outputs' Jacobian on the training rows.

        For classes it is JᵀHJ / M of the sums, where the cross-entropy's curvature H = Σ pᵢ(eᵢ − p)(eᵢ − p)ᵀ.
        """
        layers, outputs = self.architecture.layers(tf, weights), self.architecture.outputs
        *hidden, values = self.architecture.forward(tf, layers, self.rows.inputs)
        feeds = [self.rows.inputs, *(tf.concat([fed, tf.ones_like(fed[:, :1])], axis=1) for fed in hidden)]
        roots, total = tf.sqrt(self.rows.training)[:, None], 0
        for output in range(outputs):
            direction = tf.eye(outputs, dtype=roots.dtype)[:, output, None]
            if self.architecture.classifies:
                direction = tf.sqrt(values[:, output, None]) * (direction - values)
            deltas = self._backward(layers, hidden, values, direction * roots)
            blocks = [delta[:, :, None] * fed[..., None, :, :] for delta, fed in zip(deltas, feeds, strict=True)]
            jacobian = tf.concat([tf.reshape(block, (roots.shape[0], -1, roots.shape[2])) for block in blocks], axis=1)
            total += tf.matmul(jacobian, jacobian, transpose_b=True)
        return total

    def _backward(self, layers: list[Array], hidden: list[Array], outputs: Array, delta: Array) -> list[Array]:
        """Carry a derivative at the outputs, or at a softmax's sums, back to each layer's, [networks, units, rows]."""
        shape, slope = self.architecture, ACTIVATIONS[self.architecture.activation][1]
        deltas = [delta if shape.classifies else delta * ACTIVATIONS[shape.output_activation][1](tf, outputs)]
        for layer, values in zip(layers[:0:-1], hidden[::-1], strict=True):
            if layer.shape[0] == 1:
                back = tf.transpose(layer[:, :, :-1], (0, 2, 1))
            else:  # sliced last, or XLA picks a slower product for several networks
                back = tf.transpose(layer, (0, 2, 1))[:, :-1]
            # From a single unit it is an outer product, which XLA fuses with the slope.
            carried = back * deltas[0] if layer.shape[1] == 1 else back @ deltas[0]
            deltas.insert(0, carried * slope(tf, values))
        return deltas


def dot(a: Array, b: Array) -> Array:
    return tf.reduce_sum(a * b, axis=-1)


def select(chosen: Array, new: Any, old: Any) -> Any:
    """Take `new` for the chosen networks and `old` for the others, through any nest of [networks, ...]."""

    def pick(a: Array, b: Array) -> Array:
        return a if a is b else tf.where(tf.reshape(chosen, [-1] + [1] * (len(a.shape) - 1)), a, b)

    return tf.nest.map_structure(pick, new, old)
