"""Forecasts of an autoregression, whose least error at each step is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import wdgui
from wdgui.report import gather, pictures

MEMORY, HORIZON, PAST = 0.9, 4, 10
LEAST = np.sqrt(np.cumsum(MEMORY ** (2 * np.arange(HORIZON))))


def series(count, length, seed):
    levels = lfilter([1], [1, -MEMORY], np.random.default_rng(seed).normal(size=(count, 50 + length)))[:, 50:]
    tanks, times = np.indices(levels.shape).reshape(2, -1)
    return pd.DataFrame({"tank": tanks, "time": times, "level": levels.ravel()})


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(series(10, 100, 0), "level", group="tank", lags=2, horizon=HORIZON, method="fixed", epochs=20)


def forecasts(run, rows):
    frame = wdgui.predict(run, rows).to_frame()
    return frame[frame.forecast == 1]


def test_each_step_has_nearly_the_least_error_and_a_band_of_its_own(run):
    fresh = series(1000, PAST + HORIZON, 1)
    made, true = forecasts(run, fresh[fresh.time < PAST]), fresh.level[fresh.time >= PAST].to_numpy()
    errors, widths, covered = (
        each.to_numpy().reshape(-1, HORIZON)
        for each in (made.level_predicted - true, made.level_high - made.level_low, made.level_low.lt(true))
    )
    covered = covered & made.level_high.gt(true).to_numpy().reshape(-1, HORIZON)
    np.testing.assert_allclose(np.sqrt(np.mean(errors**2, axis=0)), LEAST, rtol=0.08)
    np.testing.assert_allclose(widths.mean(axis=0) / (2 * 1.96), LEAST, rtol=0.15)
    np.testing.assert_allclose(covered.mean(axis=0), 0.95, atol=0.03)


def test_a_series_too_short_for_the_correction_gets_the_models_own_forecasts(run):
    short = series(1, HORIZON + 1, 2)
    latest_first = [short.level[[step + 1, step]] for step in range(HORIZON)]
    np.testing.assert_allclose(forecasts(run, short).level_predicted, run.predict(latest_first))


def test_the_report_draws_the_forecasts(run):
    (picture,) = (each for each in pictures(gather(run)) if "its forecast" in each.caption)
    drawn = next(each for each in picture.plot.series if each.key == "forecast 0")
    np.testing.assert_allclose(drawn.y, forecasts(run, run.dataset.table).level_predicted[:HORIZON])
