import numpy as np
import pytest

from wdgui.model.transforms.scaling import Scaling

VALUES = np.random.default_rng(0).normal(3, 2, (50, 2))


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_standardising_removes_the_unit_and_can_be_undone(unit):
    scaling = Scaling.of(VALUES * unit)
    standard = scaling.apply(VALUES * unit)
    np.testing.assert_allclose(standard, (VALUES - VALUES.mean(axis=0)) / VALUES.std(axis=0))
    np.testing.assert_allclose(scaling.invert(standard), VALUES * unit)


def test_a_constant_column_always_gives_zero():
    scaling = Scaling.of(np.full((7, 1), 0.1))
    assert scaling.apply(np.array([[99.0]])) == 0
    assert scaling.invert(np.array([[3.0]])) == pytest.approx(0.1)
