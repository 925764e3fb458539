"""Wide networks: the engine's pass against the dense layers that predict, and AdamW against its formulas."""

import numpy as np
import pytest
import tensorflow as tf

from wdgui.engine.batches import Batches
from wdgui.engine.loop import State
from wdgui.engine.population import Population, unmeasured
from wdgui.engine.rules.adam import AdamW
from wdgui.engine.wide import WideObjective
from wdgui.model.likelihoods import GAUSSIAN
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.members import WideCommittee
from wdgui.model.members.wide import WideArchitecture

RNG = np.random.default_rng(0)
INPUTS, TARGETS, SHARES = RNG.normal(size=(12, 2)), np.eye(3)[np.arange(12) % 3], RNG.random(12)


@pytest.mark.parametrize(("likelihood", "output"), [(GAUSSIAN, "linear"), (Categorical(), "softmax")])
def test_the_gradient_is_that_of_the_dense_layers_by_finite_differences(likelihood, output):
    shape = WideArchitecture(2, (4, 3), 3, "silu", output, features=3)
    weights = np.random.default_rng(1).normal(size=(1, shape.size))
    marks = np.zeros((1, 12), bool)
    batches = Batches.of(INPUTS, TARGETS, ~marks, marks, 12, float)._replace(inputs=np.c_[INPUTS, np.ones(12)])
    objective = WideObjective(shape, batches._replace(targets=TARGETS), 0 * weights, likelihood)
    pieces, losses = objective.on_batch(objective.split(tf.constant(weights)), tf.range(12), tf.constant(SHARES[None]))

    def row_losses(weights):
        outputs = WideCommittee(shape, weights).each_output(INPUTS)
        by_output = (outputs - TARGETS) ** 2 / 2 if output == "linear" else -TARGETS * np.log(outputs)
        return by_output.sum(axis=2)

    np.testing.assert_allclose(losses, row_losses(weights), rtol=1e-5, atol=1e-6)
    nudges = 1e-6 * np.eye(shape.size)
    expected = (row_losses(weights + nudges) - row_losses(weights - nudges)) @ SHARES / 2e-6
    for fixed in shape.parts(np, expected)[:4]:
        assert fixed.all()
        fixed[:] = 0
    np.testing.assert_allclose(objective.join(pieces)[0], expected, rtol=1e-4, atol=1e-4)


def test_with_no_gain_a_network_is_its_linear_path():
    shape = WideArchitecture(2, (4, 4), 3, "silu", features=2)
    weights = np.random.default_rng(2).normal(size=shape.size)
    parts, far = shape.parts(np, weights), 1000 * INPUTS
    parts.gain[:] = 0
    expected = far @ parts.path[:, :-1].T + parts.path[:, -1]
    np.testing.assert_allclose(WideCommittee(shape, weights[None]).predict(far), expected, rtol=1e-8)


def test_adamw_agrees_with_its_formulas(problem):
    w, mean, square = problem.weights[0], 0, 0
    for step in range(10):
        gradient, rate = problem.gradient(w, 0, 0), 0.05 * np.interp(step, [0, 2, 10], [0, 1, 0])
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        scaled = mean / (1 - 0.9 ** (step + 1)) / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8)
        w = w - rate * (scaled + 2 * 0.3 * w)
    first, held_out = problem.weights[:1], problem.held_out[:1]
    state = State(unmeasured(first, 0.3), AdamW.init(first, rate=0.05, horizon=10), ())
    population = Population(problem.architecture, problem.inputs, problem.targets, ~held_out, held_out, state, 1, 22)
    list(population.train(10))
    np.testing.assert_allclose(population.point.weights[0], w, atol=1e-10)
