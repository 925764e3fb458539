"""L-BFGS, Levenberg–Marquardt and the evidence, against plain NumPy and SciPy."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.optimize import minimize

from wdgui.engine.evidence import FIRST_EPOCH, Reestimation
from wdgui.engine.loop import State
from wdgui.engine.objective import Objective, Rows
from wdgui.engine.population import Population
from wdgui.engine.rules.lbfgs import MEMORY, Lbfgs
from wdgui.model.members import Committee
from wdgui.model.network import Architecture, with_ones


def jacobian(architecture, weights, inputs):
    """Return [residuals, weights] by central differences."""
    nudges = 1e-6 * np.eye(len(weights))
    above, below = (Committee(architecture, weights + sign * nudges).each_output(inputs) for sign in (1, -1))
    return ((above - below) / 2e-6).reshape(len(weights), -1).T


@pytest.mark.parametrize("shape", [(2, (3,), 1), (3, (4, 3), 2, "sigmoid"), (2, (3, 1, 2), 3)])
def test_the_gauss_newton_matrix_agrees_with_finite_differences(shape):
    architecture, rng = Architecture(*shape), np.random.default_rng(0)
    inputs, weights = rng.normal(size=(12, architecture.inputs)), rng.normal(size=(3, architecture.size))
    training = rng.random((3, 12)) < 0.7
    shares = tf.constant(training / training.sum(axis=1, keepdims=True))
    rows = Rows(tf.constant(with_ones(inputs)), None, shares, None)
    found = Objective(architecture, rows, None).gauss_newton(tf.constant(weights))
    for matrix, network, used in zip(found, weights, training, strict=True):
        slopes = jacobian(architecture, network, inputs[used])
        np.testing.assert_allclose(matrix, slopes.T @ slopes / used.sum(), atol=1e-8)


def two_loops(pairs, gradient):
    direction, shares = -gradient, []
    for move, change in reversed(pairs):
        shares.insert(0, move @ direction / (move @ change))
        direction = direction - shares[0] * change
    move, change = pairs[-1]
    direction = direction * (move @ change) / (change @ change)
    for (move, change), share in zip(pairs, shares, strict=True):
        direction = direction + (share - change @ direction / (move @ change)) * move
    return direction


def test_the_lbfgs_direction_is_that_of_the_two_loop_recursion():
    rng, pairs = np.random.default_rng(0), []
    state = tf.nest.map_structure(tf.constant, Lbfgs.init(np.zeros((1, 40))))
    for count in range(2 * MEMORY + 3):
        move, gradient = rng.normal(size=(2, 40))
        change = -move if count % 7 == 5 else move * rng.uniform(0.5, 5, 40)  # negative curvature must be skipped
        pairs.append((move, change))
        state = state.remember(tf.constant(move[None]), tf.constant(change[None]))
        expected = two_loops([pair for pair in pairs[-MEMORY:] if pair[0] @ pair[1] > 0], gradient)
        np.testing.assert_allclose(state.direction(tf.constant(gradient[None]))[0], expected, atol=1e-10)


def test_a_levenberg_marquardt_step_solves_the_damped_equations(problem):
    before, after = (problem.trained(epochs, rule="lm", decay=0.01).state for epochs in (2, 3))
    taken = []
    for network, weights in enumerate(before.networks.point.weights):
        rows, damping = ~problem.held_out[network], before.rule.damping[network]
        slopes = jacobian(problem.architecture, weights, problem.inputs[rows])
        matrix = slopes.T @ slopes / rows.sum() + (0.02 + damping) * np.eye(len(weights))
        both = np.array([weights, weights - np.linalg.solve(matrix, problem.gradient(weights, network, 0.01))])
        taken.append(np.argmin(problem.error(both, rows) + 0.01 * (both**2).sum(axis=1)))
        np.testing.assert_allclose(after.networks.point.weights[network], both[taken[-1]], atol=1e-7)
        assert after.rule.damping[network] == pytest.approx(damping / 3 if taken[-1] else damping * 4)
    assert any(taken)


@pytest.mark.parametrize("rule", ["lbfgs", "lm"])
def test_the_minimum_is_the_one_that_scipy_finds(problem, rule):
    # Gauss–Newton converges only linearly along these networks' flat valleys.
    trained = problem.trained(4000 if rule == "lm" else 300, rule=rule, decay=0.02).state.networks.point.weights
    for network, first in enumerate(problem.weights):

        def value(weights, network=network):
            return problem.error(weights[None], ~problem.held_out[network])[0] + 0.02 * weights @ weights

        best = minimize(value, first, jac=lambda w, n=network: problem.gradient(w, n, 0.02), tol=1e-10)
        assert value(trained[network]) == pytest.approx(best.fun, rel=1e-7)


def reestimated(problem, epochs):
    networks, rule, _ = problem.trained(0, rule="lm", decay=1e-3).state
    state, held_out = State(networks, rule, (Reestimation.init(networks.point),)), problem.held_out
    population = Population(problem.architecture, problem.inputs, problem.targets, ~held_out, held_out, state)
    list(population.train(epochs))
    return population.state.networks.point.weights, population.state.networks.decay[:, 0], population.state.callbacks[0]


def mackay(problem, network, weights, decay):
    """Return γ, and the λ that follows from it."""
    rows = ~problem.held_out[network]
    slopes, count = jacobian(problem.architecture, weights, problem.inputs[rows]), rows.sum()
    inverse = np.linalg.inv(slopes.T @ slopes + 2 * count * decay * np.eye(len(weights)))
    gamma = len(weights) - 2 * count * decay * np.trace(inverse)
    noise = 2 * count * problem.error(weights[None], rows)[0] / (len(slopes) - gamma)
    return gamma, gamma * noise / (2 * count * weights @ weights)


@pytest.mark.parametrize("targets", [1, 2])
def test_the_evidence_takes_mackays_step_and_ends_at_its_fixed_point(problem, targets):
    if targets == 2:
        problem.architecture, problem.targets = (
            Architecture(2, (3,), 2),
            problem.targets + np.sin([0, 1] * problem.inputs),
        )
        problem.weights = np.random.default_rng(0).uniform(-0.3, 0.3, (7, problem.architecture.size))
    weights, decay, state = reestimated(problem, FIRST_EPOCH)
    for network in range(7):
        expected = mackay(problem, network, weights[network], 1e-3)
        assert (state.gamma[network], decay[network]) == pytest.approx(expected, rel=1e-6)
    weights, decay, state = reestimated(problem, 300)
    for network in range(7):
        expected = mackay(problem, network, weights[network], decay[network])
        assert (state.gamma[network], decay[network]) == pytest.approx(expected, rel=1e-3)
        assert np.linalg.norm(problem.gradient(weights[network], network, decay[network])) < 1e-4
