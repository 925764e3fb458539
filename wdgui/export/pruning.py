"""Small imitations of a model, made of its own parts: a few of its networks, or a few of their hidden units."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wdgui.model.members.member import Layer, Member
from wdgui.model.network import SOFTMAX, activate, with_ones

MOST_NETWORKS, MOST_UNITS, MOST_POOLED = 20, 64, 1000
LEAST_CHANCE = 1e-6  # where a probability is taken back through its activation
LEAST_NOVELTY = 1e-6  # the share of a unit's variance that those chosen leave: below it, weights would cancel


@dataclass(frozen=True, eq=False)
class Network(Member):
    """One predictor, given by its layers."""

    dense: tuple[Layer, ...]
    share: float = 1.0

    @classmethod
    def all_of(cls, member: Member) -> list["Network"]:
        return [
            cls(tuple(Layer(weights[place, None], activation) for weights, activation in member.layers))
            for place in range(member.count)
        ]

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self.dense

    @property
    def outputs(self) -> int:
        return self.dense[-1].weights.shape[1]

    def describe(self) -> str:
        return "a network"


def divergences(outputs: np.ndarray, wanted: np.ndarray, activation: str) -> np.ndarray:
    """Return each target's mean squared difference, or for classes the mean Kullback–Leibler divergence."""
    if activation != SOFTMAX:
        return np.mean((outputs - wanted) ** 2, axis=0)
    tiny = np.finfo(float).tiny
    return np.sum(wanted * (np.log(wanted + tiny) - np.log(outputs + tiny)), axis=1).mean(keepdims=True)


def subsets(networks: list[Network], inputs: np.ndarray, wanted: np.ndarray) -> Iterator[tuple[Network, ...]]:
    """Yield each network alone, and then ever larger committees, by forward selection."""
    yield from ((each,) for each in networks)
    left, activation = {each: each.predict(inputs) for each in networks}, networks[0].layers[-1].activation
    chosen, total = list[Network](), np.zeros_like(wanted)
    for count in range(1, min(len(networks), MOST_NETWORKS) + 1):
        misses = [divergences((total + each) / count, wanted, activation).sum() for each in left.values()]
        chosen.append(list(left)[np.argmin(misses)])
        total += left.pop(chosen[-1])
        yield tuple(replace(each, share=1 / count) for each in chosen)


def pruned(networks: list[Network], inputs: np.ndarray, wanted: np.ndarray) -> Iterator[Network]:
    """Yield a linear model, and networks of ever more units from those of one hidden layer, with new output weights."""
    output = networks[0].layers[-1].activation
    sums = _sums_for(wanted, output)
    yield Network((_fitted_layer(inputs, sums, output),))
    firsts = [each.layers[0] for each in networks if len(each.layers) == 2]
    for activation in dict.fromkeys(each.activation for each in firsts):
        units = np.vstack([each.weights[0] for each in firsts if each.activation == activation])[:MOST_POOLED]
        values = with_ones(inputs).T @ units.T
        activate(activation, values)
        order = list(_forward_selection(values, sums))
        for chosen in (order[:count] for count in range(1, len(order) + 1)):
            yield Network((Layer(units[None, chosen], activation), _fitted_layer(values[:, chosen], sums, output)))


def _sums_for(outputs: np.ndarray, activation: str) -> np.ndarray:
    """Invert an output activation."""
    if activation == "linear":
        return outputs
    chances = outputs.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    logs = np.log(chances)
    return logs - (logs.mean(axis=1, keepdims=True) if activation == SOFTMAX else np.log1p(-chances))


def _fitted_layer(fed: np.ndarray, sums: np.ndarray, activation: str) -> Layer:
    return Layer(np.linalg.lstsq(with_ones(fed).T, sums, rcond=LEAST_NOVELTY)[0].T[None], activation)


def _forward_selection(columns: np.ndarray, wanted: np.ndarray) -> Iterator[int]:
    """Yield the places of the columns that each explain most of what is left (orthogonal least squares)."""
    left = columns - columns.mean(axis=0)
    least = LEAST_NOVELTY * np.maximum(np.sum(left**2, axis=0), LEAST_NOVELTY * len(left))
    for _ in range(MOST_UNITS):
        squares = np.sum(left**2, axis=0)
        gains = np.sum((wanted.T @ left) ** 2, axis=0) / np.where(squares > least, squares, np.inf)
        if not gains.any():
            return
        best = int(gains.argmax())
        yield best
        left -= np.outer(left[:, best], left[:, best] @ left / squares[best])
