"""One suite for every update rule, and a scalar reference for those that have one."""

import numpy as np
import pytest

from wdgui.engine.callbacks import Outcome
from wdgui.settings import OPTIMIZERS

every_rule = pytest.mark.parametrize("rule", OPTIMIZERS)
TAKES_BACK = {"rprop": False, "rprop-1993": True}


def scalar_rprop(weights, gradient_at, epochs, takes_back):
    weights = list(weights)
    steps, slopes, moves = ([value] * len(weights) for value in (0.03, 0.0, 0.0))
    for _ in range(epochs):
        for index, slope in enumerate(gradient_at(np.array(weights))):
            if slope * slopes[index] < 0:
                steps[index] = max(steps[index] * 0.5, 1e-6)
                moves[index] = -moves[index] if takes_back else 0.0
                slopes[index] = 0.0
            else:
                if slope * slopes[index] > 0:
                    steps[index] = min(steps[index] * 1.2, 50.0)
                moves[index] = -np.sign(slope) * steps[index]
                slopes[index] = slope
            weights[index] += moves[index]
    return weights


@pytest.mark.parametrize("rule", TAKES_BACK)
def test_rprop_agrees_with_a_scalar_implementation(problem, rule):
    trained = problem.trained(60, rule=rule, decay=0.01).state.networks.point.weights
    for network, first in enumerate(problem.weights):
        expected = scalar_rprop(first, lambda w, n=network: problem.gradient(w, n, 0.01), 60, TAKES_BACK[rule])
        np.testing.assert_allclose(trained[network], expected, atol=1e-10)


@pytest.mark.parametrize("rule", TAKES_BACK)
def test_rprop_steps_stay_within_their_limits(rule):
    state = OPTIMIZERS[rule].load()(np.array([[45.0, 1.5e-6]]), np.ones((1, 2)))
    np.testing.assert_allclose(state.change(np.array([[1.0, -1.0]]))[0].step, [[50, 1e-6]])


@every_rule
def test_epoch_zero_only_measures(problem, rule):
    point = problem.trained(0, rule=rule, decay=0.1).state.networks.point
    np.testing.assert_array_equal(point.weights, problem.weights)
    np.testing.assert_allclose(point.fit, problem.error(problem.weights, ~problem.held_out))


@every_rule
def test_a_stationary_point_of_the_penalised_objective_is_reached(problem, rule):
    decays = np.linspace(0.01, 0.04, 7)
    weights = problem.trained(5000, rule=rule, decay=decays[:, None]).state.networks.point.weights
    for network, decay in enumerate(decays):
        assert np.linalg.norm(problem.gradient(weights[network], network, decay)) < 1e-3
        assert np.linalg.norm(problem.gradient(weights[network], network, 0)) > 1e-2


@every_rule
def test_a_network_in_a_population_agrees_with_itself_alone(problem, rule):
    decays = np.logspace(-4, -1, 7)[:, None]
    together = problem.trained(40, rule=rule, decay=decays).state.networks.point.weights
    for network in (0, 6):
        alone = problem.trained(40, rule=rule, decay=decays[network], members=[network])
        np.testing.assert_allclose(alone.state.networks.point.weights[0], together[network], atol=1e-7)


@every_rule
def test_the_length_of_the_chunks_changes_nothing(problem, rule):
    def result(chunk):
        population = problem.trained(600, chunk, rule=rule, decay=1e-3, patience=240, tolerance=1e-5)
        # A stopped network's rule runs idle until its tile ends, so that state is no part of the result.
        state = population.state
        return [state.networks, state.callbacks, vars(population.recorder.curve(""))]

    expected = result(512)
    assert len(set(expected[0].epoch)) > 1
    for chunk in (1, 37, None):
        np.testing.assert_equal(result(chunk), expected)


@every_rule
@pytest.mark.parametrize("weight", [np.nan, 1e200])
def test_a_diverging_network_is_reported_and_spoils_no_other(problem, rule, weight):
    healthy = problem.trained(50, rule=rule).state.networks.point.weights
    problem.weights[2] = weight
    population = problem.trained(50, rule=rule)
    networks, others = population.state.networks, np.arange(7) != 2
    np.testing.assert_array_equal(networks.outcome == Outcome.DIVERGED, ~others)
    np.testing.assert_array_equal(networks.point.weights[others], healthy[others])
    assert population.recorder.curve("").training[-1] == pytest.approx(2 * networks.point.fit[others].mean())
