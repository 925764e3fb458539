from dataclasses import replace

import numpy as np
import pytest

from wdgui.engine import loop
from wdgui.engine.callbacks import Outcome
from wdgui.engine.curve import CurveRecorder


def test_the_path_without_xla_gives_the_same_networks(problem, monkeypatch):
    compiled = problem.trained(40, decay=0.01, patience=10).state.networks
    monkeypatch.setattr(loop, "xla_works", lambda: False)
    plain = problem.trained(40, decay=0.01, patience=10).state.networks
    np.testing.assert_allclose(plain.point.weights, compiled.point.weights, atol=1e-10)
    np.testing.assert_array_equal(plain.epoch, compiled.epoch)


def test_each_network_can_have_a_sample_of_its_own(problem):
    rng = np.random.default_rng(1)
    inputs, targets = rng.normal(size=(7, 30, 2)), rng.normal(size=(7, 30, 1))
    own = replace(problem, inputs=inputs, targets=targets).trained(30).state.networks.point.weights
    for network in (1, 6):
        shared = replace(problem, inputs=inputs[network], targets=targets[network]).trained(30)
        np.testing.assert_allclose(own[network], shared.state.networks.point.weights[network], atol=1e-10)


def test_early_stopping_keeps_the_lowest_validation_error_and_waits_its_patience(problem):
    population = problem.population(patience=20)
    path = np.array([population.state.networks.point.weights.copy() for _ in population.train(5000, chunk=1)])
    errors = np.array([problem.error(weights, problem.held_out) for weights in path])
    networks, stopping = population.state.networks, population.state.callbacks[0]
    assert (networks.outcome == Outcome.EARLY_STOP).all()
    np.testing.assert_array_equal(stopping.best_epoch, errors.argmin(axis=0))
    np.testing.assert_array_equal(networks.epoch, stopping.best_epoch + 20)
    np.testing.assert_array_equal(stopping.best.weights, path[stopping.best_epoch, np.arange(7)])
    for network, weights in enumerate(stopping.best.weights):
        np.testing.assert_allclose(stopping.best.fit_gradient[network], problem.gradient(weights, network, 0))


def test_a_tolerance_ends_training_and_zero_runs_the_exact_count(problem):
    assert (problem.trained(3000, decay=0.02, tolerance=1e-5).state.networks.outcome == Outcome.CONVERGED).all()
    assert (problem.trained(3000, decay=0.02).state.networks.epoch == 3000).all()


def test_the_curve_shows_errors_without_the_penalty(problem):
    population = problem.trained(333, decay=0.02)
    curve, weights = population.recorder.curve(""), population.state.networks.point.weights
    assert (curve.epochs[0], curve.epochs[-1]) == (0, 333)
    assert curve.training[-1] == pytest.approx(2 * problem.error(weights, ~problem.held_out).mean())
    assert curve.validation[-1] == pytest.approx(2 * problem.error(weights, problem.held_out).mean())
    assert curve.weight_norm[-1] == pytest.approx(np.linalg.norm(weights, axis=1).mean())


def test_a_long_curve_is_thinned():
    recorder = CurveRecorder(1)
    for first in range(0, 100_000, 500):
        recorder.add(first, np.ones((500, 4, 1)))
    epochs = recorder.curve("").epochs
    assert len(epochs) < 1000
    assert (np.diff(epochs) > 0).all()
    assert epochs[-1] == 99_999
