"""Series with inputs known ahead, their own number of target lags, and a calendar."""

import numpy as np
import pandas as pd
import pytest

from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.text.notes import sentences

STEPS = np.arange(200.0)
HOURS = pd.date_range("2024-01-01", periods=24 * 42, freq="h")


def lagged(table, **settings):
    return prepare(table, DatasetSettings(**{"target": "y", "lags": 2} | settings))


@pytest.mark.parametrize(
    ("settings", "of_y", "of_u"),
    [
        ({"ahead": "u"}, [1, 2], [0, 1, 2]),
        ({"ahead": "u", "horizon": 5}, [5, 6], [0, 1, 5, 6]),
        ({"target_lags": 0}, [], [1, 2]),
        ({"target_lags": 4, "horizon": 2}, [2, 3, 4, 5], [2, 3]),
    ],
)
def test_each_column_has_its_own_lags(make_table, settings, of_y, of_u):
    dataset = lagged(make_table(time=STEPS, u=STEPS**2, y=STEPS), inputs="u", **settings)
    now = dataset.targets
    np.testing.assert_array_equal(dataset.inputs, np.hstack([now - of_y, (now - of_u) ** 2]))
    names = list(map(dataset.features.layout.name_at, range(dataset.features.width)))
    assert names == ["y"] * len(of_y) + ["u"] * len(of_u)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ahead": "y"}, "cannot be known ahead"),
        ({"ahead": "u", "lags": 0}, "needs lags"),
        ({"target_lags": 3, "lags": 0}, "needs lags"),
        ({"ahead": "u", "ignore": "u"}, "left out of the inputs"),
        ({"target_lags": 0, "ignore": "u"}, "no column to predict from"),
    ],
)
def test_settings_that_contradict_are_refused(make_table, settings, message):
    with pytest.raises(UserError, match=message):
        lagged(make_table(time=STEPS, u=np.sin(STEPS), y=STEPS), **settings)


def test_a_sparse_lab_value_is_learnt_without_its_past(make_table):
    table = make_table(time=STEPS, u=np.sin(STEPS), y=np.where(STEPS % 8 == 7, STEPS, np.nan))
    with pytest.raises(UserError, match=r'most in "y".*--target-lags 0'):
        lagged(table)
    np.testing.assert_array_equal(lagged(table, target_lags=0).rows, STEPS[7::8])


def test_the_column_that_costs_most_rows_is_blamed(make_table):
    u, y = np.sin(STEPS), STEPS.copy()
    u[50:54], y[[100, 120, 140]] = np.nan, np.nan
    notes = sentences(lagged(make_table(time=STEPS, u=u, y=y), lags=5).notes)
    assert any(note.startswith("26 rows") and note.endswith('most in "y".') for note in notes)


@pytest.mark.parametrize("frequency", ["D", "6h"])
@pytest.mark.parametrize("off", [(5, 6), (4, 5), (6,)])
def test_a_weekend_is_no_gap_but_a_missing_day_is(make_table, frequency, off):
    times = pd.date_range("2024-01-01", periods=200, freq=frequency)
    times = times[~times.day_of_week.isin(off)].to_numpy()
    kept = np.delete(np.arange(len(times)), 60)
    dataset = lagged(make_table(date=times[kept], y=kept * 1.0))
    assert dataset.features.days_off == off
    np.testing.assert_array_equal(dataset.inputs, dataset.targets - [1, 2])
    assert len(dataset.rows) == len(kept) - 4


def cycles_found(make_table, signal, **settings):
    u, noise = np.random.default_rng(0).normal(size=(2, len(HOURS)))
    dataset = lagged(make_table(time=HOURS.to_numpy(), u=u, y=u + noise + signal), **settings)
    return [cycle.name for cycle in dataset.features.cycles], dataset


def test_the_hour_and_the_weekday_are_added_where_they_help(make_table):
    daily, weekly = 2.0 * (HOURS.hour > 11), 3.0 * (HOURS.day_of_week > 4)
    assert cycles_found(make_table, 0, ahead="u")[0] == []
    assert cycles_found(make_table, daily + weekly, target_lags=0)[0] == ["hour", "weekday"]
    assert cycles_found(make_table, daily, ahead="u", calendar="none")[0] == []
    names, dataset = cycles_found(make_table, daily, ahead="u")
    assert names == ["hour"]
    np.testing.assert_allclose(dataset.inputs[:, -6], np.sin(2 * np.pi * HOURS.hour[dataset.rows] / 24), atol=1e-9)


def test_lags_alone_keep_their_inputs_and_are_offered_the_hour(make_table):
    names, dataset = cycles_found(make_table, 2.0 * (HOURS.hour > 11))
    assert not names
    assert any("--calendar try" in note for note in sentences(dataset.notes))


def test_a_cycle_in_the_test_rows_alone_is_not_seen(make_table):
    late = np.arange(len(HOURS)) >= len(HOURS) - 200
    assert cycles_found(make_table, 50.0 * (HOURS.hour > 11) * late, ahead="u", test_last=200)[0] == []


def test_a_lab_value_of_a_few_hours_says_nothing_of_the_others(make_table):
    assert cycles_found(make_table, np.where(HOURS.hour % 8, np.nan, HOURS.hour), target_lags=0)[0] == []
