import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from wdgui.analysis.evaluation import evaluate
from wdgui.data.dataset import prepare
from wdgui.model.baselines.linear import linear_fit
from wdgui.model.likelihoods import GAUSSIAN
from wdgui.model.statistics import bootstrap, rms
from wdgui.settings import DatasetSettings


def test_errors_and_baselines_agree_with_scikit_learn(make_table):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 200)).cumsum(axis=1)
    dataset = prepare(make_table(a=a, b=b), DatasetSettings(target=("a", "b"), lags=3, horizon=2, test_last=40))
    inputs, targets, test = dataset.inputs, dataset.targets, dataset.test
    predicted = targets + rng.normal(size=targets.shape)
    line = LinearRegression().fit(inputs[~test], targets[~test]).predict(inputs[test])
    for index, score in enumerate(evaluate(GAUSSIAN, dataset, "test", predicted, test[None]).scores):
        series = (a, b)[index]
        guesses = predicted[test, index], line[:, index], series[-42:-2]
        expected = [root_mean_squared_error(series[-40:], guess) for guess in guesses]
        assert [score.rmse, score.linear, score.last_value] == pytest.approx(expected)
        assert score.low < score.rmse < score.high


def test_the_line_is_no_straw_man_on_wide_data():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(300, 50))
    targets = inputs[:, :5].sum(axis=1, keepdims=True) + rng.normal(size=(300, 1))
    plain = LinearRegression().fit(inputs[:52], targets[:52]).predict(inputs[52:])
    assert rms(linear_fit(inputs[:52], targets[:52], inputs[52:]) - targets[52:]) < rms(plain - targets[52:])


def test_the_interval_has_the_width_that_theory_gives():
    low, high = bootstrap(np.random.default_rng(0).normal(size=800), np.arange(800), in_blocks=False)
    assert high - low == pytest.approx(2 * 1.96 / np.sqrt(2 * 800), rel=0.15)


def test_groups_and_blocks_widen_the_interval():
    residuals, rows = np.random.default_rng(0).normal(size=10).repeat(40), np.arange(400)
    naive = np.ptp(bootstrap(residuals, rows, in_blocks=False))
    assert np.ptp(bootstrap(residuals, rows // 40, in_blocks=False)) > 3 * naive
    assert np.ptp(bootstrap(residuals, rows, in_blocks=True)) > 3 * naive
    assert np.isnan(bootstrap(residuals, 0 * rows, in_blocks=False)).all()


@pytest.mark.parametrize("unit", [1e-200, 1e200, 0])
def test_errors_scale_with_any_unit(unit):
    residuals, rows = np.linspace(-1, 2, 30), np.arange(30)
    expected = np.array([rms(residuals), *bootstrap(residuals, rows, False)]) * unit
    np.testing.assert_allclose([rms(residuals * unit), *bootstrap(residuals * unit, rows, False)], expected)
