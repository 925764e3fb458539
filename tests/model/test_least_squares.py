import numpy as np
import pytest

from wdgui.model.baselines.least_squares import predict_fold
from wdgui.model.baselines.linear import linear_fit


@pytest.mark.parametrize("unit", [1, 1e200, 1e-200])
@pytest.mark.parametrize("difference", [1, 1e-6, 0], ids=["apart", "nearly twins", "twins"])
@pytest.mark.parametrize("constant", [False, True])
def test_blocks_give_the_fit_of_the_whole(monkeypatch, unit, difference, constant):
    monkeypatch.setattr("wdgui.model.baselines.least_squares.BLOCK_VALUES", 200)
    rng = np.random.default_rng(0)
    inputs, fold = rng.normal(50, 1, size=(500, 5)), rng.random(500) < 0.2
    targets = inputs @ rng.normal(size=(5, 2)) + rng.normal(size=(500, 2))
    inputs[:, 1] = inputs[:, 0] + difference * inputs[:, 1]
    if constant:
        inputs[~fold, 4] = 7
    expected = linear_fit(inputs[~fold], targets[~fold], inputs[fold])
    np.testing.assert_allclose(predict_fold(inputs * unit, targets * unit, fold) / unit, expected, atol=1e-6)
