import numpy as np
import pytest

from wdgui.data.bragg import bragg
from wdgui.data.choice import choose_features, suggest, unusable
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings

A, B, C = np.random.default_rng(0).normal(size=(3, 200))
DAYS = np.datetime64("2020-01-01", "us") + np.arange(200) * np.timedelta64(1, "D")


@pytest.fixture
def table(make_table):
    sparse = np.where(np.arange(200) < 50, A, np.nan)
    return make_table(id=np.arange(200), date=DAYS, a=A, b=B, y=C, sparse=sparse, note=["ok"] * 200)


def test_the_last_measured_column_is_suggested(table, make_table):
    assert suggest(table) == DatasetSettings(target=("y",))
    assert suggest(make_table(a=A, y=B, constant=np.ones(200))).target == ("y",)


def test_lags_are_suggested_for_a_lone_series_but_not_for_a_curve(make_table):
    assert suggest(make_table(date=DAYS, y=A)).lags == 12
    assert suggest(make_table(year=np.arange(1800, 2000), y=A)).lags == 12
    assert suggest(make_table(time=np.arange(200) / 10, y=A)).lags == 0


def test_default_inputs_leave_out_what_is_unusable_and_say_so(table):
    assert [unusable(column) for column in table.columns] == ["row numbers", "", "", "", "", "mostly empty", "text"]
    features, (note,) = choose_features(table, DatasetSettings(target="y"))
    assert features.inputs == ("a", "b")
    assert all(f'"{name}"' in note for name in ("id", "date", "sparse", "note"))


@pytest.mark.parametrize(
    ("settings", "inputs"),
    [({"ignore": "A"}, ("b",)), ({"inputs": ["B", "a", "b"]}, ("b", "a")), ({"group": "a"}, ("b",))],
)
def test_inputs_follow_the_settings(table, settings, inputs):
    assert choose_features(table, DatasetSettings(target="y", **settings))[0].inputs == inputs


def test_with_lags_time_is_the_axis_and_the_target_an_input(make_table):
    features, _ = choose_features(make_table(year=np.arange(200), a=A, y=B), DatasetSettings(target="y", lags=3))
    assert (features.time, features.inputs, features.width) == ("year", ("y", "a"), 6)


@pytest.mark.parametrize(
    ("settings", "at_fault"),
    [
        ({}, "target"),
        ({"target": "date"}, "target"),
        ({"target": "y", "inputs": "y"}, "inputs"),
        ({"target": "y", "ignore": "z"}, "ignore"),
        ({"target": "y", "group": "z"}, "group"),
        ({"target": "y", "horizon": 2}, "horizon"),
        ({"target": "y", "inputs": "a", "ignore": "a"}, "inputs"),
    ],
)
def test_a_refusal_names_the_setting(table, settings, at_fault):
    with pytest.raises(UserError) as refusal:
        choose_features(table, DatasetSettings(**settings))
    assert refusal.value.setting == at_fault


def test_what_follows_a_waveform_is_suggested_as_the_targets():
    assert suggest(bragg(500)).target == ("energy", "peak")
