"""What every member provides, and the forward pass in NumPy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from wdgui.data.samples import Samples
from wdgui.model.likelihoods import Likelihood
from wdgui.model.network import activate
from wdgui.model.statistics import RowWeights
from wdgui.model.transforms.scaling import Scaling

BLOCK_VALUES = 64_000  # unit values computed at a time: they stay in the cache

# Takes [inputs + 1, rows], with a last row of ones, and writes into [count, outputs, rows].
ForwardPass = Callable[[np.ndarray, np.ndarray], object]


class Layer(NamedTuple):
    weights: np.ndarray  # [count, units, inputs + 1], the biases last
    activation: str


class Member(ABC):
    """One part of a model, on transformed inputs and targets. It holds `count` predictors, which are averaged.

    A member that is made of dense layers gives its `layers`, and can be exported. Any other gives a `forward_pass`.
    """

    weights: np.ndarray  # [outputs, terms], unless a member gives its own `count` and `outputs`
    share: float  # of the model's prediction

    @abstractmethod
    def describe(self) -> str:
        """Return a noun phrase, such as "a linear fit"."""

    @property
    def count(self) -> int:
        return 1

    @property
    def outputs(self) -> int:
        return len(self.weights)

    @property
    def layers(self) -> tuple[Layer, ...]:
        return ()

    @property
    def hidden(self) -> list[int]:
        return [layer.weights.shape[1] for layer in self.layers[:-1]]

    @property
    def stacking_key(self) -> Hashable:
        """Members with the same key are evaluated as one, by `stacked`."""
        return self

    def stacked(self, others: Sequence[Self]) -> Self:
        return self

    def forward_pass(self, rows: int) -> ForwardPass:
        """Return the pass for blocks of so many rows. It keeps its buffers: fresh ones cost as much as the sums."""
        *hidden, last = self.layers
        buffers = [np.ones((self.count, units + 1, rows)) for units in self.hidden]

        def write(fed: np.ndarray, outputs: np.ndarray) -> None:
            for layer, values in zip(hidden, buffers, strict=True):
                activate(layer.activation, np.matmul(layer.weights, fed, out=values[:, :-1]))
                fed = values
            activate(last.activation, np.matmul(last.weights, fed, out=outputs))

        return write

    def each_output(self, inputs: np.ndarray) -> np.ndarray:
        """Return [count, rows, outputs] for inputs [rows, inputs]."""
        each = np.empty((self.count, self.outputs, len(inputs)))
        for rows, outputs in outputs_in_blocks([self], inputs):
            each[:, :, rows] = outputs
        return each.transpose(0, 2, 1)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """Return the mean output, [rows, outputs]."""
        mean = np.empty((len(inputs), self.outputs))
        for rows, outputs in outputs_in_blocks([self], inputs):
            mean[rows] = outputs.mean(axis=0).T
        return mean


class DirectFit(Member):
    """A simple model, which is fitted without the engine. Its `order` is, say, a polynomial's degree."""

    @classmethod
    def orders(cls, rows: int, inputs: int) -> Sequence[int]:
        """Return those to try, the lowest first; none where the kind does not suit the table."""
        return (0,)

    @classmethod
    def swings(cls, inputs: np.ndarray, order: int) -> bool:
        """Tell whether these rows leave it loose in a gap between them, which no held-out row would show."""
        return False

    @classmethod
    @abstractmethod
    def fit(
        cls, likelihood: Likelihood, inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None, order: int = 0
    ) -> Self: ...

    @classmethod
    def cross_validate(
        cls, likelihood: Likelihood, samples: Samples, folds: np.ndarray, orders: Sequence[int]
    ) -> Iterator[Iterable[np.ndarray]]:
        """Yield, for each order, the predictions of each fold's rows by a fit to the others."""

        def predictions(fold: np.ndarray, order: int) -> np.ndarray:
            others = samples.take(~fold)
            member = cls.fit(likelihood, others.inputs, others.targets, others.weights, order)
            return member.predict(samples.inputs[fold])

        return ([predictions(fold, order) for fold in folds] for order in orders)


def outputs_in_blocks(
    members: Sequence[Member], inputs: np.ndarray, scaling: Scaling | None = None
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield blocks of rows with all members' outputs, [predictors, outputs, rows], which the next block overwrites.

    Inputs that still need a `scaling` get it here, where they are in the cache.
    """
    edges = np.cumsum([each.count for each in members])
    widest = max(each.count * max([each.outputs, *each.hidden]) for each in members)
    block = max(64, BLOCK_VALUES // max(widest, inputs.shape[1]))
    for start in range(0, len(inputs), block):
        count = min(block, len(inputs) - start)
        if not start or count < block:
            fed = np.ones((inputs.shape[1] + 1, count))
            outputs = np.empty((edges[-1], members[0].outputs, count))
            passes = [each.forward_pass(count) for each in members]
            places = np.split(outputs, edges[:-1])
        rows = slice(start, start + count)
        fed[:-1] = inputs[rows].T
        if scaling:
            fed[:-1] -= scaling.mean[:, None]
            fed[:-1] /= scaling.scale[:, None]
        for write, own in zip(passes, places, strict=True):
            write(fed, own)
        yield rows, outputs
