"""What follows from a job's size, and the short cuts for very wide tables."""

import numpy as np
import pytest

from wdgui.data.samples import Samples
from wdgui.methods.sizes import PopulationSize
from wdgui.model.baselines import ridge
from wdgui.model.likelihoods import GAUSSIAN
from wdgui.model.members.pls import PartialLeastSquares
from wdgui.model.network import Architecture
from wdgui.settings.offers import BFGS, LBFGS, LM, RPROP


def size(inputs, hidden, rows, networks=10):
    return PopulationSize(Architecture(inputs, (hidden,), 1), networks, rows)


def test_early_stopping_takes_small_steps_only_where_a_network_can_overtrain():
    assert size(7, 8, 800).stopping_optimizer() is RPROP
    assert size(7, 8, 8000).stopping_optimizer() is None


def test_a_huge_network_on_few_rows_keeps_no_history():
    assert size(5000, 8, 400).best_optimizer() is RPROP
    assert size(500, 8, 400).best_optimizer() is LBFGS


@pytest.mark.parametrize(
    ("job", "optimizer", "inputs"),
    [
        (size(3, 24, 500), BFGS, 8),
        (size(9, 24, 500), LBFGS, 16),
        (size(1, 24, 500), BFGS, 2),
        (size(3, 100, 500), BFGS, 3),
        (size(3, 8, 500), LM, 3),
        (size(3, 8, 50_000), RPROP, 3),
        (size(3, 8, 500, networks=160), RPROP, 3),
        (size(5000, 2, 500), RPROP, 5000),
    ],
)
def test_inputs_are_padded_only_where_that_is_cheap(job, optimizer, inputs):
    assert job.padded(optimizer).inputs == inputs


def test_brief_stages_share_a_loop_from_9_to_32_inputs():
    assert {size(inputs, 24, 500).padded(LBFGS, epochs=800).inputs for inputs in range(9, 33)} == {32}
    assert size(9, 24, 500).padded(LBFGS, epochs=5000).inputs == 16
    assert size(9, 24, 3000).padded(LBFGS, epochs=800).inputs == 16
    assert size(9, 8, 500).padded(BFGS, epochs=800).inputs == 16


def test_ridge_on_more_inputs_than_rows_equals_that_on_their_rotation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 6)) @ rng.normal(size=(6, 30)) + 0.1 * rng.normal(size=(40, 30))
    y = x[:, :2] + rng.normal(size=(40, 2))
    x, y, rotation = x - x.mean(axis=0), y - y.mean(axis=0), np.linalg.qr(rng.normal(size=(90, 30)))[0]
    np.testing.assert_allclose(ridge.by_leave_one_out(x @ rotation.T, y), rotation @ ridge.by_leave_one_out(x, y))


def test_partial_least_squares_is_tried_only_where_a_plain_line_would_overfit():
    assert PartialLeastSquares.orders(rows=500, inputs=80)
    assert not PartialLeastSquares.orders(rows=5000, inputs=80)


def test_partial_least_squares_shares_its_components_between_orders_without_changing_them(fixed_run):
    rng = np.random.default_rng(0)
    x, folds = rng.normal(size=(60, 25)), np.arange(60) % 3 == np.arange(3)[:, None]
    y, weights = x[:, :2] + rng.normal(size=(60, 2)), rng.uniform(0.5, 2, 60)
    samples, orders = Samples(x, y, fixed_run.dataset.grouping.take(np.arange(60)), weights), (1, 4, 8)
    for order, found in zip(orders, PartialLeastSquares.cross_validate(GAUSSIAN, samples, folds, orders), strict=True):
        for fold, predicted in zip(folds, found, strict=True):
            alone = PartialLeastSquares.fit(GAUSSIAN, x[~fold], y[~fold], weights[~fold], order)
            np.testing.assert_allclose(predicted, alone.predict(x[fold]))
