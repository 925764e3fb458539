import numpy as np
import pytest

from wdgui.data.steps.preparation import Indicators, Preparation
from wdgui.model.committee import Model
from wdgui.model.extent import Extent


def extent_of(inputs, bundles=None, categories=()):
    model = Model(None, None, None, (), Preparation(categories=categories))
    return Extent.of(model, inputs, np.arange(len(inputs)) if bundles is None else bundles)


def pulses(rng, count):
    times = np.linspace(0, 1, 200)
    shapes = np.exp(-(((times - rng.uniform(0.3, 0.6, (count, 1))) / 0.1) ** 2))
    return rng.uniform(1, 3, (count, 1)) * shapes + 0.01 * rng.normal(size=shapes.shape)


ORDINARY = {
    "one input": lambda rng, count: rng.random((count, 1)),
    "500 inputs": lambda rng, count: rng.normal(size=(count, 500)),
    "heavy tails": lambda rng, count: np.exp(2 * rng.normal(size=(count, 60))),
    "waveforms": pulses,
}


@pytest.mark.parametrize("rows", [1000, 3000])
@pytest.mark.parametrize("kind", ORDINARY)
def test_about_one_ordinary_row_in_a_hundred_is_flagged(kind, rows):
    rng = np.random.default_rng(0)
    assert 0.003 < extent_of(ORDINARY[kind](rng, rows)).outside(ORDINARY[kind](rng, 4000)).mean() < 0.02


def test_a_gap_inside_the_range_is_flagged():
    values = np.random.default_rng(0).random((400, 1))
    extent = extent_of(values[np.abs(values[:, 0] - 0.5) > 0.1])
    assert extent.outside(np.array([[0.2], [0.5], [0.8], [1.2]])).tolist() == [False, True, False, True]


def test_one_wild_input_among_500_is_flagged_and_so_is_a_changed_constant():
    inputs = np.random.default_rng(0).normal(size=(600, 500))
    inputs[:, 0] = 0.1
    rows = np.tile(inputs[0] / 2, (5, 1))
    rows[:, 0], rows[1, 9], rows[2, 0], rows[3, 9], rows[4, 9] = 0.1, 9, 0.101, 1e300, np.nan
    assert extent_of(inputs).outside(rows).tolist() == [False, True, True, True, False]


def test_a_spike_within_each_samples_range_is_flagged():
    curves = pulses(np.random.default_rng(0), 500)
    rows = curves[[0, 0]]
    rows[1, 90] = 0.1 if rows[1, 90] > 1.5 else 2.9
    assert extent_of(curves).outside(rows).tolist() == [False, True]


def test_twins_do_not_make_new_groups_look_far():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(200), 5)
    inputs = rng.normal(size=(200, 3))[groups] + 1e-3 * rng.normal(size=(1000, 3))
    assert extent_of(inputs, groups).outside(rng.normal(size=(2000, 3))).mean() < 0.03


def test_a_category_at_a_value_that_only_another_had_is_flagged():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=600)
    inputs = np.column_stack([codes, rng.random(600) + (codes == 1)])
    extent = extent_of(inputs, categories=(Indicators(0, np.arange(3), np.full(3, 1 / 3)),))
    assert extent.outside(np.array([[0, 0.5], [0, 1.5], [1, 1.5]])).tolist() == [False, True, False]
