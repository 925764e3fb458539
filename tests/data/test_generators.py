import numpy as np
import pytest

from wdgui.data.synthetic.bilinear import bilinear


def test_bilinear_is_a_product_with_noise():
    x1, x2, y = (column.values for column in bilinear(20_000, noise=0.3).columns)
    assert (x1.min(), x2.max(), np.std(y - x1 * x2)) == pytest.approx((-1, 1, 0.3), abs=0.005)


def test_the_seed_decides_the_rows():
    first, again, other = (bilinear(seed=seed).column("y").values for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
