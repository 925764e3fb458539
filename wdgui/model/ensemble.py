"""All of a model's networks evaluated together, in blocks that stay in the cache and on several cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from wdgui.model.network import ACTIVATIONS, Architecture, with_ones

BLOCK_VALUES = 64_000  # unit values computed at a time
PART_ROWS, PART_VALUES = 8192, 1_000_000  # what a thread takes at a time, so that a large table is not copied
MOST_THREADS = 4


def in_parts(work: Callable[[np.ndarray], tuple[np.ndarray, ...]], rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the arrays that `work` gives for [rows, columns], doing parts of the rows side by side."""
    size = int(np.clip(PART_VALUES // max(rows.shape[1], 1), 64, PART_ROWS))
    if len(rows) <= size:
        return work(rows)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        results = list(pool.map(work, np.split(rows, range(size, len(rows), size))))
    return tuple(np.concatenate(arrays) for arrays in zip(*results, strict=True))


@dataclass(frozen=True, eq=False)
class _Alike:
    """Networks of one shape, from any of the committees."""

    architecture: Architecture
    layers: list[np.ndarray]
    shares: np.ndarray  # [networks]

    def outputs(self, inputs: np.ndarray) -> np.ndarray:
        """Return [networks, outputs, rows] for inputs from `with_ones`."""
        shape = self.architecture
        if len(shape.hidden) != 1 or shape.output_activation != "linear":
            return shape.forward(np, self.layers, inputs)[-1]
        # The usual network, without the copies that the general pass makes.
        first, last = self.layers
        sums = first.reshape(-1, len(inputs)) @ inputs
        hidden = np.tanh(sums, out=sums) if shape.activation == "tanh" else ACTIVATIONS[shape.activation][0](np, sums)
        return last[:, :, :-1] @ hidden.reshape(*first.shape[:2], -1) + last[:, :, -1:]


class Ensemble:
    """The committees that have a share, on standardised values."""

    def __init__(self, committees: Sequence[Any]) -> None:
        self._groups = []
        sharing = [each for each in committees if each.share]
        for shape in dict.fromkeys(each.architecture for each in sharing):
            alike = [each for each in sharing if each.architecture == shape]
            layers = shape.layers(np, np.vstack([each.weights for each in alike]).astype(float))
            shares = np.concatenate([np.full(len(each.weights), each.share / len(each.weights)) for each in alike])
            self._groups.append(_Alike(shape, [np.ascontiguousarray(layer) for layer in layers], shares))
        self._shares = np.concatenate([group.shares for group in self._groups])
        self._outputs = sharing[0].architecture.outputs
        widest = max(len(group.shares) * max((self._outputs, *group.architecture.hidden)) for group in self._groups)
        self._block = max(64, BLOCK_VALUES // widest)

    def moments(self, inputs: np.ndarray, spread: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Return the networks' mean and, unless it is not wanted, their variance about it, each [rows, outputs]."""
        mean, variance = np.zeros((2, self._outputs, len(inputs)))
        fed = with_ones(inputs)
        for start in range(0, len(inputs), self._block):
            rows = slice(start, start + self._block)
            outputs = np.concatenate([group.outputs(fed[:, rows]) for group in self._groups])
            mean[:, rows] = self._weighed(outputs)
            if spread:
                outputs -= mean[:, rows]
                variance[:, rows] = self._weighed(np.square(outputs, out=outputs))
        return mean.T, variance.T

    def reliance(self) -> np.ndarray:
        """Return the size of the weights that leave each input, each times that of the weights after its unit."""
        total = 0.0
        for group in self._groups:
            paths = group.shares[:, None, None] * np.ones(self._outputs)
            for layer in reversed(group.layers):
                paths = paths @ layer[:, :, :-1] ** 2
            total += paths.sum(axis=(0, 1))
        return np.sqrt(total)

    def _weighed(self, outputs: np.ndarray) -> np.ndarray:
        return (self._shares @ outputs.reshape(len(outputs), -1)).reshape(self._outputs, -1)
