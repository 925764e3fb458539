"""Forecasts by a model with an input known ahead, a formula, the hour, and no weekends."""

import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.export.contents import input_ports
from wdgui.prediction.series import future
from wdgui.prediction.typed import predict_typed

KNOWN = 24 * 20  # rows, the last of them late on a Friday


@pytest.fixture(scope="module")
def plant():
    times = pd.date_range("2024-01-01", periods=24 * 29, freq="h")
    times = times[times.day_of_week < 5][: KNOWN + 3]
    plan, noise = np.random.default_rng(0).normal(size=(2, len(times)))
    load = np.where(np.arange(len(times)) < KNOWN, plan + 3.0 * (times.hour > 11) + 0.1 * noise, np.nan)
    return pd.DataFrame({"time": times, "plan": plan, "load": load})


@pytest.fixture(scope="module")
def run(plant):
    series = {"lags": 2, "horizon": 3, "target_lags": 1, "ahead": "twice", "derive": "twice = 2 * plan"}
    return wdgui.fit(plant[:KNOWN], "load", method="fixed", epochs=20, **series)


def test_rows_after_the_last_target_are_the_forecasts(run, plant):
    prediction = wdgui.predict(run, plant)
    frame = prediction.to_frame()
    assert list(frame.forecast) == [0] * KNOWN + [1] * 3
    assert (frame.load_low[KNOWN:] < frame.load_high[KNOWN:]).all()
    assert sum(note.startswith("Forecast for time 2024-01-29") for note in prediction.notes) == 3
    np.testing.assert_array_equal([run.predict(plant), *run.intervals(plant)], frame.filter(like="load_").T)


def test_without_such_rows_it_says_what_to_add(run, plant):
    prediction = wdgui.predict(run, plant[:KNOWN])
    assert len(prediction.table) == KNOWN
    assert any(note.startswith("To forecast, add rows") for note in prediction.notes)


def test_a_gap_in_the_row_itself_is_no_forecast_and_blames_its_column(run, plant):
    frame = wdgui.predict(run, plant.assign(plan=plant.plan.where(plant.index < KNOWN + 2))).to_frame()
    assert list(frame.forecast[KNOWN:]) == [1, 1, 0]
    assert frame.prediction_note.iloc[-1].startswith('"twice" is missing')


def test_arrays_typed_values_and_a_session_agree_with_the_table(run, plant, tmp_path):
    expected, last = wdgui.predict(run, plant).to_frame().load_predicted.iloc[-1], len(plant) - 1
    plans, load = plant.plan[last - np.array([0, 1, 3, 4])].tolist(), plant.load[last - 3]
    hour = [wave(2 * np.pi * order * 2 / 24) for order in (1, 2, 3) for wave in (np.sin, np.cos)]
    assert run.predict([[load, *plans, *hour]])[0] == pytest.approx(expected)
    names = [port.name for port in input_ports(run)]
    assert (len(names), *names[:2]) == (11, "load, 3 steps back", "plan, at the forecast's time")
    typed = {"load": str(load), "plan": ";".join(map(str, plans[::-1])), "time": "2024-01-29 02:00"}
    assert predict_typed(run, typed).table.column("load_predicted").values[0] == pytest.approx(expected)
    with pytest.raises(UserError, match="date and time of the forecast"):
        predict_typed(run, typed | {"time": "2"})
    run.save(tmp_path / "run.h5")
    assert wdgui.load(tmp_path / "run.h5").model.features == run.model.features


def test_a_forecast_skips_the_weekend(make_table):
    features = Features(("y",), ("y",), ("",), ("",), 1, 3, "day", 86_400.0, days_off=(5, 6))
    table = make_table(day=np.array(["2024-01-03", "2024-01-04"], "M8[us]"), y=[1.0, 2.0])
    days = future(features, table, table).column("day").values
    np.testing.assert_array_equal(days, np.array(["2024-01-05", "2024-01-08", "2024-01-09"], "M8[us]"))


def test_steps_whose_past_has_a_gap_are_not_counted(stations_run, stations):
    prediction = wdgui.predict(stations_run, stations.assign(y=stations.y.where(stations.index < 205)))
    assert list(prediction.to_frame().forecast[206:]) == [1, 1, 1]
    assert any(note.startswith("No forecast for site b, year 1904") for note in prediction.notes)
