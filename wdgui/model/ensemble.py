"""All of a model's networks evaluated together, in blocks that stay in the cache and on several cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wdgui.model.network import ACTIVATIONS, Architecture, log_softmax
from wdgui.model.threads import one_matrix_thread
from wdgui.model.transforms.scaling import Scaling

BLOCK_VALUES = 64_000  # unit values computed at a time
PART_ROWS, PART_VALUES = 32_768, 500_000  # what a thread takes at a time, so that a large table is not copied
MOST_THREADS = 4


def in_parts(work: Callable[[np.ndarray], tuple[np.ndarray, ...]], rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the arrays that `work` gives for [rows, columns], doing parts of the rows side by side."""
    size = int(np.clip(PART_VALUES // max(rows.shape[1], 1), 64, PART_ROWS))
    if len(rows) <= size:
        return work(rows)
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with one_matrix_thread(), ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, np.split(rows, range(size, len(rows), size))))
    return tuple(np.concatenate(arrays) for arrays in zip(*results, strict=True))


class Member(Protocol):
    """A committee."""

    @property
    def architecture(self) -> Architecture: ...
    @property
    def weights(self) -> np.ndarray: ...
    @property
    def share(self) -> float: ...


@dataclass(frozen=True, eq=False)
class _Alike:
    """Networks of one shape, from any of the committees."""

    architecture: Architecture
    layers: list[np.ndarray]
    shares: np.ndarray  # [networks]

    def room(self, rows: int) -> list[np.ndarray]:
        """Return an array [networks, units + 1, rows] for each hidden layer. Its last ones stay, for the biases."""
        return [np.ones((len(self.shares), units + 1, rows)) for units in self.architecture.hidden]

    def write(self, fed: np.ndarray, room: list[np.ndarray], outputs: np.ndarray) -> None:
        """Do `Architecture.forward` in place, from [inputs + 1, rows] to [networks, outputs, rows]."""
        shape = self.architecture
        for layer, values in zip(self.layers, room, strict=False):
            sums = np.matmul(layer, fed, out=values[:, :-1])
            _activate(shape.activation, sums)
            fed = values
        np.matmul(self.layers[-1], fed, out=outputs)
        if shape.classifies:
            np.exp(log_softmax(np, outputs), out=outputs)
        else:
            _activate(shape.output_activation, outputs)


def _activate(name: str, sums: np.ndarray) -> None:
    if name == "tanh":
        np.tanh(sums, out=sums)
    elif name == "relu":
        np.maximum(sums, 0, out=sums)
    elif name != "linear":
        sums[...] = ACTIVATIONS[name][0](np, sums)


class Ensemble:
    """The committees that have a share, on standardised values."""

    def __init__(self, committees: Sequence[Member]) -> None:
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
        self._block = max(64, BLOCK_VALUES // max(widest, sharing[0].architecture.inputs))

    def moments(
        self, inputs: np.ndarray, spread: bool = True, scaling: Scaling | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the networks' mean and, unless it is not wanted, their variance about it, each [rows, outputs].

        Inputs that still need a `scaling` get it here, where they are in the cache.
        """
        mean, variance = np.zeros((2, self._outputs, len(inputs)))
        edges = np.cumsum([len(group.shares) for group in self._groups])[:-1]
        for start in range(0, len(inputs), self._block):
            rows, count = slice(start, start + self._block), min(self._block, len(inputs) - start)
            if not start or count < self._block:  # fresh memory costs as much as the arithmetic
                fed = np.ones((inputs.shape[1] + 1, count))
                outputs = np.empty((len(self._shares), self._outputs, count))
                places = [
                    (group.room(count), own) for group, own in zip(self._groups, np.split(outputs, edges), strict=True)
                ]
            fed[:-1] = inputs[rows].T
            if scaling:
                fed[:-1] -= scaling.mean[:, None]
                fed[:-1] /= scaling.scale[:, None]
            for group, place in zip(self._groups, places, strict=True):
                group.write(fed, *place)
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
