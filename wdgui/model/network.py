"""A network's shape, and the activations.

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
SQUARE = "square"  # for polynomials, which the engine does not train
SINE, SILU = "sine", "silu"  # for wide networks, which have a backward pass of their own
SOFTMAX = "softmax"  # for the outputs alone, which are then the probabilities of classes


def sum_over(xp: Any, values: Array, axis: int, keepdims: bool = False) -> Array:
    return (np.sum if xp is np else xp.reduce_sum)(values, axis=axis, keepdims=keepdims)


def log_softmax(xp: Any, sums: Array) -> Array:
    """Return the logarithms of the probabilities, for [..., classes, rows]."""
    largest, log = (np.max, np.log) if xp is np else (xp.reduce_max, xp.math.log)
    shifted = sums - largest(sums, axis=-2, keepdims=True)
    return shifted - log(sum_over(xp, xp.exp(shifted), axis=-2, keepdims=True))


def activate(name: str, sums: np.ndarray) -> None:
    """Apply an activation in place."""
    if name == "tanh":
        np.tanh(sums, out=sums)
    elif name == "relu":
        np.maximum(sums, 0, out=sums)
    elif name == SQUARE:
        np.square(sums, out=sums)
    elif name == SINE:  # from the half angle, since NumPy vectorises the tangent of doubles and not their sine
        tangents = np.tan(0.5 * sums)
        np.divide(2 * tangents, 1 + tangents * tangents, out=sums)
    elif name == SILU:
        sums *= ACTIVATIONS["sigmoid"][0](np, sums)
    elif name == SOFTMAX:
        np.exp(log_softmax(np, sums), out=sums)
    elif name != "linear":
        sums[...] = ACTIVATIONS[name][0](np, sums)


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


def with_ones(inputs: np.ndarray) -> np.ndarray:
    """Turn [..., rows, inputs] into [..., inputs + 1, rows], with a row of ones for the biases."""
    return np.concatenate([inputs, np.ones_like(inputs[..., :1])], axis=-1).swapaxes(-1, -2)
