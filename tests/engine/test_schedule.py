import numpy as np
import pytest
import tensorflow as tf

from wdgui.engine.population import Population
from wdgui.engine.schedule import Schedule
from wdgui.settings.stages import SLIDES_STAGES, Stage, StagePlan

PLAN = StagePlan((Stage(6, 4, 0.5), Stage(17, 5, 0.8)), start=0.3, floor=0.004)
CHECKS = {6: 0.5, 10: 0.5, 14: 0.5} | dict.fromkeys(range(17, 200, 5), 0.8)


def by_hand(norms, always):
    """Return PLAN's λ after each epoch, from ‖W‖ after each."""
    lambda_, last, course = PLAN.start, norms[2], []
    for epoch, norm in enumerate(norms):
        if epoch in CHECKS:
            if always or norm <= last:
                lambda_ = max(lambda_ * CHECKS[epoch], PLAN.floor)
            last = norm
        course.append(lambda_)
    return course


def scheduled(problem, always, members=slice(None)):
    state = problem.population(decay=PLAN.start, members=members).state
    held_out = problem.held_out[members]
    state = state._replace(callbacks=(*state.callbacks, Schedule.init(len(held_out), PLAN, always)))
    return Population(problem.architecture, problem.inputs, problem.targets, ~held_out, held_out, state)


@pytest.mark.parametrize(("stage", "steps"), list(zip(SLIDES_STAGES, (57, 57, 57, 569), strict=True)))
def test_each_row_of_the_slides_reaches_the_floor_in_its_count_of_steps(stage, steps):
    state = Schedule.init(1, StagePlan((stage,), 2.5e-9, 1e-9), always=False)
    after, course = tf.function(Schedule.after, autograph=False), []
    state = after(tf.nest.map_structure(tf.constant, state), tf.constant([0]), tf.ones(1))
    for check in range(steps + 2):
        state = after(state, tf.constant([stage.first + check * stage.every]), tf.ones(1))
        course.append(float(state.lambda_()[0]))
    np.testing.assert_allclose(course[: steps - 1], 2.5e-9 * stage.ratio ** np.arange(1, steps), rtol=1e-13)
    assert course.index(1e-9) + 1 == state.steps[0, 0] == steps
    assert course[-1] == 1e-9


@pytest.mark.parametrize("always", [False, True])
def test_the_loop_lowers_lambda_as_a_hand_calculation_does(problem, always):
    population, norms, lambdas = scheduled(problem, always), [], []
    for _ in population.train(120, chunk=1):
        norms.append(np.linalg.norm(population.state.networks.point.weights, axis=1))
        lambdas.append(population.state.networks.decay.copy())
    expected = np.transpose([by_hand(course, always) for course in np.transpose(norms)])
    np.testing.assert_allclose(lambdas, np.repeat(expected[:, :, None], problem.architecture.size, 2), rtol=1e-12)
    np.testing.assert_allclose(population.recorder.curve("").lambda_, expected.mean(axis=1), rtol=1e-12)
    fastest = PLAN.fastest(np.arange(121))
    if always:
        np.testing.assert_allclose(expected[:, 0], fastest, rtol=1e-12)
        assert fastest[-1] == PLAN.floor
    else:
        assert (fastest[-1] < expected[-1]).all()
        assert (expected[-1] < PLAN.start).all()


def test_the_length_of_the_chunks_changes_nothing(problem):
    short, long = scheduled(problem, False), scheduled(problem, False)
    list(short.train(300, 7)), list(long.train(300, 200))
    np.testing.assert_equal(short.named_state(), long.named_state())
    np.testing.assert_equal(vars(short.recorder.curve("")), vars(long.recorder.curve("")))
