"""The network's shape and its forward pass, written once for NumPy and TensorFlow.

Arrays are [networks, units, rows]: with the rows last, the first layer of all networks is one matrix product
and every other step runs along contiguous memory, however few the networks or units.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any  # from NumPy or TensorFlow; `xp` is the module that it belongs to

# Each activation, and its slope in terms of its own value.
ACTIVATIONS = {
    "linear": (lambda xp, z: z, lambda xp, h: 1),
    "tanh": (lambda xp, z: xp.tanh(z), lambda xp, h: 1 - h * h),
    "sigmoid": (lambda xp, z: 0.5 + 0.5 * xp.tanh(0.5 * z), lambda xp, h: h * (1 - h)),
    "relu": (lambda xp, z: xp.maximum(z, 0), lambda xp, h: xp.sign(h)),
}
SOFTMAX = "softmax"  # for the outputs alone, which are then the probabilities of classes


def log_softmax(xp: Any, sums: Array) -> Array:
    """Return the logarithms of the probabilities, for [..., classes, rows]."""
    largest, total = (np.max, np.sum) if xp is np else (xp.reduce_max, xp.reduce_sum)
    shifted = sums - largest(sums, axis=-2, keepdims=True)
    return shifted - (np.log if xp is np else xp.math.log)(total(xp.exp(shifted), axis=-2, keepdims=True))


@dataclass(frozen=True)
class Architecture:
    """Fully connected layers.

    A network's weights are one vector: layer after layer, each a matrix [units, inputs + 1] with biases last.
    """

    inputs: int
    hidden: tuple[int, ...]
    outputs: int
    activation: str = "tanh"
    output_activation: str = "linear"

    @property
    def classifies(self) -> bool:
        return self.output_activation == SOFTMAX

    @property
    def error_divisor(self) -> int:
        """Return what 2E₀ is divided by to give the error that is reported: mean squared, or the cross-entropy."""
        return 2 if self.classifies else self.outputs

    @property
    def shapes(self) -> list[tuple[int, int]]:
        return [(units, fed + 1) for fed, units in pairwise((self.inputs, *self.hidden, self.outputs))]

    @property
    def size(self) -> int:
        return sum(units * fed for units, fed in self.shapes)

    def layers(self, xp: Any, weights: Array) -> list[Array]:
        """Split [networks, weights] into a [networks, units, inputs + 1] for each layer."""
        layers, start = [], 0
        for units, fed in self.shapes:
            layers.append(xp.reshape(weights[:, start : start + units * fed], (-1, units, fed)))
            start += units * fed
        return layers

    def forward(self, xp: Any, layers: list[Array], inputs: Array) -> list[Array]:
        """Return each layer's values, [networks, units, rows], the outputs last.

        `inputs` comes from `with_ones`: one matrix for all networks, or one for each.
        """
        *hidden, sums = self.up_to_sums(xp, layers, inputs)
        if self.classifies:
            return [*hidden, xp.exp(log_softmax(xp, sums))]
        return [*hidden, ACTIVATIONS[self.output_activation][0](xp, sums)]

    def up_to_sums(self, xp: Any, layers: list[Array], inputs: Array) -> list[Array]:
        """Return what `forward` does, but with the outputs as they are before their activation."""
        first, *later = layers
        if len(inputs.shape) == 2:
            product = xp.reshape(first, (-1, self.inputs + 1)) @ inputs
            total = xp.reshape(product, (-1, first.shape[1], inputs.shape[1]))
        else:
            total = first @ inputs
        values = []
        for layer in later:
            values.append(ACTIVATIONS[self.activation][0](xp, total))
            total = layer[:, :, :-1] @ values[-1] + layer[:, :, -1:]
        return [*values, total]

    def outputs_of(self, weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        """Return [networks, rows, outputs] for weights [networks, weights] and inputs [rows, inputs]."""
        return self.forward(np, self.layers(np, weights), with_ones(inputs))[-1].transpose(0, 2, 1)


def with_ones(inputs: np.ndarray) -> np.ndarray:
    """Turn [..., rows, inputs] into [..., inputs + 1, rows], with a row of ones for the biases."""
    return np.concatenate([inputs, np.ones_like(inputs[..., :1])], axis=-1).swapaxes(-1, -2)
