"""The learning laws on mini-batches, against calculations by hand."""

import numpy as np
import pytest

from wdgui.engine.batches import Batches
from wdgui.engine.loop import State
from wdgui.engine.population import Population, unmeasured
from wdgui.model.network import Architecture
from wdgui.settings import OPTIMIZERS


def trained(architecture, inputs, targets, held_out, weights, rule, epochs, batch, decay=0.0, **options):
    state = State(unmeasured(weights, decay), OPTIMIZERS[rule].load().init(weights, **options), ())
    population = Population(architecture, inputs, targets, ~held_out, held_out, state, batch_size=batch)
    list(population.train(epochs))
    return population.state.networks.point


@pytest.mark.parametrize(("momentum", "shrinkage"), [(0.15, 0), (0, 0.01)])
def test_the_slides_laws_agree_with_a_hand_calculation(momentum, shrinkage):
    """Δw = ηδo + μΔw, and Δw = ηδo − λw, on one curve and a chain of two sigmoid units."""
    x, t, rate = 0.8, 0.25, 0.3
    w, last = np.array([0.5, -0.2, 0.7, 0.1]), np.zeros(4)
    case = (Architecture(1, (1,), 1, "sigmoid", "sigmoid"), np.array([[x]]), np.array([[t]]), np.zeros((1, 1), bool))
    first = w[None].copy()
    for updates in (1, 2):
        h = 1 / (1 + np.exp(-(w[0] * x + w[1])))
        o = 1 / (1 + np.exp(-(w[2] * h + w[3])))
        outer = (t - o) * o * (1 - o)
        inner = outer * w[2] * h * (1 - h)
        last = rate * np.array([inner * x, inner, outer * h, outer]) + momentum * last - shrinkage * w
        w = w + last
        point = trained(*case, first, "sgd", updates, 1, shrinkage / (2 * rate), rate=rate, momentum=momentum)
        np.testing.assert_allclose(point.weights[0], w, rtol=1e-12)


def test_adam_agrees_with_its_formulas(problem):
    w, mean, square = problem.weights[0], 0, 0
    for step in range(6):
        gradient = problem.gradient(w, 0, 0.01)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        rate = 0.05 * (0.003 + 0.997 * (1 + np.cos(np.pi * min(step / 4, 1))) / 2)
        w = w - rate * mean / (1 - 0.9 ** (step + 1)) / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8)
    case = (problem.architecture, problem.inputs, problem.targets, problem.held_out[:1], problem.weights[:1])
    point = trained(*case, "adam", 6, 22, 0.01, rate=0.05, horizon=4)
    np.testing.assert_allclose(point.weights[0], w, atol=1e-10)
    np.testing.assert_allclose(point.validation, problem.error(w[None], problem.held_out[:1]))


@pytest.mark.parametrize("batch", [1, 2, 11])
def test_an_epoch_meets_each_training_row_once_and_no_other(problem, batch):
    """With a tiny rate the updates add up to the gradient over the training rows, whatever their order."""
    problem.targets[problem.held_out[0]] = 1e6
    case = (problem.architecture, problem.inputs, problem.targets, problem.held_out[:1], problem.weights[:1])
    for epochs in (1, 3):
        moved = trained(*case, "sgd", epochs, batch, rate=1e-8).weights[0] - problem.weights[0]
        np.testing.assert_allclose(moved / (1e-8 * epochs * 22 / batch), -problem.gradient(case[4][0], 0, 0), atol=1e-5)


def test_a_row_of_weight_two_counts_as_two_rows(problem):
    weights, held_out, first = 1 + np.arange(30) % 2, problem.held_out[:1], problem.weights[:1]
    state = State(unmeasured(first, 0.0), OPTIMIZERS["sgd"].load().init(first, rate=1e-8), ())
    rows = problem.inputs, problem.targets, ~held_out, held_out
    population = Population(problem.architecture, *rows, state, batch_size=11, row_weights=weights)
    list(population.train(1))
    nudged, training = first + 1e-30j * np.eye(first.size), ~held_out * weights
    gradient = problem.error(nudged, training).imag / 1e-30 * training.sum() / (22 * weights.mean())
    np.testing.assert_allclose((population.point.weights - first)[0] / 2e-8, -gradient, atol=1e-5)
    np.testing.assert_allclose(population.point.validation, problem.error(first, held_out * weights), rtol=1e-6)


def test_batches_mix_a_sorted_file():
    rows, training = np.arange(1000.0)[:, None], np.arange(1000)[None] < 900
    batches = Batches.of(rows, rows, training, ~training, 100, np.float32)
    met = batches.targets[batches.training[0, : batches.count * batches.size], 0].reshape(9, 100)
    checked = batches.targets[batches.validation[batches.validation >= 0], 0]
    assert sorted(met.ravel()) == list(range(900))
    assert (np.ptp(met, axis=1) > 700).all()
    assert sorted(checked) == list(range(900, 1000))
    np.testing.assert_array_equal(batches.inputs[:1000, 0], batches.targets[:1000, 0])
