import numpy as np
import pytest
import tensorflow as tf
from scipy.special import softmax

from wdgui.engine.objective import Objective, Rows
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.members import Committee
from wdgui.model.network import Architecture, with_ones

RNG = np.random.default_rng(0)
INPUTS, LABELS = RNG.normal(size=(30, 2)), RNG.integers(3, size=30)


def objective(architecture):
    shares = tf.constant(np.full((1, 30), 1 / 30))
    rows = Rows(tf.constant(with_ones(INPUTS)), tf.constant(np.eye(3)[LABELS].T), shares, shares)
    return Objective(architecture, rows, 0, Categorical())


def slopes(function, weights):
    steps = 1e-6 * np.eye(weights.size)
    return np.array([(function(weights + step) - function(weights - step)) / 2e-6 for step in steps])


@pytest.mark.parametrize("hidden", [(4,), (3, 2)])
def test_the_error_is_the_cross_entropy_and_its_gradient_matches_finite_differences(hidden):
    architecture = Architecture(2, hidden, 3, output_activation="softmax")
    weights = RNG.normal(size=(1, architecture.size))

    def cross_entropy(weights):
        probabilities = softmax(Committee(Architecture(2, hidden, 3), weights).each_output(INPUTS)[0], axis=1)
        np.testing.assert_allclose(Committee(architecture, weights).each_output(INPUTS)[0], probabilities)
        return -np.log(probabilities[np.arange(30), LABELS]).mean()

    point = objective(architecture).at(tf.constant(weights))
    assert float(point.fit[0]) == pytest.approx(cross_entropy(weights))
    np.testing.assert_allclose(point.fit_gradient[0], slopes(cross_entropy, weights), atol=1e-8)


def test_without_hidden_units_gauss_newton_is_the_hessian():
    measured, weights = objective(Architecture(2, (), 3, output_activation="softmax")), RNG.normal(size=(1, 9))
    hessian = slopes(lambda weights: measured.at(tf.constant(weights)).fit_gradient[0].numpy(), weights)
    np.testing.assert_allclose(measured.gauss_newton(tf.constant(weights))[0], hessian, atol=1e-8)


def test_huge_sums_leave_the_error_finite():
    point = objective(Architecture(2, (), 3, output_activation="softmax")).at(tf.constant(RNG.normal(0, 1e4, (1, 9))))
    assert 1000 < float(point.fit[0]) < np.inf
    assert np.isfinite(point.fit_gradient).all()
