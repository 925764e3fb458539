import numpy as np

from wdgui.engine.estimates import norm_ratio, regression_slope


def test_the_estimates_in_closed_form():
    weights = np.array([[3.0, 4.0]] * 4)
    gradients = np.array([[-0.6, -0.8], [4.0, -3.0], [0.6, 0.8], [-1.0, 0.0]])
    np.testing.assert_allclose(norm_ratio(gradients, weights), [0.1, 0.5, 0.1, 0.1])
    np.testing.assert_allclose(regression_slope(gradients, weights), [0.1, 0, 0, 0.06])


def test_both_recover_the_decay_of_a_converged_network(problem):
    point = problem.trained(3000, decay=0.02).state.networks.point
    for estimate in (norm_ratio, regression_slope):
        np.testing.assert_allclose(estimate(point.fit_gradient, point.weights), 0.02, rtol=1e-3)
