"""What loggers write: dates apart from times of day, and codes of their own for no reading."""

import numpy as np
import pandas as pd
import pytest

from wdgui.data.choosing.roles import suggest
from wdgui.data.columns.series import find_time
from wdgui.data.dataset import prepare
from wdgui.data.quality.suspects import suspects
from wdgui.data.recipe import apply_recipe
from wdgui.settings import DatasetSettings, ReadingSettings, RecipeSettings
from wdgui.tables.readers import as_table, read, read_pasted, streaming
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.stamps import parts_of

HOURS = pd.date_range("2024-03-10 18:00", periods=200, freq="h")


def log(path, times=HOURS, clock="%H:%M:%S", name="Time", reading="level"):
    columns = {"Date": times.strftime("%Y-%m-%d"), name: times.strftime(clock)}
    pd.DataFrame(columns | {reading: np.sin(np.arange(len(times)) / 5)}).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("clock", ["%H:%M:%S", "%H.%M.%S", "%I:%M %p"])
def test_a_date_and_a_time_of_day_make_the_axis(tmp_path, clock):
    table = read(log(tmp_path / "log.csv", clock=clock))
    assert table.names[:3] == ("Date", "Time", "level")
    assert np.array_equal(table.column(find_time(table)).values, HOURS)
    assert [parts_of(table, column) for column in table.columns[2:]] == [(), table.columns[:2]]


def test_lags_do_not_reach_across_a_gap_of_hours(tmp_path):
    table = read(log(tmp_path / "log.csv", HOURS.delete(range(60, 65))))
    dataset = prepare(table, DatasetSettings(target=("level",), lags=2))
    assert sorted(set(range(len(table))) - set(dataset.rows)) == [0, 1, 60, 61]


def test_two_such_logs_are_joined_by_the_moment(tmp_path):
    table = read(log(tmp_path / "sensor.csv", HOURS + pd.Timedelta(minutes=3)))
    joined = apply_recipe(table, RecipeSettings(join=str(log(tmp_path / "reference.csv", reading="true"))))
    assert np.array_equal(joined.column("true").values, table.column("level").values)
    assert suggest(joined).target == ("true",)


def test_a_stack_and_a_streamed_file_have_the_stamps_too(tmp_path, monkeypatch):
    paths = [log(tmp_path / "a.csv", HOURS[:100]), log(tmp_path / "b.csv", HOURS[100:])]
    assert np.array_equal(read(paths).column("Date and Time").values, HOURS)
    monkeypatch.setattr(streaming, "WHOLE_BYTES", 0)
    pieces = streaming.Pieces(paths, ReadingSettings(), ReadingSettings()).tables(lambda _: None)
    assert np.array_equal(np.concatenate([piece.column("Date and Time").values for piece in pieces]), HOURS)


def test_a_duration_makes_no_stamps_and_daily_readings_keep_their_dates(tmp_path):
    assert read(log(tmp_path / "runs.csv", name="Run time")).names == ("Date", "Run time", "level")
    days = pd.date_range("2024-01-01", periods=40) + pd.to_timedelta([6, 22] * 20, "h")
    assert find_time(read(log(tmp_path / "daily.csv", days))) == "Date"


def test_points_part_a_time_after_a_date_but_dates_stay_dates():
    table = read_pasted("At;Time\n2024-03-10 18.05.30;13.02.21\n2024-03-10 19.00.00;14.02.21\n")
    assert table.column("At").values[0] == np.datetime64("2024-03-10T18:05:30")
    assert table.column("Time").values[0] == np.datetime64("2021-02-13")


def channels(**coded):
    """Each keyword gives a channel's rows of -200."""
    random = np.random.default_rng(0)
    data = {"gas": random.uniform(0, 12, 90), "ohms": random.uniform(600, 2000, 90), "air": random.uniform(-2, 40, 90)}
    for name, rows in coded.items():
        data[name][rows] = -200
    return as_table(data)


def test_a_code_that_several_channels_share_is_missing_in_training_and_later():
    table = channels(gas=[3, 4, 5], ohms=[10])
    dataset = prepare(table, DatasetSettings(target=("gas",)))
    assert sorted(set(range(90)) - set(dataset.rows)) == [3, 4, 5, 10]
    assert np.argwhere(np.isnan(dataset.features.input_values(channels(air=[7])))).tolist() == [[7, 1]]
    assert len(prepare(table, DatasetSettings(target=("gas",), measured=(-200,))).rows) == 90


def test_in_a_single_channel_it_is_only_pointed_out():
    table = channels(air=list(range(20)))
    dataset = prepare(table, DatasetSettings(target=("gas",)))
    assert len(dataset.rows) == 90
    assert "suspect_values" in {note.code for note in dataset.warnings}
    assert [(each.missing, each.code) for each in suspects(table)] == [(-200, None)]


def test_the_low_level_of_a_design_is_no_code():
    random = np.random.default_rng(0)
    assert not suspects(as_table({name: random.choice([-78, 0, 25], 60) for name in ("first", "second")}))


@pytest.mark.parametrize(("name", "unit"), [("CO(GT)", ""), ("µg/m³", ""), ("B(mT)", "mT"), ("f(GHz)", "GHz")])
def test_initials_and_the_end_of_a_unit_are_no_units(name, unit):
    assert unit_in_name(name) == unit
