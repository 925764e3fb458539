"""The objective E = E₀ + Σ λw² and its gradient, with the backward pass written out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import tensorflow as tf

from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.network import ACTIVATIONS, Architecture, Array


class Point(NamedTuple):
    """Weights and what was measured there. The penalty is left out, so that λ may change under a point."""

    weights: Array  # [networks, weights]
    fit_gradient: Array  # ∇E₀
    fit: Array  # E₀, the likelihood's mean loss on the training rows, [networks]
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
    likelihood: Likelihood = GAUSSIAN

    def value(self, point: Point) -> Array:
        return point.fit + dot(self.decay * point.weights, point.weights)

    def gradient(self, point: Point) -> Array:
        return point.fit_gradient + 2 * self.decay * point.weights

    def at(self, weights: Array) -> Point:
        """Measure both errors and the gradient from one forward pass."""
        parts, losses = self.by_layer(self.architecture.layers(tf, weights))
        gradient = tf.concat([tf.reshape(part, (weights.shape[0], -1)) for part in parts], axis=1)
        return Point(weights, gradient, dot(losses, self.rows.training), dot(losses, self.rows.validation))

    def by_layer(self, layers: list[Array]) -> tuple[list[Array], Array]:
        """Return each layer's part of ∇E₀, and each row's part of M·E₀, [networks, rows]."""
        *hidden, sums = self._forward(layers)
        activation = self.architecture.output_activation
        losses, delta = self.likelihood.loss_gradient(tf, activation, sums, self.rows.targets, self.rows.training)
        first, *later = self._backward(layers, hidden, delta)
        if len(self.rows.inputs.shape) == 2:
            first = tf.reshape(first, (-1, first.shape[-1]))
        parts = [tf.matmul(first, self.rows.inputs, transpose_b=True)]
        for delta, fed in zip(later, hidden, strict=True):
            biases = tf.reduce_sum(delta, axis=2, keepdims=True)
            parts.append(tf.concat([tf.matmul(delta, fed, transpose_b=True), biases], axis=2))
        return parts, losses

    def gauss_newton(self, weights: Array) -> Array:
        """Return JᵀHJ / M on the training rows, [networks, weights, weights].

        J is the Jacobian of the outputs' sums, and H the likelihood's curvature.
        """
        layers, shares = self.architecture.layers(tf, weights), self.rows.training
        *hidden, sums = self._forward(layers)
        feeds = [self.rows.inputs, *(tf.concat([fed, tf.ones_like(fed[:, :1])], axis=1) for fed in hidden)]
        total = 0
        for root in self.likelihood.curvature_roots(tf, self.architecture.output_activation, sums, shares):
            deltas = self._backward(layers, hidden, root)
            blocks = [delta[:, :, None] * fed[..., None, :, :] for delta, fed in zip(deltas, feeds, strict=True)]
            blocks = [tf.reshape(block, (shares.shape[0], -1, shares.shape[1])) for block in blocks]
            jacobian = tf.concat(blocks, axis=1)
            total += tf.matmul(jacobian, jacobian, transpose_b=True)
        return total

    def _forward(self, layers: list[Array]) -> list[Array]:
        """Return each hidden layer's values, [networks, units, rows], and then the outputs' sums."""
        first, *later = layers
        inputs = self.rows.inputs
        if len(inputs.shape) == 2:  # one product serves all networks
            product = tf.reshape(first, (-1, self.architecture.inputs + 1)) @ inputs
            sums = tf.reshape(product, (-1, first.shape[1], inputs.shape[1]))
        else:
            sums = first @ inputs
        values = []
        for layer in later:
            values.append(ACTIVATIONS[self.architecture.activation][0](tf, sums))
            sums = layer[:, :, :-1] @ values[-1] + layer[:, :, -1:]
        return [*values, sums]

    def _backward(self, layers: list[Array], hidden: list[Array], delta: Array) -> list[Array]:
        """Carry a derivative by the outputs' sums back to each layer's, [networks, units, rows]."""
        slope, deltas = ACTIVATIONS[self.architecture.activation][1], [delta]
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
