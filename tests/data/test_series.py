import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wdgui.data.columns.series import find_time
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.text.notes import sentences

STEPS = np.arange(200)


def lagged(table, **settings):
    return prepare(table, DatasetSettings(**{"target": "y", "lags": 2} | settings))


def assert_lags_count_down(dataset):
    """For series whose value grows by one at each step."""
    np.testing.assert_array_equal(dataset.inputs[:, :2], dataset.targets - [1, 2])


@pytest.mark.parametrize("name", ["time", "Time (s)", "t", "t [ms]", "year", "elapsed_time"])
def test_time_is_known_by_its_name_and_order(make_table, name):
    assert find_time(make_table(**{name: STEPS})) == name
    assert find_time(make_table(**{name: STEPS[::-1]})) == name
    assert find_time(make_table(**{name: STEPS % 7})) == ""


@pytest.mark.parametrize("name", ["T", "T (K)", "lifetime", "x"])
def test_other_rising_columns_are_not_time(make_table, name):
    assert find_time(make_table(**{name: STEPS})) == ""


@given(st.sets(st.integers(0, 199), max_size=20), st.integers(1, 4), st.integers(1, 3), st.sampled_from([1, -1, 0]))
def test_lags_follow_time_and_never_cross_a_gap(make_table, absent, lags, horizon, direction):
    times = np.setdiff1d(STEPS, list(absent))
    written = times[::direction] if direction else np.random.default_rng(0).permutation(times)
    dataset = lagged(make_table(time=written, y=written), lags=lags, horizon=horizon, test_share=0.2)
    whole = [time for time in times if set(range(time - lags - horizon + 1, time)) <= set(times)]
    np.testing.assert_array_equal(dataset.targets[:, 0], whole)
    np.testing.assert_array_equal(dataset.inputs, dataset.targets - horizon - np.arange(lags))
    assert dataset.targets[dataset.test].min() > dataset.targets[~dataset.test].max()
    assert f"{len(times) - len(whole)} row" in sentences(dataset.notes)[0]


def test_months_of_unequal_length_are_no_gaps(make_table):
    months = (np.datetime64("2000-01") + STEPS).astype("datetime64[us]")
    assert len(lagged(make_table(date=months, y=STEPS)).rows) == 198


def test_a_missing_value_drops_each_window_that_holds_it(make_table):
    dataset = lagged(make_table(y=np.where(STEPS == 50, np.nan, STEPS)))
    assert set(STEPS) - set(dataset.rows) == {0, 1, 50, 51, 52}


@pytest.mark.parametrize("time_name", ["time", "time_s"])
@pytest.mark.parametrize("interleaved", [False, True])
def test_long_format_needs_its_group(make_table, interleaved, time_name):
    times, sites = (STEPS // 5, STEPS % 5) if interleaved else (STEPS % 40, STEPS // 40)
    table = make_table(**{time_name: times}, site=[f"s{site}" for site in sites], y=1000 * sites + times)
    with pytest.raises(UserError, match='"site" as the group'):
        lagged(table)
    dataset = lagged(table, group="site")
    assert len(dataset.rows) == 190
    assert_lags_count_down(dataset)


def test_a_counter_within_each_second_can_be_ignored(make_table):
    assert_lags_count_down(lagged(make_table(time=STEPS // 4, tick=STEPS % 4, y=STEPS), ignore="tick"))


def test_times_that_start_over_are_refused(make_table):
    with pytest.raises(UserError, match="start over"):
        lagged(make_table(time=STEPS % 100, y=STEPS))


@pytest.mark.parametrize("times", [np.repeat(STEPS, 2), np.r_[STEPS[:130], STEPS[70:]]], ids=["twice", "overlap"])
def test_a_copied_row_is_not_its_own_past(make_table, times):
    dataset = lagged(make_table(time=times, y=times))
    assert_lags_count_down(dataset)
    assert not set(dataset.targets[dataset.test, 0]) & set(dataset.targets[~dataset.test, 0])


def test_a_coarse_clock_keeps_the_order_of_the_file(make_table):
    assert_lags_count_down(lagged(make_table(time=STEPS // 4, y=STEPS)))
    assert_lags_count_down(lagged(make_table(time=STEPS[::-1] // 4, y=STEPS[::-1])))
    held = lagged(make_table(time=STEPS // 4, y=STEPS // 2))
    np.testing.assert_array_equal(held.inputs[:, 0], STEPS[1:-1] // 2)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_time_of_day_runs_on_past_midnight(make_table, direction):
    steps = STEPS[::direction]
    dataset = lagged(make_table({"time": "s"}, time=(80_000 + 900 * steps) % 86_400, y=steps))
    np.testing.assert_array_equal(dataset.targets[:, 0], STEPS[2:])
    assert_lags_count_down(dataset)


def test_lags_do_not_cross_into_the_test_file(make_table):
    first, second = (make_table(time=part, y=part) for part in (STEPS[:150], STEPS[150:]))
    dataset = prepare(first, DatasetSettings(target="y", lags=2), second)
    np.testing.assert_array_equal(dataset.targets[dataset.test, 0], STEPS[152:])
