from dataclasses import dataclass

import numpy as np
import pytest

from wdgui.engine.callbacks import NEVER, Convergence, EarlyStopping
from wdgui.engine.loop import State
from wdgui.engine.population import Population, first_weights, unmeasured
from wdgui.model.network import Architecture
from wdgui.settings import OPTIMIZERS


@dataclass
class Problem:
    """Seven small networks in float64, with errors and gradients that owe nothing to the engine."""

    architecture: Architecture
    inputs: np.ndarray
    targets: np.ndarray
    held_out: np.ndarray
    weights: np.ndarray

    def population(self, rule="rprop", decay=0.0, patience=NEVER, tolerance=0.0, members=slice(None)):
        networks, held_out = unmeasured(self.weights[members], decay), self.held_out[members]
        callbacks = (EarlyStopping.init(networks.point, patience), Convergence.init(networks.point, tolerance))
        options = {"momentum": 0.9, "horizon": 4000} if OPTIMIZERS[rule].on_batches else {}
        state = State(networks, OPTIMIZERS[rule].load().init(networks.point.weights, **options), callbacks)
        batch_size = 22 if OPTIMIZERS[rule].on_batches else 0  # all training rows
        return Population(self.architecture, self.inputs, self.targets, ~held_out, held_out, state, 1, batch_size)

    def trained(self, epochs, chunk=None, **options):
        population = self.population(**options)
        list(population.train(epochs, chunk))
        return population

    def error(self, weights, rows):
        """Return SSE / 2M for each of [networks, weights], on the marked rows."""
        first, last = (layer.swapaxes(1, 2) for layer in self.architecture.layers(np, weights))
        hidden = np.tanh(self.inputs @ first[:, :-1] + first[:, -1:])
        residuals = hidden @ last[:, :-1] + last[:, -1:] - self.targets
        return ((residuals**2).sum(axis=2) * rows).sum(axis=1) / (2 * rows.sum(axis=-1))

    def gradient(self, weights, network, decay):
        """Differentiate by a complex step, which is exact to rounding."""
        nudged = weights + 1e-30j * np.eye(len(weights))
        return self.error(nudged, ~self.held_out[network]).imag / 1e-30 + 2 * decay * weights


@pytest.fixture
def problem():
    rng, architecture = np.random.default_rng(0), Architecture(2, (3,), 1)
    inputs = rng.normal(size=(30, 2))
    targets = np.tanh(inputs[:, :1] - inputs[:, 1:]) + 0.3 * rng.normal(size=(30, 1))
    held_out = rng.permuted(np.tile(np.arange(30) < 8, (7, 1)), axis=1)
    return Problem(architecture, inputs, targets, held_out, first_weights(architecture, 7, rng))
