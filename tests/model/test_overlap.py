import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

from wdgui.analysis.overlap import Classes

GRID = np.array([(x, y) for x in (10.0, 20, 30, 40) for y in (1.0, 2, 3)])


def test_overlap_is_what_gaussian_errors_give():
    true = np.tile(GRID, (2000, 1))
    classes = Classes.of(true, true + np.random.default_rng(0).normal(0, (5, 0.25), true.shape))
    beyond = norm.sf([1, 2])  # a border, along each axis
    assert classes.overlap() == pytest.approx(1 - np.prod(1 - beyond * [6 / 4, 4 / 3]), abs=0.01)
    assert classes.overlap(zoomed=True) == pytest.approx(1 - np.prod(1 - beyond * 1.5), abs=0.015)
    assert sorted(classes.positions[classes.corner].tolist()) == [[30, 2], [30, 3], [40, 2], [40, 3]]
    np.testing.assert_array_equal(classes.positions[classes.labels], true)
    np.testing.assert_array_equal(classes.turns, np.arange(len(true)) // 12)


def test_classes_need_not_fill_a_grid():
    positions, rng = GRID[[0, 2, 4, 7, 11]], np.random.default_rng(0)
    labels = rng.integers(5, size=600)
    predicted, rows = positions[labels] + rng.normal(0, (8, 0.6), (600, 2)), np.arange(100, 600)
    nearest = cdist(predicted / (30, 2), positions / (30, 2)).argmin(axis=1)
    np.testing.assert_array_equal(Classes.of(positions[labels], predicted, rows).strayed, (nearest != labels)[rows])


def test_continuous_targets_are_cut_into_quartiles():
    true, guesses = np.random.default_rng(0).normal(size=(2, 8000, 2))
    perfect = Classes.of(true, true)
    assert (perfect.exact, len(perfect.positions), perfect.overlap()) == (False, 16, 0)
    assert Classes.of(true, guesses).overlap() == pytest.approx(15 / 16, abs=0.01)
