import numpy as np
import pytest

from wdgui.model.model import Model
from wdgui.model.transforms.encoding import Encoding, Indicators
from wdgui.model.uncertainty.domain import TrainingDomain


def domain_of(inputs, groups=None, categories=()):
    model = Model(None, None, (Encoding(categories),), (), ())
    return TrainingDomain.of(model, inputs, np.arange(len(inputs)) if groups is None else groups)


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
    assert 0.003 < domain_of(ORDINARY[kind](rng, rows)).outside(ORDINARY[kind](rng, 4000)).mean() < 0.02


def test_a_gap_inside_the_range_is_flagged():
    values = np.random.default_rng(0).random((400, 1))
    domain = domain_of(values[np.abs(values[:, 0] - 0.5) > 0.1])
    assert domain.outside(np.array([[0.2], [0.5], [0.8], [1.2]])).tolist() == [False, True, False, True]


def test_one_wild_input_among_500_is_flagged_and_so_is_a_changed_constant():
    inputs = np.random.default_rng(0).normal(size=(600, 500))
    inputs[:, 0] = 0.1
    rows = np.tile(inputs[0] / 2, (5, 1))
    rows[:, 0], rows[1, 9], rows[2, 0], rows[3, 9], rows[4, 9] = 0.1, 9, 0.101, 1e300, np.nan
    assert domain_of(inputs).outside(rows).tolist() == [False, True, True, True, False]


def test_a_spike_within_each_samples_range_is_flagged():
    curves = pulses(np.random.default_rng(0), 500)
    rows = curves[[0, 0]]
    rows[1, 90] = 0.1 if rows[1, 90] > 1.5 else 2.9
    assert domain_of(curves).outside(rows).tolist() == [False, True]


def test_twins_do_not_make_new_groups_look_far():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(200), 5)
    inputs = rng.normal(size=(200, 3))[groups] + 1e-3 * rng.normal(size=(1000, 3))
    assert domain_of(inputs, groups).outside(rng.normal(size=(2000, 3))).mean() < 0.03


def test_a_category_at_a_value_that_only_another_had_is_flagged():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=600)
    inputs = np.column_stack([codes, rng.random(600) + (codes == 1)])
    domain = domain_of(inputs, categories=(Indicators(0, np.arange(3), np.full(3, 1 / 3)),))
    assert domain.outside(np.array([[0, 0.5], [0, 1.5], [1, 1.5]])).tolist() == [False, True, False]


def test_a_calibration_is_flagged_past_its_ends_and_in_a_hole_but_not_between_its_set_points():
    def resistance(temperatures):
        return 1e4 * np.exp(3950 / (np.array(temperatures, float)[:, None] + 273.15) - 3950 / 298.15)

    levels = np.repeat(np.setdiff1d(np.arange(-40, 111, 5), [40, 45, 50, 55]), 5)
    inputs = resistance(levels) * np.random.default_rng(0).normal(1, 1e-4, (len(levels), 1))
    model = Model(None, None, (), (), ())
    for groups in (levels, np.arange(len(levels))):
        domain = TrainingDomain.of(model, inputs, groups, swept=(0,))
        assert not domain.outside(resistance([*np.arange(-40, 35), *np.arange(60, 110)])).any()
        assert domain.outside(np.vstack([resistance([-44, 47.5, 116]), [[-1]]])).all()


def test_rows_between_the_lines_of_a_grid_are_not_flagged():
    rng = np.random.default_rng(0)
    grid = np.stack(np.meshgrid(np.linspace(0, 1, 40), [10, 20, 35]), axis=-1).reshape(-1, 2)
    domain = domain_of(grid + rng.normal(0, 1e-3, grid.shape))
    assert not domain.outside(rng.uniform((0, 10), (1, 35), (500, 2))).any()
    assert domain.outside(np.array([[0.5, 39]])).all()


def test_the_empty_corners_of_a_design_are_flagged_and_its_inside_is_not():
    corners = np.stack(np.meshgrid(*[[-1.0, 1]] * 4), axis=-1).reshape(-1, 4)
    domain = domain_of(np.vstack([corners, 2 * np.eye(4), -2 * np.eye(4), np.zeros((6, 4))]))
    assert domain.outside(np.vstack([2 * corners, 1.4 * corners])).all()
    assert not domain.outside(np.vstack([np.random.default_rng(0).uniform(-1, 1, (500, 4)), 1.9 * np.eye(4)])).any()
