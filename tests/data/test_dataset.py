import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table, read
from wdgui.text.notes import sentence, sentences
from wdgui.text.split import description, how_drawn

ROWS = np.arange(200)
X, Y = np.random.default_rng(0).normal(size=(2, 200))
DAYS = np.datetime64("2020-01-01", "us") + ROWS * np.timedelta64(1, "D")


def prepared(table, test_table=None, **settings):
    return prepare(table, DatasetSettings(**{"target": "y"} | settings), test_table)


def held_out(dataset):
    return sorted(dataset.rows[dataset.test])


def test_a_fifth_is_held_out_at_random(make_table):
    dataset = prepared(make_table(x=X, y=Y))
    assert description(dataset) == "No repeats or drift found: tested on 40 rows (at random); 160 rows train."
    assert 10 < (np.array(held_out(dataset)) < 100).sum() < 30


@pytest.mark.parametrize(
    ("settings", "rows"),
    [({"test_last": 35}, ROWS[165:]), ({"split": "last", "test_share": 0.5}, ROWS[100:]), ({"test_share": 0}, [])],
)
def test_the_test_rows_can_be_chosen(make_table, settings, rows):
    assert held_out(prepared(make_table(x=X, y=Y), **settings)) == list(rows)


@pytest.mark.parametrize("times", [DAYS, ROWS / 10], ids=["dates", "numbers"])
@pytest.mark.parametrize("settings", [{}, {"inputs": "x"}, {"ignore": "time"}, {"test_last": 40}])
def test_a_log_is_tested_on_its_latest_rows(make_table, times, settings):
    assert held_out(prepared(make_table(time=times, x=X, y=Y), **settings)) == list(ROWS[160:])
    assert held_out(prepared(make_table(time=times[::-1], x=X, y=Y), **settings)) == list(ROWS[:40])


def test_a_curve_against_time_alone_is_tested_between_its_points(make_table):
    assert how_drawn(prepared(make_table(time=ROWS / 10, y=Y))) == "between trained points"
    assert how_drawn(prepared(make_table(date=DAYS, y=Y))) == "between trained points"
    assert how_drawn(prepared(make_table(date=DAYS, x=X, y=Y), split="random")) == "at random"


def test_a_sorted_target_called_time_is_not_the_axis(make_table):
    assert how_drawn(prepared(make_table(x=X, time=np.sort(Y)), target="time")) == "at random"


@pytest.mark.parametrize("lags", [0, 2])
def test_dates_with_a_fault_do_not_turn_a_log_into_a_random_split(lags):
    dates = DAYS.astype("datetime64[D]").astype(str)
    dates[70] = "2020-13-45"
    table = as_table({"date": dates, "x": X, "y": Y})
    with pytest.raises(UserError, match="2020-13-45"):
        prepared(table, lags=lags)
    dataset = prepared(table, lags=lags, ignore="date")
    assert held_out(dataset) == list(ROWS[160:])
    assert 'dates in "date" cannot be read' in sentences(dataset.notes)[0]


def test_ambiguous_dates_are_not_guessed_for_lags():
    days = pd.to_datetime(DAYS[:10]).repeat(20)[np.random.default_rng(0).permutation(200)]
    table = as_table({"date": days.strftime("%d/%m/%Y"), "y": Y})
    with pytest.raises(UserError, match="may be day, month, year"):
        prepared(table, lags=2)


@given(st.integers(0, 1000), st.sampled_from([{}, {"split": "last"}, {"test_last": 30}]))
def test_twins_stay_on_one_side(make_table, seed, settings):
    picks = np.random.default_rng(seed).integers(200, size=300)
    dataset = prepared(make_table(x=X[picks], y=Y[picks]), **settings)
    assert not set(dataset.targets[dataset.test, 0]) & set(dataset.targets[~dataset.test, 0])


@given(st.integers(0, 1000), st.sampled_from(["random", "last"]))
def test_groups_stay_on_one_side(make_table, seed, split):
    groups = np.random.default_rng(seed).integers(12, size=200)
    names = [f"{'Ss'[row % 2]}pecimen {group}" for row, group in enumerate(groups)]
    dataset = prepared(make_table(name=names, x=X, y=Y), group="name", split=split, test_share=0.2)
    assert dataset.test.any()
    assert not set(groups[dataset.rows[dataset.test]]) & set(groups[dataset.rows[~dataset.test]])


def test_curves_that_all_start_at_the_origin_are_still_separate_groups(make_table):
    strain = ROWS % 20
    dataset = prepared(make_table(specimen=ROWS // 20, x=strain, y=strain * Y), group="specimen")
    assert (len(set(dataset.grouping.groups)), dataset.test.sum()) == (10, 40)


def test_missing_values_are_left_out_and_counted(make_table):
    dataset = prepared(make_table(x=np.where(ROWS < 5, np.nan, X), y=np.where(ROWS == 9, np.nan, Y)))
    assert set(ROWS) - set(dataset.rows) == {0, 1, 2, 3, 4, 9}
    assert tuple(sentences(dataset.notes)) == ('6 rows of data.csv left out for missing values, most in "x".',)


def test_an_input_that_varies_only_in_the_test_is_dropped(make_table):
    dataset = prepared(make_table({"c": "K", "x": "m"}, c=ROWS // 190, x=X, y=Y), test_last=40)
    assert (dataset.features.inputs, dataset.features.input_units) == (("x",), ("m",))
    assert '"c"' in sentences(dataset.notes)[0]


def test_a_target_of_few_values_is_pointed_out(make_table):
    table = make_table(x=X, y=ROWS % 13)
    assert "only a few values" in sentences(prepared(table).notes)[0]
    assert prepared(table, group="y").notes == ()


def test_a_test_file_is_matched_by_name_and_checked_for_copies(make_table):
    second = make_table(source="b.csv", Y=Y[150:], X=X[150:])
    dataset = prepared(make_table(x=X[:160], y=Y[:160]), second)
    np.testing.assert_array_equal(dataset.inputs[dataset.test, 0], X[150:])
    assert (~dataset.test).sum() == 160
    assert "10 rows of b.csv also stand" in sentence(dataset.warnings[0])


def test_a_test_file_may_lack_the_group_and_respell_the_time(make_table):
    first = make_table(date=DAYS, g=ROWS // 20, x=X, y=Y)
    dataset = prepared(first, make_table(DATE=DAYS[::-1], x=X + 1, y=ROWS[::-1]), group="g")
    np.testing.assert_array_equal(dataset.targets[dataset.test, 0], ROWS)


def test_a_test_file_in_another_unit_is_refused(make_table):
    with pytest.raises(UserError, match="is in kPa"):
        prepared(make_table({"y": "MPa"}, x=X, y=Y), make_table({"y": "kPa"}, x=X, y=1000 * Y))


@pytest.mark.parametrize(
    ("columns", "settings", "message", "at_fault"),
    [
        ({"y": ROWS // 190}, {"test_last": 20}, "is constant", "target"),
        ({"x": 0 * X}, {}, "Every input is constant", "inputs"),
        ({}, {"test_last": 500}, "too few rows", "test_last"),
        ({}, {"test_last": 5, "test_share": 0.3}, "one way only", "test_last"),
        ({"g": ROWS % 2}, {"group": "g"}, "too few groups", "group"),
        ({}, {"lags": 500}, "too few rows.*lags reach", ""),
    ],
)
def test_what_cannot_be_trained_is_refused(make_table, columns, settings, message, at_fault):
    with pytest.raises(UserError, match=message) as refusal:
        prepared(make_table(**{"x": X, "y": Y} | columns), **settings)
    assert refusal.value.setting == at_fault


def test_a_real_logger_is_tested_on_its_end(shared_data):
    table = read(shared_data / "lab" / "hobo_ground_temperature.csv")
    dataset = prepared(table, target=table.names[2])
    assert dataset.features.width == 3
    assert dataset.rows[dataset.test].min() > dataset.rows[~dataset.test].max()


@pytest.mark.parametrize("lags", [0, 2])
def test_some_rows_of_the_inputs_come_from_both_tables(make_table, lags):
    own, other = (make_table(x=start + np.arange(20.0), y=np.arange(20.0) ** 2) for start in (0, 100))
    dataset = prepare(own, DatasetSettings(target=("y",), lags=lags), other)
    latest_x = dataset.inputs_at(np.array([25, 3, 21, 0]))[:, lags]
    assert latest_x.tolist() == ([108, 4, 104, 1] if lags else [105, 3, 101, 0])
