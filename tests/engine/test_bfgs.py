import numpy as np
import pytest
import tensorflow as tf

from wdgui.engine.objective import Objective, Rows
from wdgui.engine.rules.bfgs import MOST_GROWTH, Bfgs
from wdgui.model.network import with_ones


def test_an_update_is_the_textbooks_on_a_scaled_matrix(problem):
    decay, (count, size) = 0.3, problem.weights.shape
    roots = np.random.default_rng(1).normal(size=(count, size, size))
    inverses = (np.eye(size) + roots @ roots.swapaxes(1, 2) / size) * np.geomspace(0.02, 1, count)[:, None, None]
    shares = [tf.constant(mask / mask.sum(axis=1, keepdims=True)) for mask in (~problem.held_out, problem.held_out)]
    rows = Rows(tf.constant(with_ones(problem.inputs)), tf.constant(problem.targets.T), *shares)
    objective = Objective(problem.architecture, rows, tf.constant(np.full((count, size), decay)))
    before = Bfgs(tf.constant(inverses), tf.constant(np.full(count, 0.1)))
    state, point = before.update(objective.at(tf.constant(problem.weights)), objective)
    scalings = []
    for network, (weights, inverse) in enumerate(zip(problem.weights, inverses, strict=True)):
        gradient = problem.gradient(weights, network, decay)
        s = -0.1 * inverse @ gradient
        y = problem.gradient(weights + s, network, decay) - gradient
        scalings.append(np.clip(s @ np.linalg.solve(inverse, s) / (s @ y), 1, MOST_GROWTH))
        left = np.eye(size) - np.outer(s, y) / (s @ y)
        expected = left @ (scalings[-1] * inverse) @ left.T + np.outer(s, s) / (s @ y)
        np.testing.assert_allclose(state.inverse[network], expected, atol=1e-9)
        assert point.weights[network].numpy() == pytest.approx(weights + s)
    assert {1, MOST_GROWTH} < set(scalings)
