import numpy as np
import pytest

from wdgui.run.history import Trace, mean_and_limit


def trace_of(*means):
    """Return a trace from log λ = 0 upwards, in which each mean has a 95% limit of 0.196."""
    errors = np.add.outer(means, [-0.1, 0.1])
    return Trace(np.arange(len(means), dtype=float), errors, errors)


def test_limits_leave_out_diverged_networks():
    mean, limit = mean_and_limit(np.array([[1, 2, 6, np.nan], [np.nan] * 4, [3, np.nan, np.nan, np.nan]]))
    assert list(mean) == [3, np.inf, 3]
    assert limit == pytest.approx([1.96 * np.std([1, 2, 6], ddof=1) / 3**0.5, 0, 0])


@pytest.mark.parametrize(
    ("means", "best", "likely"),
    [
        ((1.1, 2, 1.15, 1, 1.19, 1.2, 1.1), 3, (2, 4)),
        ((1, 1.1, 1.1), 0, (0, 2)),
        ((3, 2, 1), 2, (2, 2)),
        ((np.nan, 1, 1.1, np.nan, 1.1), 1, (1, 2)),
    ],
)
def test_the_likely_range_is_the_unbroken_stretch_around_the_best(means, best, likely):
    assert (trace_of(*means).best, trace_of(*means).likely) == (best, likely)
