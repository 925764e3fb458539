import numpy as np
import pytest

from wdgui.model.members import Committee
from wdgui.model.network import Architecture

FUNCTIONS = {"tanh": np.tanh, "sigmoid": lambda z: 1 / (1 + np.exp(-z)), "relu": lambda z: z * (z > 0)}


@pytest.mark.parametrize("activation", FUNCTIONS)
def test_the_forward_pass_is_the_textbook_one(activation):
    rng, architecture = np.random.default_rng(0), Architecture(3, (4, 2), 2, activation)
    matrices = [rng.normal(size=shape) for shape in ((4, 4), (2, 5), (2, 3))]
    values = inputs = rng.normal(size=(7, 3))
    for matrix in matrices:
        sums = values @ matrix[:, :-1].T + matrix[:, -1]
        values = FUNCTIONS[activation](sums)
    weights = np.concatenate([matrix.ravel() for matrix in matrices])
    assert architecture.size == len(weights)
    np.testing.assert_allclose(Committee(architecture, weights[None]).each_output(inputs)[0], sums)
