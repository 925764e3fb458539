import numpy as np
import pytest
import tensorflow as tf

from wdgui.engine.objective import Objective, Rows
from wdgui.model.members import Committee
from wdgui.model.network import ACTIVATIONS, Architecture, with_ones


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("hidden", "outputs"), [((4,), 1), ((3, 4, 2), 3), ((3, 1), 2)])
@pytest.mark.parametrize("samples", [(), (2,)], ids=["shared rows", "own rows"])
def test_errors_agree_with_numpy_and_gradients_with_finite_differences(activation, hidden, outputs, samples):
    rng, architecture = np.random.default_rng(1), Architecture(3, hidden, outputs, activation)
    inputs, targets = rng.normal(size=(*samples, 12, 3)), rng.normal(size=(*samples, 12, outputs))
    weights, decay = rng.normal(size=(2, architecture.size)), rng.uniform(0, 0.1, (2, architecture.size))
    training = np.arange(12) < [[9], [6]]
    shares = [mask / mask.sum(axis=1, keepdims=True) for mask in (training, ~training)]
    rows = Rows(*map(tf.constant, (with_ones(inputs), targets.swapaxes(-1, -2), *shares)))
    objective = Objective(architecture, rows, tf.constant(decay))
    point = objective.at(tf.constant(weights))

    def error(network, candidates, mask):
        x, y = (inputs[network], targets[network]) if samples else (inputs, targets)
        return ((Committee(architecture, candidates).each_output(x[mask]) - y[mask]) ** 2).sum(axis=(1, 2)) / (
            2 * mask.sum()
        )

    def value(network, candidates):
        return error(network, candidates, training[network]) + candidates**2 @ decay[network]

    nudges = 1e-6 * np.eye(architecture.size)
    for network, own in enumerate(weights[:, None]):
        np.testing.assert_allclose(point.fit[network], error(network, own, training[network]))
        np.testing.assert_allclose(point.validation[network], error(network, own, ~training[network]))
        np.testing.assert_allclose(objective.value(point)[network], value(network, own))
        slopes = (value(network, own + nudges) - value(network, own - nudges)) / 2e-6
        np.testing.assert_allclose(objective.gradient(point)[network], slopes, rtol=1e-6, atol=1e-7)
