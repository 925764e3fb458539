import numpy as np
import pytest

from wdgui.model.members import Committee
from wdgui.model.members.ensemble import Ensemble
from wdgui.model.network import Architecture
from wdgui.model.threads import in_parts

FUNCTIONS = {
    "linear": lambda z: z,
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: z * (z > 0),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}


def by_hand(shape, weights, values):
    names = [shape.activation] * len(shape.hidden) + [shape.output_activation]
    for name, (units, fed) in zip(names, shape.shapes, strict=True):
        layer, weights = weights[: units * fed].reshape(units, fed), weights[units * fed :]
        values = FUNCTIONS[name](values @ layer[:, :-1].T + layer[:, -1])
    return values


@pytest.mark.parametrize("output", ["linear", "sigmoid", "softmax"])
def test_mean_and_variance_are_those_of_the_networks_taken_one_by_one(output):
    rng = np.random.default_rng(0)
    kinds = [((16,), "tanh", 5, 0.3), ((4, 3), "relu", 2, 0.2), ((16,), "tanh", 3, 0.1), ((), "tanh", 1, 0.2)]
    committees = []
    for hidden, activation, count, share in [*kinds, ((2,), "sigmoid", 1, 0.2)]:
        shape = Architecture(3, hidden, 2, activation, output)
        committees.append(Committee(shape, rng.normal(size=(count, shape.size)).astype(np.float32), share))
    unused = Committee(shape, np.full((1, shape.size), np.nan), 0.0)
    inputs = rng.normal(size=(1234, 3))
    inputs[7, 1] = np.nan
    outputs = [by_hand(each.architecture, weights, inputs) for each in committees for weights in each.weights]
    shares = [each.share / len(each.weights) for each in committees for _ in each.weights]
    expected = np.average(outputs, axis=0, weights=shares)
    mean, variance = Ensemble([unused, *committees]).moments(inputs)
    np.testing.assert_allclose(mean, expected, atol=1e-12, rtol=0)
    np.testing.assert_allclose(variance, np.average((outputs - expected) ** 2, axis=0, weights=shares), atol=1e-11)
    assert np.isnan(mean[7]).all()


@pytest.mark.parametrize("count", [0, 1, 50_001])
def test_parts_come_back_in_order(count):
    rows = np.arange(2.0 * count).reshape(count, 2)
    doubled, first = in_parts(lambda part: (2 * part, part[:, 0]), rows)
    np.testing.assert_array_equal(doubled, 2 * rows)
    np.testing.assert_array_equal(first, rows[:, 0])
