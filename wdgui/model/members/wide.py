"""Wide networks of SiLU units on periodic features of the inputs, beside a linear path.

After Holzmüller, Grinsztajn and Steinwart (2024), and Gorishniy, Rubachev and Babenko (2022).
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from wdgui.model.members.committee import Committee
from wdgui.model.members.member import Layer
from wdgui.model.network import SILU, SINE, Architecture, Array
from wdgui.words import counted

# Adam moves all weights at one rate. A weight that counts for a multiple of itself learns at that multiple of the rate.
WAVE_PACE, SCALE_PACE = 0.2, 2.0
TINY = 2.0**-40  # a sum so small that every activation is linear in it
SLOPES = {"tanh": 1.0, SINE: 1.0, SILU: 0.5}  # at zero


class Parts(NamedTuple):
    """A network's weights. Its outputs' sums are gain × (dense layers of the features) + path · [x, 1].

    With u = mixing · [tanh(ax + b), 1], the features are scale × sin 2π(frequency × u + phase).
    The first four parts are set before training, which leaves them as they are.
    """

    warp: Array  # [2, inputs, 1]: a and b
    mixing: Array  # [inputs, inputs + 1]
    path: Array  # [outputs, inputs + 1]
    gain: Array  # [outputs, 1]
    frequency: Array  # [inputs, features, 1], over WAVE_PACE
    phase: Array  # the same
    scale: Array  # the same, over SCALE_PACE
    biases: list[Array]  # of each dense layer, [units, 1]
    matrices: list[Array]  # [units, fed]

    @classmethod
    def of(cls, pieces: list[Array]) -> "Parts":
        first = cls._fields.index("biases")
        middle = (first + len(pieces)) // 2
        return cls._make([*pieces[:first], pieces[first:middle], pieces[middle:]])

    @property
    def pieces(self) -> list[Array]:
        return [*self[:-2], *self.biases, *self.matrices]


@dataclass(frozen=True)
class WideArchitecture(Architecture):
    """A network's weights are one vector: the pieces of its `Parts`, one after another."""

    features: int = 1  # of each input

    @property
    def piece_shapes(self) -> list[tuple[int, ...]]:
        inputs, outputs, waves = self.inputs, self.outputs, (self.inputs, self.features, 1)
        matrices = [(units, fed) for fed, units in pairwise((inputs * self.features, *self.hidden, outputs))]
        biases = [(units, 1) for units, _ in matrices]
        fixed = (2, inputs, 1), (inputs, inputs + 1), (outputs, inputs + 1), (outputs, 1)
        return [*fixed, waves, waves, waves, *biases, *matrices]

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.piece_shapes))

    def parts(self, xp: Any, weights: Array) -> Parts:
        """Split the weights of one network. In NumPy the parts are views."""
        shapes = self.piece_shapes
        edges = pairwise(np.cumsum([0, *map(math.prod, shapes)]).tolist())
        return Parts.of([xp.reshape(weights[a:b], shape) for (a, b), shape in zip(edges, shapes, strict=True)])


@dataclass(frozen=True, eq=False)
class WideCommittee(Committee):
    architecture: WideArchitecture

    def describe(self) -> str:
        shape = self.architecture
        layers = f"{counted(len(shape.hidden), 'hidden layer')} of {shape.hidden[0]} SiLU units"
        return f"{counted(self.count, 'network')} with {layers} on periodic features"

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """Return the networks as plain dense layers, so that whatever evaluates or exports those holds these too."""
        shape = self.architecture
        activations = ["tanh", SINE, *[SILU] * len(shape.hidden), shape.output_activation]
        networks = (_as_dense(shape.parts(np, each), activations) for each in self.weights.astype(float))
        return tuple(map(Layer, map(np.stack, zip(*networks, strict=True)), activations))


def _as_dense(parts: Parts, activations: list[str]) -> list[np.ndarray]:
    """Return each layer's [units, fed + 1]. The linear path runs through a further unit for each output, kept tiny."""
    frequency, phase = (2 * np.pi * WAVE_PACE * each.reshape(-1, 1) for each in (parts.frequency, parts.phase))
    angles = frequency * parts.mixing.repeat(parts.frequency.shape[1], axis=0)
    matrices = [np.diagflat(parts.warp[0]), angles[:, :-1], *parts.matrices]
    biases = [parts.warp[1], angles[:, -1:] + phase, *parts.biases]
    matrices[2] = matrices[2] * SCALE_PACE * parts.scale.ravel()

    outputs = len(parts.path)
    layers = [np.vstack([np.hstack([matrices[0], biases[0]]), TINY * parts.path])]
    for matrix, own_biases, before in zip(matrices[1:], biases[1:], activations, strict=False):
        units, fed = matrix.shape
        layer = np.zeros((units + outputs, fed + outputs + 1))
        layer[:units, :fed], layer[:units, -1:] = matrix, own_biases
        layer[units:, fed:-1] = np.eye(outputs) / SLOPES[before]
        layers.append(layer)
    network, path = np.split(layers.pop(), 2)
    return [*layers, parts.gain * network + path / TINY]
