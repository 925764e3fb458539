import math

import numpy as np
import pytest

from wdgui.studies.confidence import mean, ratio


def test_the_limits_of_a_mean_are_students():
    found = mean(np.array([99.0, 100, 101]))  # ± 4.303 / √3
    assert (found.value, found.low, found.high) == pytest.approx((100, 97.516, 102.484), abs=0.04)


def test_what_paired_repeats_share_does_not_widen_their_ratio():
    shared = np.array([1.0, 5, 20])
    found = ratio(0.9 * shared, shared)
    assert (found.low, found.high, found.side) == pytest.approx((0.9, 0.9, -1))


def test_the_limits_cover_the_true_ratio_19_times_in_20():
    rng = np.random.default_rng(0)
    found = [ratio(*rng.gamma(50, [[2], [1]], (2, 4))) for _ in range(2000)]
    assert np.mean([each.low < 2 < each.high for each in found]) == pytest.approx(0.95, abs=0.015)


def test_one_repeat_has_no_limits_and_takes_no_side():
    found = ratio(np.array([1.0]), np.array([2.0]))
    assert (math.isnan(found.low), found.side, found.written(2)) == (True, 0, "0.50")
